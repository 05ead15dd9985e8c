import { chunks, groupBy, mustGet } from "@/lib/base/collections";
import { PERIODS_PER_SLICE, pacer } from "@/lib/base/slices";
import type { Job } from "@/lib/core/jobs/job";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { factsOf, orderFacts, verdictOf, type Period } from "@/lib/core/periods/period";
import { loadRuns, type StoredRun } from "@/lib/core/periods/stored-runs";
import type { Stop } from "@/lib/platform/database/driver";
import { findRows } from "@/lib/platform/database/sql";
import { extentOf } from "@/lib/protocol/resume-words";
import type { TimelinePeriod, TimelineRun, TimelineStop } from "@/lib/protocol/timeline";
import { judgeRuns } from "@/lib/rules/decision/judge-runs";
import { readRun } from "@/lib/rules/decision/read-run";
import { stagesOfRun } from "@/lib/rules/decision/run-stages";
import { sentenceStage, stageMarks } from "@/lib/rules/decision/stage-marks";
import { isStopped, type JudgedRun, type PeriodFacts, type Run, type Verdict } from "@/lib/rules/decision/types";
import type { FoundPeriod, Window } from "./find-periods";

const iso = (at: number): string => new Date(at).toISOString();

function timelineRun(run: Run, { state, reason }: Verdict, now: Date): TimelineRun {
  const seconds = state === "running" ? Math.max(0, now.getTime() - run.beganAt) / 1000 : run.durationSeconds;
  return { startedAt: iso(run.beganAt), seconds, state, reason, ...(run.orderId !== null && { resume: true }) };
}

/** Reasons for which no stage is to blame, or none is known. */
const WITHOUT_STAGE = ["no_detail", "failed_after_last_stage"];

function stageOf(facts: PeriodFacts, run: JudgedRun | undefined): string | null {
  if (!run || !isStopped(run.verdict.state) || WITHOUT_STAGE.includes(run.verdict.reason)) return null;
  return sentenceStage(run.verdict.state, stageMarks(stagesOfRun(facts, run.runId), run))?.name ?? null;
}

/**
 * A stop whose alert fired late is in the log twice, and is drawn once. A missed start that a late or imported record
 * has disproved is drawn only where nothing else explains the period's alert.
 */
function loggedStops(logged: Stop[], { alertId }: Pick<FoundPeriod, "alertId">, runs: Run[]): Stop[] {
  const all = logged.filter(({ id }) => !id.endsWith("/paged")).sort((a, b) => a.at.getTime() - b.at.getTime());
  const real = all.filter(
    ({ state, at }) => state !== "not_started" || runs.every(({ beganAt }) => beganAt > at.getTime()),
  );
  return real.length === 0 && alertId !== null ? all : real;
}

/** A failed run whose records came together with those of a later run is in no log, so it is added from the run. */
function stopsOf(facts: PeriodFacts, runs: JudgedRun[], logged: Stop[]): TimelineStop[] {
  const entries = logged.map((stop) => ({
    at: stop.at.getTime(),
    verdict: verdictOf(stop),
    run: runs.findLast(({ beganAt }) => beganAt <= stop.at.getTime()),
  }));
  const unlogged = runs
    .filter((run) => isStopped(run.verdict.state) && !entries.some((entry) => entry.run === run))
    .map((run) => ({ at: run.heardAt, verdict: run.verdict, run }));
  return [...entries, ...unlogged]
    .sort((a, b) => a.at - b.at)
    .map(({ at, verdict, run }) => ({ at: iso(at), ...verdict, stage: stageOf(facts, run) }));
}

type Events = Pick<TimelinePeriod, "runs" | "stops" | "resumes">;

