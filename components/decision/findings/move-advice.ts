import type { DecisionView } from "@/lib/protocol/periods";
import { sightingsOf } from "./sightings";

export type MoveAdvice = "mayHelp" | "willNot" | "unknown";

/** Whether another host would have avoided this stop. Only a host that was off is a reason to move. */
export function moveAdvice({ probes, runs }: Pick<DecisionView, "probes" | "runs">): MoveAdvice {
  const looks = sightingsOf(probes).filter(({ probe }) => probe === "host_up");
  if (looks.some(({ result }) => result === "absent")) return "mayHelp";

  const unended = runs.filter(({ status, replaced }) => (status === "running" || status === "unknown") && !replaced);
  if (runs.length > 0 && unended.length === 0) return "willNot";
  // A host that was up at the slot may still have gone down under a run that then fell silent.
  const stayedUp = (bootedAt: string | undefined): boolean =>
    unended.every(({ lastSeenAt }) => bootedAt && Date.parse(bootedAt) <= Date.parse(lastSeenAt));
  return looks.some(({ result, bootedAt }) => result === "found" && stayedUp(bootedAt)) ? "willNot" : "unknown";
}
