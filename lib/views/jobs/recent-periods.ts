import { groupBy } from "@/lib/base/collections";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { findRows, placesFor, query } from "@/lib/platform/database/sql";
import { RECENT_PERIODS, type RecentPeriod } from "@/lib/protocol/job-list";
import type { Reason, State } from "@/lib/rules/decision/types";

const OWN = `FROM "Period" p WHERE p."jobId" = j."id" AND p."reason" <> 'no_runs'`;

/** The latest periods of the job `j`. Without the earliest time, PostgreSQL may read its whole history to sort it. */
const LATEST = `SELECT p."id", p."rank", p."state" ${OWN}
  AND p."sortAt" >= (SELECT MIN(e."sortAt") FROM (SELECT p."sortAt" ${OWN} ORDER BY 1 DESC LIMIT ${RECENT_PERIODS}) e)
  ORDER BY p."sortAt" DESC, p."id" DESC LIMIT ${RECENT_PERIODS}`;

/** By job ID, oldest first. */
export async function recentPeriods(jobIds: number[]): Promise<Map<number, RecentPeriod[]>> {
  // No name holds a line break.
  const found = await query<{ ids: string | null }>(
    `SELECT (SELECT string_agg(r."id", '\n') FROM (${LATEST}) r) AS "ids" FROM "Job" j WHERE j."id" IN (${placesFor(jobIds)})`,
    ...jobIds,
  );
  const ids = found.flatMap(({ ids }) => ids?.split("\n") ?? []);
  const rows = (await findRows("Period", "id", ids)).sort((a, b) => +a.sortAt - +b.sortAt || (a.id < b.id ? -1 : 1));
  return new Map(
    [...groupBy(rows, ({ jobId }) => jobId)].map(([jobId, periods]) => [
      jobId,
      periods.map(({ name, state, reason }) => ({ period: name, state: state as State, reason: reason as Reason })),
    ]),
  );
}

/** By job ID, how many of its recent periods are stopped, or were closed without a success. */
export async function recentStopCounts(jobIds: number[]): Promise<Map<number, number>> {
  const rows = await query<{ id: number; stops: number }>(
    `SELECT j."id", (SELECT count(*) FROM (${LATEST}) r WHERE r."rank" < ${FIRST_QUIET_RANK} OR r."state" = 'closed') AS "stops"
     FROM "Job" j WHERE j."id" IN (${placesFor(jobIds)})`,
    ...jobIds,
  );
  return new Map(rows.map(({ id, stops }) => [Number(id), Number(stops)]));
}
