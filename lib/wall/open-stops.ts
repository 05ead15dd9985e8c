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
  // The sum keeps SQLite from starting at the jobs, which would walk every period there is.
  const rows = await query<Omit<WallStop, "since" | "stops"> & { since: Date }>(
    `SELECT j."name" AS "job", p."name" AS "period", p."state", p."since", p."owner"
     FROM "Period" p JOIN "Job" j ON j."id" = p."jobId" + 0 WHERE p.${OPEN} ORDER BY p."rank", p."since", p."id"`,
  );
  // Here and not in SQL, where a window takes twice as long.
  const worst = new Map<string, WallStop>();
  for (const { job, period, state, since, owner } of rows) {
    const known = worst.get(job);
    if (known) known.stops += 1;
    else worst.set(job, { job, period, state, since: since.toISOString(), owner, stops: 1 });
  }
  return [...worst.values()];
}
