import { actsOf } from "./acts";
import type { PeriodJudgement } from "./judge-period";
import { lastStartedOrder } from "./judge-runs";
import type { Stage } from "./stages";
import { type JudgedRun, type PeriodFacts, isLive } from "./types";

// A lease is no separate thing that could drift from the records: a run holds its period while it is the one running.

export type LeaseRefusal = "running" | "done" | "closed" | "resuming" | "may_have_written";
export type LeaseLoss = "replaced" | "closed" | "other_run";

/** A record can reopen a closed period for a person to look at, but only their order lets it run again. */
function closedByPerson({ acts, orders }: PeriodFacts): boolean {
  const lastResume = lastStartedOrder(orders)?.version ?? -1;
  return actsOf(acts, "closure").some((closure) => closure.version > lastResume);
}

/** A run that has not ended may yet write, however safe its stages are to repeat one after another. */
function standsInTheWay(run: JudgedRun, stages: Stage[]): boolean {
  return (
    run.status === "running" || stages.some(({ name, repeatSafe }) => !repeatSafe && run.mayHaveWritten.includes(name))
  );
}

/** Why a new run may not start from the first stage, or null if it may. */
export function leaseRefusal(facts: PeriodFacts, { verdict, counted }: PeriodJudgement): LeaseRefusal | null {
  if (facts.orders.some(isLive)) return "resuming";
  if (verdict.state === "running") return "running";
  if (verdict.state === "ok") return "done";
  if (closedByPerson(facts)) return "closed";
  return verdict.reason === "disputed" || counted.some((run) => standsInTheWay(run, facts.job.stages))
    ? "may_have_written"
    : null;
}

/** Why a run may start no further writing stage, or null while it still holds the period. */
export function leaseLoss(facts: PeriodFacts, { runs, counted }: PeriodJudgement, runId: string): LeaseLoss | null {
  const run = runs.find((each) => each.runId === runId);
  if (!run || runs.some((other) => other.replaces.includes(runId))) return "replaced";
  if (closedByPerson(facts)) return "closed";
  const ahead = facts.job.stages.filter(({ name }) => !run.finished.includes(name));
  return counted.some((other) => other !== run && standsInTheWay(other, ahead)) ? "other_run" : null;
}