function judgedEvents(period: Period, logged: Stop[], now: Date): Events {
  const facts = factsOf(period);
  const runs = judgeRuns(facts, now.getTime()).filter(({ status }) => status !== "refused");
  const stops = stopsOf(facts, runs, loggedStops(logged, period.row, runs));
  const resumes = period.orders.map((order) => {
    const { stages = facts.job.stages, run } = orderFacts(order);
    return { at: order.issuedAt.toISOString(), by: order.byName, ...extentOf({ stages, run }) };
  });
  return {
    runs: runs.map((run) => timelineRun(run, run.verdict, now)),
    ...(stops.length > 0 && { stops }),
    ...(resumes.length > 0 && { resumes }),
  };
}

/** With no run, or with one that succeeded, the period's stored verdict says it all. */
function plainEvents(job: Job, found: FoundPeriod, rows: StoredRun[], logged: Stop[], now: Date): Events {
  const runs = rows.map(({ runId, fold }) =>
    readRun({ stages: job.definition.stages, period: found.name, runId, fold }),
  );
  const stops = loggedStops(logged, found, runs).map((stop) => ({
    at: stop.at.toISOString(),
    ...verdictOf(stop),
    stage: null,
  }));
  return { runs: runs.map((run) => timelineRun(run, found, now)), ...(stops.length > 0 && { stops }) };
}

function belongsTo({ from, to }: Window, { sortAt }: FoundPeriod, { runs, stops = [], resumes = [] }: Events): boolean {
  const overlaps = (start: number, seconds = 0): boolean =>
    start < to.getTime() && start + seconds * 1000 >= from.getTime();
  return (
    overlaps(sortAt.getTime()) ||
    runs.some(({ startedAt, seconds }) => overlaps(Date.parse(startedAt), seconds ?? 0)) ||
    [...stops, ...resumes].some(({ at }) => overlaps(Date.parse(at)))
  );
}

async function withEvents(jobs: Map<number, Job>, found: FoundPeriod[], now: Date): Promise<[FoundPeriod, Events][]> {
  const ids = found.map(({ id }) => id);
  const byPeriod = <Row extends { periodId: string }>(rows: Row[]): Map<string, Row[]> =>
    groupBy(rows, ({ periodId }) => periodId);
  const runs = byPeriod(await loadRuns("periodId", ids));
  const stops = byPeriod(await findRows("Stop", "periodId", ids));

  // Judging costs several times as much as reading, and most periods do not need it.
  function needsJudging({ id, state, handled }: FoundPeriod): boolean {
    const count = runs.get(id)?.length ?? 0;
    return count > 1 || (count === 1 && state !== "ok") || handled;
  }
  const toJudge = found.filter(needsJudging);
  const loaded = await loadPeriods(
    toJudge.map(({ jobId }) => mustGet(jobs, jobId)),
    toJudge.map(({ id }) => id),
  );
  return found.map((row) => {
    const [period, logged = []] = [loaded.get(row.id), stops.get(row.id)];
    const events = period
      ? judgedEvents(period, logged, now)
      : plainEvents(mustGet(jobs, row.jobId), row, runs.get(row.id) ?? [], logged, now);
    return [row, events];
  });
}

/** By job ID and oldest first, those of these periods that were due, ran, stopped or were resumed in the window. */
export async function timelinePeriods(
  jobs: Map<number, Job>,
  found: FoundPeriod[],
  window: Window,
  now: Date,
): Promise<Map<number, TimelinePeriod[]>> {
  const byJob = new Map([...jobs.keys()].map((id): [number, TimelinePeriod[]] => [id, []]));
  const oldestFirst = found.toSorted((a, b) => a.sortAt.getTime() - b.sortAt.getTime() || (a.id < b.id ? -1 : 1));
  const pace = pacer();
  for (const some of chunks(oldestFirst, PERIODS_PER_SLICE)) {
    for (const [row, events] of await withEvents(jobs, some, now)) {
      if (!belongsTo(window, row, events)) continue;
      const { name, state, reason, dueAt } = row;
      mustGet(byJob, row.jobId).push({ period: name, state, reason, dueAt: dueAt?.toISOString() ?? null, ...events });
    }
    await pace();
  }
  return byJob;
}
