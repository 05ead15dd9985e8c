import { chunks, groupBy, memoize, mustGet } from "@/lib/base/collections";
import { PERIODS_PER_SLICE, pacer } from "@/lib/base/slices";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { partBetween, spanOf, spansBetween } from "@/lib/core/periods/spans";
import type { FigureWeek } from "@/lib/platform/database/driver";
import { idList, query } from "@/lib/platform/database/sql";
import { HOUR } from "@/lib/rules/schedule/wall-clock";
import { talliedHours } from "./hours";
import { workOutFigures } from "./older-periods";
import { isOfSpan, type PeriodFigures } from "./period-figures";
import { addPeriod, addTally, emptyTally, type Tally } from "./tally";
import { weekOf, weekStart } from "./weeks";

type WeekRow = Pick<FigureWeek, "jobId" | "week" | "tally"> & { hasHours: boolean | number };
type Times = [from: number, to: number];

/** About 10 ms of work. SQLite answers on this thread, so other requests wait for each statement. */
const ROWS_AT_ONCE = 4000;
const JOBS_AT_ONCE = { byHour: 25, most: 500 };
const PARTS = 8;

/** Where what is read is added up. */
interface Sums {
  byJob: Map<number, Tally>;
  /** The tally of the step in which all of these times lie, if they lie in one. */
  stepOf(times: Times): Tally | undefined;
  pace(): Promise<void>;
}

function addWhole({ byJob }: Sums, step: Tally, jobId: number, stored: string): void {
  const tally = JSON.parse(stored) as Tally;
  addTally(mustGet(byJob, jobId), tally);
  addTally(step, tally);
}

function partsOf(jobIds: number[], [from, to]: Times): [number[], Times][] {
  if (jobIds.length > 1) return chunks(jobIds, Math.ceil(jobIds.length / PARTS)).map((some) => [some, [from, to]]);
  const length = Math.ceil((to - from) / PARTS);
  return Array.from({ length: Math.ceil((to - from) / length) }, (_, at) => [
    jobIds,
    [from + at * length, Math.min(to, from + (at + 1) * length)],
  ]);
}

async function addPeriods(sums: Sums, jobIds: number[], [from, to]: Times): Promise<void> {
  const { select, json } = idList("Job", jobIds);
  const canSplit = jobIds.length > 1 || to - from > 1;
  const rows = await query<{ jobId: number; sortAt: Date; figures: string | null; olderId: string | null }>(
    `SELECT "jobId", "sortAt", "figures", CASE WHEN "figures" IS NULL THEN "id" END AS "olderId" FROM "Period"
     WHERE "jobId" IN (${select}) AND "sortAt" >= ? AND "sortAt" < ? ${canSplit ? `LIMIT ${ROWS_AT_ONCE}` : ""}`,
    json,
    new Date(from),
    new Date(to),
  );
  await sums.pace();
  if (canSplit && rows.length === ROWS_AT_ONCE) {
    for (const part of partsOf(jobIds, [from, to])) await addPeriods(sums, ...part);
    return;
  }
  function add({ jobId, sortAt }: { jobId: number; sortAt: Date }, figures: PeriodFigures): void {
    const step = sums.stepOf([sortAt.getTime(), sortAt.getTime() + 1]);
    if (step && !isOfSpan(figures)) for (const tally of [step, mustGet(sums.byJob, jobId)]) addPeriod(tally, figures);
  }
  const older: string[] = [];
  for (const row of rows) {
    if (row.figures !== null) add(row, JSON.parse(row.figures) as PeriodFigures);
    else if (row.olderId !== null) older.push(row.olderId);
  }
  if (older.length === 0) return;
  const jobs = [...(await jobsById(jobIds)).values()];
  for (const some of chunks(older, PERIODS_PER_SLICE)) {
    for (const [{ row }, figures] of await workOutFigures(jobs, some, new Date())) add(row, figures);
    await sums.pace();
  }
}

/** Adds all or a part of one week: by its hours where they have tallies, and the rest from its periods. */
async function addWithinWeek(sums: Sums, weeks: WeekRow[], [from, to]: Times): Promise<void> {
  const unread: { jobId: number; times: Times }[] = [];
  const untalliedFrom = new Map(weeks.map(({ jobId }) => [jobId, from]));
  const busy = weeks.filter(({ hasHours }) => hasHours).map(({ jobId }) => jobId);
  for (const some of chunks(busy, JOBS_AT_ONCE.byHour)) {
    for (const { jobId, hour, tally, hoursUntil } of await talliedHours(some, from, to)) {
      const [start, end] = [hour * HOUR, (hour + 1) * HOUR];
      const step = sums.stepOf([start, end]);
      if (step) addWhole(sums, step, jobId, tally);
      else unread.push({ jobId, times: [Math.max(from, start), Math.min(to, end)] });
      untalliedFrom.set(jobId, hoursUntil * HOUR);
    }
    await sums.pace();
  }
  for (const [jobId, start] of untalliedFrom) if (start < to) unread.push({ jobId, times: [start, to] });
  for (const alike of groupBy(unread, ({ times }) => times.join()).values()) {
    const jobIds = alike.map(({ jobId }) => jobId);
    if (alike[0]) await addPeriods(sums, jobIds, alike[0].times);
  }
}

