import { deadlinesAhead } from "@/lib/rules/decision/freshness";
import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { runDeadlines } from "@/lib/rules/decision/judge-run";
import { addUpRuns } from "@/lib/rules/decision/run-totals";
import { sampleRuns } from "@/lib/rules/decision/sample-runs";
import type { JudgedRun, PeriodFacts } from "@/lib/rules/decision/types";
import { basisOf, crowdOf, type Crowd, type RestingRuns } from "./crowd";
import { hasKeyedEffects } from "./effect-items";
import type { ListenerFactory } from "./listeners";
import { changeRow, factsOf, type Period } from "./period";
import { hasSummedSubstance, summedSubstance, sumOfSubstances } from "./summed-substance";

/** A period with no more runs than this is no crowd. */
const FEW_RUNS = 20;
const RECENT_RUNS = 4;
const MOST_LIVE_RUNS = 100;

/** Items and a stage that was reused are held against every run, and so is an order until its run's first record has come. */
function needsEveryRun(period: Period, { orders, runs }: PeriodFacts): boolean {
  const last = orders.at(-1);
  const mayStart = last?.runId === null && ["issued", "claimed", "unknown"].includes(last.status);
  const lacksItsRun = orders.some(({ runId }) => runId !== null && !runs.some((run) => run.runId === runId));
  const hasBorrowed = runs.some(
    ({ runId, fold }) =>
      fold.stageStates?.some(({ state }) => state.value === "reused") && !orders.some((order) => order.runId === runId),
  );
  return mayStart || hasBorrowed || lacksItsRun || period.row.items !== null || hasKeyedEffects(period);
}

/** A sample never opens again, because other runs that are not loaded depend on its staying as it is. */
function openRunIds({ row, runs: stored, resting, unsaved }: Period, facts: PeriodFacts, runs: JudgedRun[]): string[] {
  const idsOf = (some: { runId: string }[]): string[] => some.map(({ runId }) => runId);
  const mayOpen = new Set(idsOf(stored));
  for (const runId of resting?.samples ?? []) mayOpen.delete(runId);
  const changed = idsOf([...unsaved.runs]).reverse();
  if (!changed.every((runId) => mayOpen.has(runId))) throw new Error(`A resting run of ${row.id} was changed.`);

  const candidates = runs.filter(({ runId }) => mayOpen.has(runId)).reverse();
  const recent = new Set([...changed, ...(crowdOf(row)?.open ?? []), ...idsOf(candidates)]);
  const live = candidates.filter(({ verdict }) => verdict.reason === "running" || verdict.reason === "overdue");
  // Each sync moves the deadlines of a source's runs.
  const apart = candidates.filter(({ orderId, status }) => orderId ?? (status === "running" && facts.job.sourceTimes));
  const judged = new Set(idsOf(runs));
  const voided = [...mayOpen].filter((runId) => !judged.has(runId));
  return [
    ...new Set([
      ...[...recent].filter((runId) => mayOpen.has(runId)).slice(0, RECENT_RUNS),
      ...idsOf(live.slice(0, MOST_LIVE_RUNS)),
      ...idsOf(apart),
      ...voided,
    ]),
  ];
}

function putToRest(
  { resting: before }: Period,
  facts: PeriodFacts,
  runs: JudgedRun[],
  citedRunId: string | undefined,
  now: number,
): RestingRuns {
  const samples = sampleRuns(facts, runs);
  const worked = runs.filter(({ status }) => status !== "refused");
  // The answer to a refused start lists the runs that have worked.
  if (worked.length <= FEW_RUNS && !before?.totals.worked) for (const run of worked) samples.add(run);
  const cited = runs.find(({ runId }) => runId === citedRunId);
  if (cited) samples.add(cited);

  let { from = 0, until = Number.MAX_SAFE_INTEGER } = before ?? {};
  for (const run of runs.filter(({ status }) => status === "running")) {
    const passed = Object.values(runDeadlines(facts.job, run)).filter((deadline) => deadline < now);
    from = Math.max(from, ...passed.map((deadline) => deadline + 1));
    until = Math.min(until, ...deadlinesAhead(facts.job, run, now));
  }
  const others = runs.filter((run) => !samples.has(run));
  return {
    samples: runs.filter((run) => samples.has(run)).map(({ runId }) => runId),
    totals: addUpRuns(others, before?.totals),
    substance: sumOfSubstances(others, before?.substance),
    lastBeganAt: Math.max(before?.lastBeganAt ?? 0, worked.at(-1)?.beganAt ?? 0),
    from,
    until,
  };
}

type CitedRun = (period: Period) => string | undefined;

function crowdFor(period: Period, { runs }: PeriodJudgement, citedRun: CitedRun, now: number): Crowd | null {
  if (!period.resting && period.runs.length <= FEW_RUNS) return null;
  const facts = factsOf(period);
  if (needsEveryRun(period, facts)) return null;
  // The same substance in another form, so the version stays.
  if (!hasSummedSubstance(period)) changeRow(period, { substance: summedSubstance(period, facts, runs) });
  const open = new Set(openRunIds(period, facts, runs));
  const others = runs.filter(({ runId }) => !open.has(runId));
  return {
    basis: basisOf(period.job),
    open: [...open],
    resting: putToRest(period, facts, others, citedRun(period), now),
  };
}

/** Keeps `Period.crowd` in step with the runs. `citedRun` gives a run that an earlier listener will look for next time. */
export function crowdListener(citedRun: CitedRun): ListenerFactory {
  return (_tx, now) => ({
    judged(judged) {
      for (const [period, judgement] of judged) {
        const crowd = crowdFor(period, judgement, citedRun, now.getTime());
        if (crowd ?? period.row.crowd) changeRow(period, { crowd: crowd && JSON.stringify(crowd) });
      }
      return Promise.resolve();
    },
  });
}
