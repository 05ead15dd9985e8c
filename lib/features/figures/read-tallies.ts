import { setImmediate } from "node:timers/promises";
import { chunks, groupBy, mustGet } from "@/lib/base/collections";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import type { FigureWeek } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE, idList, query } from "@/lib/platform/database/sql";
import { workOutFigures } from "./older-periods";
import type { PeriodFigures } from "./period-figures";
import { addPeriod, addTally, emptyTally, type Tally } from "./tally";
import { weekOf, weekStart } from "./weeks";

/** Calls `take` for each of these jobs' periods from `from` up to `to`. */
async function readPeriods(
  jobIds: number[],
  [from, to]: [number, number],
  take: (jobId: number, at: number, figures: PeriodFigures) => void,
): Promise<void> {
  const { select, json } = idList("Job", jobIds);
  const rows = await query<{ jobId: number; sortAt: Date; figures: string | null; olderId: string | null }>(
    `SELECT "jobId", "sortAt", "figures", CASE WHEN "figures" IS NULL THEN "id" END AS "olderId" FROM "Period"
     WHERE "jobId" IN (${select}) AND "sortAt" >= ? AND "sortAt" < ?`,
    json,
    new Date(from),
    new Date(to),
  );
  const older: string[] = [];
  for (const { jobId, sortAt, figures, olderId } of rows) {
    if (figures !== null) take(jobId, sortAt.getTime(), JSON.parse(figures) as PeriodFigures);
    else if (olderId !== null) older.push(olderId);
  }
  if (older.length === 0) return;
  const jobs = [...(await jobsById(jobIds)).values()];
  for (const some of chunks(older, IDS_AT_ONCE)) {
    for (const [{ row }, figures] of await workOutFigures(jobs, some, new Date()))
      take(row.jobId, row.sortAt.getTime(), figures);
    await setImmediate();
  }
}

/**
 * Adds up the jobs' periods from the first of `bounds` up to the last: by job, and for each step between two bounds.
 * A week that has a tally and lies within one step is taken whole. Any other is read from its periods.
 */
export async function readTallies(
  jobIds: number[],
  bounds: number[],
): Promise<{ byJob: Map<number, Tally>; byStep: Tally[] }> {
  const [from = 0, to = 0] = [bounds[0], bounds.at(-1)];
  const byJob = new Map(jobIds.map((id) => [id, emptyTally()]));
  const byStep = bounds.slice(1).map(emptyTally);
  const stepAt = (time: number): Tally | undefined => byStep[bounds.findIndex((bound) => bound > time) - 1];

  const { select, json } = idList("Job", from < to ? jobIds : []);
  const weeks = await query<FigureWeek>(
    `SELECT "jobId", "week", "tally" FROM "FigureWeek" WHERE "jobId" IN (${select}) AND "week" BETWEEN ? AND ?`,
    json,
    weekOf(from),
    weekOf(to - 1),
  );
  for (const [week, rows] of groupBy(weeks, (row) => row.week)) {
    const [start, end] = [weekStart(week), weekStart(week + 1)];
    const step = stepAt(start) === stepAt(end - 1) ? stepAt(start) : undefined;
    const unread: number[] = [];
    for (const { jobId, tally } of rows) {
      if (step && tally !== null) {
        const parsed = JSON.parse(tally) as Tally;
        addTally(mustGet(byJob, jobId), parsed);
        addTally(step, parsed);
      } else unread.push(jobId);
    }
    if (unread.length === 0) continue;
    await readPeriods(unread, [Math.max(from, start), Math.min(to, end)], (jobId, at, figures) => {
      const own = stepAt(at);
      if (own) for (const tally of [own, mustGet(byJob, jobId)]) addPeriod(tally, figures);
    });
    // SQLite answers on this thread, so other requests would wait for the whole range.
    await setImmediate();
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
  return weeks && weeks.first !== null ? [weekStart(weeks.first), weekStart(weeks.last + 1)] : null;
}