async function addWeeks(sums: Sums, jobIds: number[], [from, to]: Times): Promise<void> {
  const { select, json } = idList("Job", jobIds);
  const weeks = await query<WeekRow>(
    `SELECT "jobId", "week", "tally",
       (SELECT MIN(h."hour") FROM "FigureHour" h WHERE h."jobId" = w."jobId") IS NOT NULL AS "hasHours"
     FROM "FigureWeek" w WHERE "jobId" IN (${select}) AND "week" BETWEEN ? AND ?`,
    json,
    weekOf(from),
    weekOf(to - 1),
  );
  for (const [week, rows] of groupBy(weeks, (row) => row.week)) {
    const [start, end] = [weekStart(week), weekStart(week + 1)];
    const step = sums.stepOf([start, end]);
    const unread: WeekRow[] = [];
    for (const row of rows) {
      if (step && row.tally !== null) addWhole(sums, step, row.jobId, row.tally);
      else unread.push(row);
    }
    await addWithinWeek(sums, unread, [Math.max(from, start), Math.min(to, end)]);
    await sums.pace();
  }
}

/** Each of a span's periods counts in the step that its own time lies in. */
async function addSpans(sums: Sums, jobIds: number[], bounds: number[]): Promise<void> {
  // Jobs with one schedule have the same spans.
  const partsInSteps = memoize(ROWS_AT_ONCE, (stored: string) => {
    const span = spanOf(JSON.parse(stored) as Parameters<typeof spanOf>[0]);
    return bounds.slice(1).flatMap((end, at) => (span && partBetween(span, bounds[at] ?? end, end)) ?? []);
  });
  for (const { jobId, sortAt, figures, span, spanCount } of await spansBetween(
    jobIds,
    bounds[0] ?? 0,
    (bounds.at(-1) ?? 0) - 1,
  )) {
    const [week, outcome, longestMs, runSums, stop] = JSON.parse(figures ?? "") as PeriodFigures;
    for (const { to, count } of partsInSteps(JSON.stringify({ span, spanCount }))) {
      const ownStop = stop?.reason === "no_start" ? { ...stop, at: stop.at + to - sortAt.getTime() } : stop;
      const step = sums.stepOf([to, to + 1]);
      for (const tally of step ? [step, mustGet(sums.byJob, jobId)] : [])
        addPeriod(tally, [week, outcome, longestMs, runSums, ownStop, count]);
    }
    await sums.pace();
  }
}

/**
 * Adds up the jobs' periods from the first of `bounds` up to the last: by job, and for each step between two bounds.
 * A week or an hour that has a tally and lies within one step is taken whole. The rest is read from its periods.
 */
export async function readTallies(
  jobIds: number[],
  bounds: number[],
): Promise<{ byJob: Map<number, Tally>; byStep: Tally[] }> {
  const [from = 0, to = 0] = [bounds[0], bounds.at(-1)];
  const byJob = new Map(jobIds.map((id) => [id, emptyTally()]));
  const byStep = bounds.slice(1).map(emptyTally);
  function stepOf([start, end]: Times): Tally | undefined {
    const next = bounds.findIndex((bound) => bound > start);
    return end <= (bounds[next] ?? -Infinity) ? byStep[next - 1] : undefined;
  }
  const sums = { byJob, stepOf, pace: pacer() };
  const jobsAtOnce = Math.min(JOBS_AT_ONCE.most, Math.ceil(ROWS_AT_ONCE / (weekOf(to) - weekOf(from) + 1)));
  for (const some of from < to ? chunks(jobIds, jobsAtOnce) : []) {
    await addWeeks(sums, some, [from, to]);
    await addSpans(sums, some, bounds);
  }
  return { byJob, byStep };
}

/** From the first week in which any of the jobs has had a period, up to the end of the last. Null where none has. */
export async function spanOfHistory(jobIds: number[]): Promise<[from: number, to: number] | null> {
  const { select, json } = idList("Job", jobIds);
  const [weeks] = await query<{ first: number; last: number } | { first: null }>(
    `SELECT min("week") AS "first", max("week") AS "last" FROM "FigureWeek" WHERE "jobId" IN (${select})`,
    json,
  );
  if (!weeks || weeks.first === null) return null;
  // A span is filed under the week of its last time.
  const beginsEarlier = (await spansBetween(jobIds, weekStart(weeks.first), weekStart(weeks.first) - 1)).length > 0;
  return [weekStart(weeks.first - Number(beginsEarlier)), weekStart(weeks.last + 1)];
}
