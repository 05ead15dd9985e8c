import type { PeriodJudgement } from "./judge-period";
import type { StartRefusal } from "./report";
import { isStopped } from "./types";

export interface RefusedStart extends Pick<StartRefusal, "by"> {
  at: number;
  graceSeconds: number;
  /** Its period has an alert that has not ended. */
  hasAlert: boolean;
}

/**
 * Where a refused start has to show as a stop, so that someone hears of it; null where nobody needs to. A period that is
 * done, closed or running cannot become a stop, so there the start gets an extra period. The judgement is from before it.
 */
export function stopForRefusal(start: RefusedStart, judgement: PeriodJudgement): "own_period" | "extra_period" | null {
  const { verdict, runs, closure } = judgement;
  if (start.by === "terminal") return null;
  const worked = runs.filter((run) => run.status !== "refused");
  if (worked.length === 0 && !closure && verdict.state !== "resuming") return "own_period";
  // A stop that was only history gets its alert from this start's record.
  if (start.hasAlert || isStopped(verdict.state)) return null;

  const doneOrRunning = verdict.state === "ok" || verdict.state === "running" || (closure && closure.as !== "skipped");
  if (start.by === "name" && doneOrRunning) return null;
  const isSecondStart = worked.some((run) => Math.abs(start.at - run.beganAt) <= start.graceSeconds * 1000);
  return isSecondStart ? null : "extra_period";
}
