import { actsOf } from "./acts";
import { lastStartedOrder, standInRun } from "./judge-runs";
import { type JudgedRun, type PeriodFacts, type Verdict, isStopped } from "./types";

/**
 * A restore may have wiped out a run that did anything. It stands in for that run until a resume has started, and
 * gives way where the records that are known show the period to be running or done.
 */
export function forgottenRun(facts: PeriodFacts, { state }: Verdict): JudgedRun | null {
  const restore = actsOf(facts.acts, "restore").at(-1);
  if (!restore || (!isStopped(state) && state !== "due")) return null;
  if ((lastStartedOrder(facts.orders)?.version ?? -1) > restore.version) return null;
  return { ...standInRun(facts, "forgotten in a restore", "restored"), heardAt: restore.at };
}
