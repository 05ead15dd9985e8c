import { WAITING_RANK } from "@/lib/core/periods/cache-columns";
import { factsOf, verdictOf, type Period } from "@/lib/core/periods/period";
import { SYSTEM } from "@/lib/platform/access/actor";
import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { runDeadlines } from "@/lib/rules/decision/judge-run";
import { stagesOfRun } from "@/lib/rules/decision/run-stages";
import { addUpRuns, hasEnded } from "@/lib/rules/decision/run-totals";
import { sentenceStage, stageMarks } from "@/lib/rules/decision/stage-marks";
import { isStopped, type JudgedRun, type Reason, type StoppedState, type Verdict } from "@/lib/rules/decision/types";
import { weekOf } from "./weeks";

/** `waiting` is a stop that another job or a plan is the cause of. */
export const OUTCOMES = ["ok", "stopped", "waiting", "closed", "underWay", "paused"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** A period's first stop. Times are milliseconds since 1970. */
export interface FirstStop {
  at: number;
  state: StoppedState;
  reason: Reason;
  stage?: string;
  runId?: string;
  acknowledgedAt?: number;
  recoveredAt?: number;
}

/** Whole numbers, so that sums are the same in any order. */
export type RunSums = [ended: number, timed: number, totalMs: number, costMicroUsd: number, resumes: number];

/**
 * A list and not an object, because every period stores one. `outcome` is null where nothing ran or was expected.
 * Only a span has a `count`: its outcome and its stop count that many times.
 */
export type PeriodFigures = [
  week: number,
  outcome: Outcome | null,
  longestMs: number,
  sums: RunSums,
  stop?: FirstStop | null,
  count?: number,
];

const HELD_UP: Reason[] = ["upstream_stopped", "upstream_skipped", "upstream_late", "upstream_done", "requested"];

export function isOwnStop(verdict: Verdict): verdict is Verdict & { state: StoppedState } {
  return isStopped(verdict.state) && !HELD_UP.includes(verdict.reason);
}

function outcomeOf({ row }: Period): Outcome | null {
  const verdict = verdictOf(row);
  const { state, reason } = verdict;
  if (reason === "no_runs") return null;
  if (state === "ok" || state === "closed" || state === "paused") return state;
  if (!isStopped(state)) return "underWay";
  return isOwnStop(verdict) && !(reason === "stale_input" && row.rank === WAITING_RANK) ? "stopped" : "waiting";
}

export function stopAt(
  period: Period,
  at: number,
  { state, reason }: Pick<FirstStop, "state" | "reason">,
  run: JudgedRun | null,
): FirstStop {
  // With all its stages finished, as in a duplicate, a run did not stop in any of them.
  const marks = run ? stageMarks(stagesOfRun(factsOf(period), run.runId), run) : [];
  const isUnfinished = marks.some(({ progress }) => progress !== "finished" && progress !== "reused");
  return { at, state, reason, stage: isUnfinished ? sentenceStage(state, marks)?.name : undefined, runId: run?.runId };
}

/** Read from the runs themselves, so that it makes no difference in what order or how late their records came. */
function stopsOfRuns(period: Period, { runs }: PeriodJudgement): FirstStop[] {
  const stopped = runs.filter((run) => run.status !== "refused" && isOwnStop(run.verdict));
  if (stopped.length === 0) return [];
  const { job } = factsOf(period);
  // A second start that fails beside a good run, or after it, does not stop the period.
  const firstGood = runs.find(({ verdict }) => verdict.state === "ok" || verdict.state === "running");
  const [first] = stopped
    .map((run) => ({ run, at: hasEnded(run) ? run.heardAt : Math.min(...Object.values(runDeadlines(job, run))) }))
    .filter(({ run, at }) => run.replaced || !firstGood || firstGood.beganAt >= at)
    .sort((a, b) => a.at - b.at);
  return first && isOwnStop(first.run.verdict) ? [stopAt(period, first.at, first.run.verdict, first.run)] : [];
}

/** The run that `stillCounts` will look for. */
export function runOfFirstStop({ row }: Period): string | undefined {
  return row.figures ? (JSON.parse(row.figures) as PeriodFigures)[4]?.runId : undefined;
}

/** When a person first took the period or acted on it, from `since` on. */
function firstResponse({ row, acts, orders }: Period, since: number, known?: number): number | undefined {
  const times = [
    known,
    row.ownedAt?.getTime(),
    ...acts.filter(({ by }) => by.id !== SYSTEM.id).map(({ at }) => at),
    ...orders.map(({ issuedAt }) => issuedAt.getTime()),
  ].filter((time): time is number => time !== undefined && time >= since);
  return times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined;
}

/** Whether a stop that was seen earlier still counts. A late record takes it back, unless a person has had to respond. */
function stillCounts(period: Period, { runs, closure }: PeriodJudgement, stop: FirstStop): boolean {
  const run = runs.find(({ runId }) => runId === stop.runId);
  if (stop.runId !== undefined && !run && !period.orders.some(({ id }) => id === stop.runId)) return false;
  if (closure || firstResponse(period, stop.at, stop.acknowledgedAt) !== undefined) return true;
  if (stop.reason === "overdue") return !!run && run.heardAt > stop.at;
  const first = runs.find(({ status }) => status !== "refused");
  return stop.state === "not_started" && !!first && first.beganAt > stop.at;
}

function recoveryOf({ row }: Period, { closure, review }: PeriodJudgement, stop: FirstStop): number | undefined {
  if (closure) return closure.as === "done" || closure.as === "by_hand" ? Math.max(stop.at, closure.at) : undefined;
  if (row.state !== "ok") return undefined;
  // Where no later run has ended the stop, a person has, by accepting the result.
  return row.since.getTime() > stop.at ? row.since.getTime() : Math.max(stop.at, review?.at ?? 0);
}

function firstStop(period: Period, judgement: PeriodJudgement, now: Date, seen?: FirstStop): FirstStop | undefined {
  const { row } = period;
  const verdict = verdictOf(row);
  const stops = stopsOfRuns(period, judgement);
  if (outcomeOf(period) === "stopped" && isOwnStop(verdict))
    stops.push(stopAt(period, row.since.getTime(), verdict, judgement.deciding));
  // One that lies ahead was seen by a fast clock.
  const isAhead = seen && seen.at > now.getTime() && seen.acknowledgedAt === undefined;
  if (seen && !isAhead && stillCounts(period, judgement, seen)) stops.push(seen);
  const [first] = stops.sort((a, b) => a.at - b.at);
  return (
    first && {
      ...first,
      acknowledgedAt: firstResponse(period, first.at, seen?.acknowledgedAt),
      recoveredAt: recoveryOf(period, judgement, first),
    }
  );
}

/** A part of a span comes with the span's stop, which is dated by the span's last time. */
function ownStop({ row, unsaved: { partOf } }: Period, seen: FirstStop): FirstStop {
  if (!partOf || seen.reason !== "no_start") return seen;
  return { ...seen, at: seen.at + row.sortAt.getTime() - partOf.sortAt.getTime() };
}

/** `seen` is the stop that its figures had before. Only that tells of one which has left no mark in the runs. */
export function figuresOf(
  period: Period,
  judgement: PeriodJudgement,
  now: Date,
  seen?: FirstStop | null,
): PeriodFigures {
  const [week, outcome] = [weekOf(period.row.sortAt.getTime()), outcomeOf(period)];
  const { ended, timed, totalMs, longestMs, costMicroUsd, resumes } = addUpRuns(judgement.runs, period.resting?.totals);
  const sums: RunSums = [ended, timed, totalMs, costMicroUsd, resumes];
  const own = seen ? ownStop(period, seen) : undefined;
  const stop = outcome === null || outcome === "paused" ? undefined : firstStop(period, judgement, now, own);
  if (period.row.spanCount) return [week, outcome, longestMs, sums, stop ?? null, period.row.spanCount];
  return stop ? [week, outcome, longestMs, sums, stop] : [week, outcome, longestMs, sums];
}

/** A span's times can lie in several weeks, hours or steps of a chart, so no stored tally has them. */
export const isOfSpan = (figures: PeriodFigures): boolean => figures[5] !== undefined;
