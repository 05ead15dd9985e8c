import { mustGet } from "@/lib/base/collections";
import { actsOf } from "./acts";
import { EMPTY_FOLD } from "./fold";
import { judgeRun } from "./judge-run";
import type { Results } from "./read-progress";
import { readRun } from "./read-run";
import { namesIn } from "./run-stages";
import { isWriting, names } from "./stages";
import {
  isStopped,
  type GateFacts,
  type JudgedRun,
  type OrderFacts,
  type PeriodFacts,
  type Reason,
  type RunMarks,
  type Verdict,
} from "./types";

/** A resume follows the runs that it replaces, whatever their hosts' clocks say. It moves no other run. */
function oldestFirst(runs: JudgedRun[], carriedOut: OrderFacts[]): JudgedRun[] {
  runs.sort((a, b) => a.beganAt - b.beganAt || (a.runId < b.runId ? -1 : 1));
  for (const order of carriedOut) {
    const replaced = new Map(order.replaces);
    const at = runs.findIndex(({ runId }) => runId === order.runId);
    const last = runs.findLastIndex(({ runId }) => replaced.has(runId));
    if (at < last) runs.splice(last, 0, ...runs.splice(at, 1));
  }
  return runs;
}

export function lastStartedOrder(orders: OrderFacts[]): OrderFacts | undefined {
  return orders.findLast((order) => order.runId !== null);
}

/** A run that was voided takes its order's effect with it: the runs that it replaced count again. */
export function carriedOutOrders({ orders, runs }: PeriodFacts): OrderFacts[] {
  return orders.filter((order) => runs.some((run) => run.runId === order.runId));
}

/** Every run of the period with its own verdict, oldest first. */
export function judgeRuns(facts: PeriodFacts, now: number): JudgedRun[] {
  const { job, period, runs } = facts;
  const carriedOut = carriedOutOrders(facts);
  const marks = new Map(carriedOut.at(-1)?.replaces);
  const judge = ({ runId, fold, stages = job.stages }: PeriodFacts["runs"][number], earlier?: Results): JudgedRun => {
    const order = carriedOut.find((each) => each.runId === runId);
    const run = readRun({ stages, period, runId, fold, order, earlier });
    const judged = judgeRun(stages === job.stages ? job : { ...job, stages }, run, now);
    if (stages !== job.stages) {
      // Under the period's names too, so that a stage's new name hides no write.
      const aliases = judged.mayHaveWritten.flatMap((name) => namesIn(job.stages, stages, name));
      judged.mayHaveWritten = [...new Set([...judged.mayHaveWritten, ...aliases])];
    }
    // Not a spread: adding fields to a spread copy costs V8 more than all of the judging.
    return Object.assign(run, judged, {
      replaces: order?.replaces.map(([id]) => id) ?? [],
      replaced: run.status !== "refused" && fold.lastSequence <= (marks.get(runId) ?? -1),
    });
  };
  const believed = oldestFirst(
    runs.map((run) => judge(run)),
    carriedOut,
  );
  if (!believed.some(({ borrowed }) => borrowed.length > 0)) return believed;

  // What a run has borrowed is held against the runs before it, whose order is known only now.
  const stored = new Map(runs.map((run) => [run.runId, run]));
  const results = new Map<string, "succeeded" | "not_needed">();
  return believed.map((asSaid) => {
    // A person has looked, and an order reuses all that they found to be good.
    if (asSaid.orderId) results.clear();
    const run = asSaid.borrowed.length > 0 ? judge(mustGet(stored, asSaid.runId), results) : asSaid;
    if (run.status === "refused") return run;
    for (const stage of [...run.atWork, ...run.mayHaveWritten, ...run.finished]) results.delete(stage);
    if (run.emptyInput || run.orderUnproven || run.contradictions.length > 0) return run;
    for (const stage of run.notNeeded) results.set(stage, "not_needed");
    for (const stage of run.finished) results.set(stage, "succeeded");
    return run;
  });
}

/** A run of which nothing is known, so it may have done anything. */
function standInRun({ job, period }: PeriodFacts, runId: string, reason: Reason): JudgedRun {
  return {
    ...readRun({ stages: job.stages, period, runId, fold: EMPTY_FOLD }),
    verdict: { state: "unknown", reason },
    mayHaveWritten: names(job.stages.filter(isWriting)),
    replaces: [],
    replaced: false,
  };
}

/** An order that was claimed and never heard of again stands as a silent run. */
export function silentOrderRuns(facts: PeriodFacts): JudgedRun[] {
  const sinceLastStart = facts.orders.slice(facts.orders.findLastIndex((order) => order.runId !== null) + 1);
  return sinceLastStart
    .filter((order) => order.status === "unknown")
    .map((order) => standInRun(facts, order.id, "silent"));
}

/**
 * The run that a resume is a rerun of, for the job's own system: the one that decides, unless that system has gone on
 * to a later one. A stand-in is no run there. Null for a period that has none.
 */
export function runToRerun(
  { runs, offers }: Pick<GateFacts, "runs" | "offers">,
  { deciding, counted }: { deciding: JudgedRun | null; counted: JudgedRun[] },
): JudgedRun | null {
  const real = counted.filter(({ runId }) => runs.some((run) => run.runId === runId));
  const isOffered = offers?.some(({ runId }) => runId === deciding?.runId) ?? true;
  return deciding && isOffered && real.includes(deciding) ? deciding : (real.at(-1) ?? null);
}

export function runMarks({ runs }: Pick<PeriodFacts, "runs">): RunMarks {
  return runs.map(({ runId, fold }) => [runId, fold.lastSequence]);
}

/** Whether `other` may have written the stage besides `run`. A reused result is an earlier run's, not a second one. */
export function alsoWrote(run: JudgedRun, other: JudgedRun, stage: string): boolean {
  const takenFrom = (heir: JudgedRun, source: JudgedRun): boolean =>
    heir.borrowed.includes(stage) || (heir.reused.includes(stage) && heir.replaces.includes(source.runId));
  return other !== run && other.mayHaveWritten.includes(stage) && !takenFrom(run, other) && !takenFrom(other, run);
}

/** Whether a backup has been restored, and no resume has started since. */
export function isAfterRestore({ acts, orders }: PeriodFacts): boolean {
  const restore = actsOf(acts, "restore").at(-1);
  return !!restore && (lastStartedOrder(orders)?.version ?? -1) <= restore.version;
}

/**
 * A restore may have wiped out a run that did anything. It stands in for that run until a resume has started, and
 * gives way where the records that are known show the period to be running or done.
 */
export function forgottenRun(facts: PeriodFacts, { state }: Verdict): JudgedRun | null {
  const restore = actsOf(facts.acts, "restore").at(-1);
  if (!restore || !isAfterRestore(facts) || (!isStopped(state) && state !== "due")) return null;
  return { ...standInRun(facts, "forgotten in a restore", "restored"), heardAt: restore.at };
}
