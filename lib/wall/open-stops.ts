import { query } from "@/lib/db/sql";
import { STOPPED_STATES, type StoppedState } from "@/lib/decision/types";
import { FIRST_QUIET_RANK } from "@/lib/periods/cache-columns";
import type { WallStop } from "./views";

const OPEN = `"rank" < ${FIRST_QUIET_RANK}`;

export interface StopTotals {
  counts: Record<StoppedState, number>;
  unowned: number;
  oldestSince: Date | null;
}

export async function stopTotals(): Promise<StopTotals> {
  const rows = await query<{ state: string; stops: bigint; owned: bigint; since: Date | bigint }>(
    `SELECT "state", COUNT(*) AS "stops", COUNT("owner") AS "owned", MIN("since") AS "since"
     FROM "Period" WHERE ${OPEN} GROUP BY "state"`,
  );
  const counts = STOPPED_STATES.map((state) => [state, Number(rows.find((row) => row.state === state)?.stops ?? 0)]);
  return {
    counts: Object.fromEntries(counts) as StopTotals["counts"],
    unowned: rows.reduce((sum, { stops, owned }) => sum + Number(stops) - Number(owned), 0),
    oldestSince: rows.length > 0 ? new Date(Math.min(...rows.map(({ since }) => Number(since)))) : null,
  };
}

/** Each stopped job with its worst stop, in Triage's order. */
export async function stoppedJobs(): Promise<WallStop[]> {
  // The sum keeps SQLite from grouping by the index of each job's history, which would walk every period there is.
  const rows = await query<Omit<WallStop, "since" | "stops"> & { since: Date | bigint; stops: bigint }>(
    `SELECT j."name" AS "job", p."name" AS "period", p."state", p."since", p."owner", p."stops" FROM (
       SELECT "id", "jobId", "name", "state", "since", "owner", "rank",
         ROW_NUMBER() OVER (PARTITION BY "jobId" + 0 ORDER BY "rank", "since", "id") AS "place",
         COUNT(*) OVER (PARTITION BY "jobId" + 0) AS "stops"
       FROM "Period" WHERE ${OPEN}
     ) AS p JOIN "Job" j ON j."id" = p."jobId" WHERE p."place" = 1 ORDER BY p."rank", p."since", p."id"`,
  );
  return rows.map((row) => ({ ...row, since: new Date(Number(row.since)).toISOString(), stops: Number(row.stops) }));
}
