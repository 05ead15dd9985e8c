import type { DecisionView } from "@/lib/protocol/periods";
import type { ProbeView } from "@/lib/protocol/probes";
import { itemOfFinding } from "@/lib/rules/decision/checklist";
import type { Finding } from "@/lib/rules/decision/findings";

/** A finding, with who saw it and when. */
export interface HostFinding extends Finding {
  agent: string;
  at: string;
  lapsed: boolean;
  /** The checklist item that it bears on, which this stop may not have. */
  item: string | null;
}

export function hostFindings({ reports }: ProbeView): HostFinding[] {
  return reports.flatMap(({ findings, ...report }) =>
    findings.map((finding) => ({ ...finding, ...report, item: itemOfFinding(finding) })),
  );
}

type MoveAdvice = "mayHelp" | "willNot" | "unknown";

/** Whether another host would have avoided this stop. Only a host that was off is a reason to move. */
export function moveAdvice({ probes, runs }: Pick<DecisionView, "probes" | "runs">): MoveAdvice {
  const looks = hostFindings(probes).filter(({ probe }) => probe === "host_up");
  if (looks.some(({ result }) => result === "absent")) return "mayHelp";

  const unended = runs.filter(({ status, replaced }) => (status === "running" || status === "unknown") && !replaced);
  if (runs.length > 0 && unended.length === 0) return "willNot";
  // A host that was up at the slot may still have gone down under a run that then fell silent.
  const stayedUp = (bootedAt: string | undefined): boolean =>
    unended.every(({ lastSeenAt }) => bootedAt && Date.parse(bootedAt) <= Date.parse(lastSeenAt));
  return looks.some(({ result, bootedAt }) => result === "found" && stayedUp(bootedAt)) ? "willNot" : "unknown";
}
