import { bindingClosures } from "./acts";
import { hasWrittenItems } from "./judge-items";
import { ignoresEarlierWrites, type PeriodJudgement } from "./judge-period";
import { lastStartedOrder } from "./judge-runs";
import type { StartRefusal } from "./report";
import { stagesByRun } from "./run-stages";
import { isRepeatSafe, type Stage } from "./stages";
import { isLive, isStopped, type JudgedRun, type PeriodFacts } from "./types";

// A lease is no separate thing that could drift from the records: a run holds its period while it is the one running.

export type LeaseRefusal = "running" | "done" | "closed" | "resuming" | "may_have_written";
export type LeaseLoss = "replaced" | "closed" | "other_run";

/** A record can reopen a closed period for a person to look at, but only their order lets it run again. */
function closedByPerson({ acts, orders }: PeriodFacts): boolean {
  const lastResume = lastStartedOrder(orders)?.version ?? -1;
  return bindingClosures(acts).some((closure) => closure.version > lastResume);
}

/** A run that has not ended may yet write, however safe its stages are to repeat one after another. */
function standsInTheWay(run: JudgedRun, stages: Stage[]): boolean {
  return (
    run.status === "running" || stages.some(({ name, repeatSafe }) => !repeatSafe && run.mayHaveWritten.includes(name))
  );
}

/** Why a new run may not start from the first stage, or null if it may. */
export function leaseRefusal(
  facts: PeriodFacts,
  { verdict, counted, earlierWrites, items, deciding }: PeriodJudgement,
): LeaseRefusal | null {
  if (facts.orders.some(isLive)) return "resuming";
  if (verdict.state === "running") return "running";
  // A start that was skipped has done nothing that the next could do twice.
  if (verdict.state === "ok" && !deciding?.skippedBy) return "done";
  if (closedByPerson(facts)) return "closed";
  const stagesOf = stagesByRun(facts);
  const wrote =
    counted.some((run) => standsInTheWay(run, stagesOf(run.runId))) ||
    earlierWrites.some(({ stage }) => !isRepeatSafe(facts.job.stages, stage)) ||
    hasWrittenItems(items);
  return wrote || verdict.reason === "disputed" ? "may_have_written" : null;
}

/** Why a run may start no further writing stage, or null while it still holds the period. */
export function leaseLoss(facts: PeriodFacts, judgement: PeriodJudgement, runId: string): LeaseLoss | null {
  const { runs, counted, earlierWrites } = judgement;
  const run = runs.find((each) => each.runId === runId);
  if (!run || runs.some((other) => other.replaces.includes(runId))) return "replaced";
  if (closedByPerson(facts)) return "closed";
  const ahead = facts.job.stages.filter(({ name }) => !run.finished.includes(name) && !run.notNeeded.includes(name));
  const writtenBefore = ({ name, repeatSafe }: Stage): boolean =>
    !repeatSafe && earlierWrites.some(({ stage }) => stage === name);
  if (ignoresEarlierWrites(run, counted) && ahead.some(writtenBefore)) return "other_run";
  return counted.some((other) => other !== run && standsInTheWay(other, ahead)) ? "other_run" : null;
}

interface RefusedStart extends Pick<StartRefusal, "by"> {
  at: number;
  graceSeconds: number;
  /** When the schedule expected its period to start. */
  dueAt?: number | null;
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
  // A person has run it ahead of its time, and knew that its scheduled start would be refused.
  const isDueNow = Math.abs(start.at - (start.dueAt ?? Infinity)) <= start.graceSeconds * 1000;
  if (isDueNow && (verdict.state === "resuming" || worked.some((run) => run.orderId !== null))) return null;
  const isSecondStart = worked.some((run) => Math.abs(start.at - run.beganAt) <= start.graceSeconds * 1000);
  return isSecondStart ? null : "extra_period";
}
