import { chunks } from "@/lib/base/collections";
import { givingWay, pacer } from "@/lib/base/slices";
import { NOT_OK } from "@/lib/core/periods/by-rank";
import { FIRST_QUIET_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import { driver } from "@/lib/platform/database/database";
import { idList, placesFor, query } from "@/lib/platform/database/sql";
import type { MergedPeriods } from "@/lib/protocol/timeline";
import type { Verdict } from "@/lib/rules/decision/types";
import { HOUR } from "@/lib/rules/schedule/wall-clock";

export interface Window {
  from: Date;
  to: Date;
}

export interface FoundPeriod extends Verdict {
  id: string;
  jobId: number;
  name: string;
  dueAt: Date | null;
  sortAt: Date;
  handled: boolean;
  alertId: string | null;
}

const COLUMNS = `p."id", p."jobId", p."name", p."state", p."reason", p."dueAt", p."sortAt", p."handled", p."alertId"`;
/** Spans are drawn by `spansInWindow`. */
const EXISTS = `p."reason" <> 'no_runs' AND p."spanCount" IS NULL`;
/** An imported row with no end counts as active when it was imported, which says nothing of its run. */
const HAS_OWN_TIMES = `NOT (p."history" AND (p."summary" LIKE '[null,%' OR p."summary" LIKE '%"durationSeconds":null%'))`;
/** No alert fired, and the run was over before its start counted as missed: only its record was late. */
const ONLY_LATE_NEWS = `s."state" = 'not_started' AND p."alertId" IS NULL AND COALESCE(p."activeAt" <= s."at", false)`;

/** More marks than this cannot be told apart in one row, or sent quickly for all rows. */
const MOST_MARKS = { ofJob: 100, ofAll: 8000 };
/** A dense row is merged into this many parts. A sixteenth of a night has room for a run every minute. */
const PARTS = 16;
/** A job can have 10,000 periods in a window, and one statement should read no more than that. */
const AT_ONCE = { countedJobs: 20, mergedJobs: 1, periods: 1000 };

const millisecondsOf = (column: string): string => driver().milliseconds(`p."${column}"`);
const activityOffset = (): string => `${millisecondsOf("activeAt")} - ${millisecondsOf("sortAt")}`;

async function askInParts<Id, Row>(ids: Id[], size: number, ask: (some: Id[]) => Promise<Row[]>): Promise<Row[]> {
  const pace = pacer();
  const found: Row[][] = [];
  for (const some of chunks(ids, size)) {
    found.push(await ask(some));
    await pace();
  }
  return found.flat();
}

const ofJobsBetween = (jobIds: number[]): string =>
  `FROM "Period" p WHERE p."jobId" IN (${placesFor(jobIds)}) AND p."sortAt" >= ? AND p."sortAt" < ?`;

/** The jobs whose periods are merged: the densest, until the rest fit. */
async function denseJobs(jobIds: number[], { from, to }: Window): Promise<Set<number>> {
  const rows = await askInParts(jobIds, AT_ONCE.countedJobs, (some) =>
    query<{ jobId: number; periods: number }>(
      `SELECT p."jobId", COUNT(*) AS "periods" ${ofJobsBetween(some)} GROUP BY p."jobId"`,
      ...some,
      from,
      to,
    ),
  );
  const jobs = rows.map(({ jobId, periods }) => ({ jobId, periods: Number(periods) }));
  let marks = jobs.reduce((sum, { periods }) => sum + periods, 0);
  const dense = new Set<number>();
  for (const { jobId, periods } of jobs.sort((a, b) => b.periods - a.periods || a.jobId - b.jobId)) {
    if (periods <= PARTS || (periods <= MOST_MARKS.ofJob && marks <= MOST_MARKS.ofAll)) break;
    dense.add(jobId);
    marks -= periods - PARTS;
  }
  return dense;
}

interface Group extends Verdict {
  jobId: number;
  /** One of its periods. */
  id: string;
  count: number;
  first: number;
  last: number;
}

/** A period that has ever stopped, that a person has handled, or whose run is long enough to see, is a group of its own. */
function groupPeriods(jobIds: number[], { from, to }: Window): Promise<Group[]> {
  const part = Math.ceil((to.getTime() - from.getTime()) / PARTS);
  const standsOut = `p."state" NOT IN ('ok', 'paused') OR p."handled"
    OR (${activityOffset()} > ${Math.ceil(part / 2)} AND ${HAS_OWN_TIMES})
    OR EXISTS (SELECT 1 FROM "Stop" s WHERE s."periodId" = p."id" AND NOT (${ONLY_LATE_NEWS}))`;
  const sortAt = millisecondsOf("sortAt");
  return askInParts(jobIds, AT_ONCE.mergedJobs, (some) =>
    query<Group>(
      // "reported" sorts before "verified", so a group never claims more than each of its periods does.
      `SELECT p."jobId", p."state", MIN(p."id") AS "id", COUNT(*) AS "count", MIN(${sortAt}) AS "first", MAX(${sortAt}) AS "last",
         COALESCE(MIN(NULLIF(p."reason", 'nothing_to_do')), 'nothing_to_do') AS "reason"
       ${ofJobsBetween(some)} AND ${EXISTS}
       GROUP BY p."jobId", p."state", (${sortAt} - ${from.getTime()}) / ${part}, CASE WHEN ${standsOut} THEN p."id" END`,
      ...some,
      from,
      to,
    ),
  );
}

/** Periods that are scheduled outside the window, and may have run, stopped or been resumed inside it. */
async function reachingIn(jobIds: number[], { from, to }: Window): Promise<string[]> {
  const near = (start: number, condition: string, time: Date): Promise<{ id: string }[]> =>
    askInParts(jobIds, AT_ONCE.countedJobs, (some) =>
      query(
        `SELECT p."id" ${ofJobsBetween(some)} AND ${condition}`,
        ...some,
        new Date(start),
        new Date(start + HOUR),
        time,
      ),
    );
  const outside = `(p."sortAt" < ? OR p."sortAt" >= ?)`;
  const throughTable = (table: string, time: string): Promise<{ id: string }[]> =>
    givingWay(() =>
      query(
        `SELECT p."id" FROM "Period" p
       WHERE p."id" IN (SELECT "periodId" FROM "${table}" WHERE "${time}" >= ? AND "${time}" < ?) AND ${outside}`,
        ...[from, to, from, to],
      ),
    );
  const found = [
    await near(from.getTime() - HOUR, `p."activeAt" >= ?`, from),
    await near(to.getTime(), `p."activeAt" < ?`, to),
    // The first condition is word for word that of the index "Period_far_activity".
    await query<{ id: string }>(
      `SELECT p."id" FROM "Period" p WHERE ABS(${activityOffset()}) > ${HOUR} AND p."activeAt" >= ?
         AND (p."sortAt" < ? OR (p."sortAt" >= ? AND p."activeAt" < p."sortAt")) AND ${HAS_OWN_TIMES}`,
      ...[from, from, to],
    ),
    await query<{ id: string }>(
      `SELECT p."id" FROM "Period" p WHERE p.${NOT_OK} AND p."rank" BETWEEN ${FIRST_QUIET_RANK} AND ${quietRank("running")} AND ${outside}`,
      ...[from, to],
    ),
    await throughTable("Stop", "at"),
    await throughTable("Order", "issuedAt"),
  ];
  return found.flat().map(({ id }) => id);
}

export function periodsById(ids: string[]): Promise<FoundPeriod[]> {
  return askInParts([...new Set(ids)], AT_ONCE.periods, (some) => {
    const { select, json } = idList("Period", some);
    return query(`SELECT ${COLUMNS} FROM "Period" p WHERE p."id" IN (${select}) AND ${EXISTS}`, json);
  });
}

export interface Found {
  /** Some that lie outside the window may turn out to have nothing in it. */
  periods: FoundPeriod[];
  merged: (MergedPeriods & { jobId: number })[];
}

/** Reads the window's part of each job's history, however long that history is. */
export async function findPeriods(jobIds: number[], window: Window): Promise<Found> {
  const dense = await denseJobs(jobIds, window);
  const groups = await groupPeriods([...dense], window);
  const sparse = await askInParts(
    jobIds.filter((id) => !dense.has(id)),
    AT_ONCE.countedJobs,
    (some) =>
      query<FoundPeriod>(`SELECT ${COLUMNS} ${ofJobsBetween(some)} AND ${EXISTS}`, ...some, window.from, window.to),
  );
  const single = groups.filter(({ count }) => count === 1).map(({ id }) => id);
  const others = await periodsById([...single, ...(await reachingIn(jobIds, window))]);
  const wanted = new Set(jobIds);
  const time = (at: number): string => new Date(at).toISOString();
  return {
    periods: [...sparse, ...others.filter(({ jobId }) => wanted.has(jobId))],
    merged: groups
      .filter(({ count }) => count > 1)
      .sort((a, b) => a.first - b.first)
      .map(({ jobId, state, reason, count, first, last }) => ({
        jobId,
        state,
        reason,
        count,
        from: time(first),
        to: time(last),
      })),
  };
}
