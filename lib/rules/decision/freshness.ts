import { actsOf } from "./acts";
import { runDeadlines } from "./judge-run";
import { type JobRules, type JudgedRun, type OrderFacts, type PeriodFacts, isLive } from "./types";
import { waitsUntil } from "./upstream";

export function runSubstance(run: JudgedRun): unknown {
  return [
    [run.runId, run.status, run.replaced, run.lastStage, run.failedStage, run.finished, run.contradictions],
    [run.input, run.artifact, run.effects, Object.entries(run.notepad ?? {}).sort()],
    ...Object.entries(run.stageStates),
  ];
}

/** All that answers rest on. When this text changes, the period's version grows. */
export function substance({ job, orders, acts, items = [] }: PeriodFacts, runs: JudgedRun[]): string {
  return JSON.stringify([
    job.stages.map(({ name, kind, repeatSafe, needs }) =>
      needs ? [name, kind, repeatSafe, needs] : [name, kind, repeatSafe],
    ),
    runs
      .filter((run) => run.status !== "refused")
      .sort((a, b) => (a.runId < b.runId ? -1 : 1))
      .map(runSubstance),
    orders.filter((order) => !isLive(order)).length,
    actsOf(acts, "dispute", "restore", "reopening").length,
    ...items.filter(({ revision }) => revision > 0).map(({ stage, revision }) => [stage, revision]),
  ]);
}

/** Changes with every sign of life, a bare heartbeat included. */
export function pulse(runs: JudgedRun[]): string {
  const live = runs.filter((run) => run.status !== "refused");
  return String(live.reduce((sum, run) => sum + BigInt(run.lastSeenAt) + BigInt(run.heardAt), 0n));
}

/** An answer that is dated further ahead was timed by a fast clock, so its age is not known. */
const CLOCK_SKEW_MS = 30_000;

/** The span in which an answer that can lapse has to have been given. */
export function freshAnswers({ answerTtlSeconds }: JobRules, now: number): { from: number; to: number } {
  return { from: now - answerTtlSeconds * 1000, to: now + CLOCK_SKEW_MS };
}

const CLAIM_SECONDS = 60;

/** An agent starts at once, so a short silence is enough to doubt it. A webhook's receiver may queue the work. */
export function claimDeadline({ job }: PeriodFacts, order: OrderFacts): number {
  const seconds = order.sent ? job.silenceSeconds : Math.min(CLAIM_SECONDS, job.silenceSeconds);
  return order.claimedAt === null ? Infinity : order.claimedAt + seconds * 1000;
}

/** For a run with no end: the deadlines that can still change its verdict. One that is silent is never overdue. */
export function deadlinesAhead(job: JobRules, run: JudgedRun, now: number): number[] {
  const { silent, overdue, unsynced } = runDeadlines(job, run);
  return (now > silent ? [unsynced] : [silent, overdue, unsynced]).filter((deadline) => deadline >= now);
}

/** The first moment after `now` at which time alone can change the verdict or the counts, or end an order. */
export function nextLookAt(
  facts: PeriodFacts,
  { runs, items }: { runs: JudgedRun[]; items: { lapsesAt: number | null }[] },
  now: number,
): number | null {
  const { job, dueAt, orders } = facts;
  const deadlines = runs.filter((run) => run.status === "running").flatMap((run) => deadlinesAhead(job, run, now));
  if (dueAt !== null && runs.every((run) => run.status === "refused")) {
    const graceEnds = dueAt + job.graceSeconds * 1000;
    deadlines.push(graceEnds);
    if (job.sourceTimes && (job.sourceTimes.syncedAt ?? -Infinity) <= graceEnds)
      deadlines.push(job.sourceTimes.staleAt);
  }
  if (runs.every((run) => run.status === "refused")) deadlines.push(waitsUntil(facts, runs) ?? Infinity);
  for (const order of orders) {
    if (order.status === "issued") deadlines.push(order.expiresAt);
    if (order.status === "claimed") deadlines.push(claimDeadline(facts, order));
  }
  deadlines.push(...items.flatMap(({ lapsesAt }) => lapsesAt ?? []));
  const ahead = deadlines.filter((deadline) => deadline >= now && deadline < Infinity);
  return ahead.length > 0 ? ahead.reduce((a, b) => Math.min(a, b)) + 1 : null;
}
