import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { findRows, placesFor, query } from "@/lib/platform/database/sql";

/** Each job's latest period, by job ID, with one index seek for each. */
export async function latestPeriods(jobIds: number[]): Promise<Map<number, PeriodRecord>> {
  if (jobIds.length === 0) return new Map();
  const latest = await query<{ id: string | null }>(
    `SELECT (SELECT p."id" FROM "Period" p WHERE p."jobId" = j."id" AND p."reason" <> 'no_runs' ORDER BY p."sortAt" DESC LIMIT 1) AS "id"
     FROM "Job" j WHERE j."id" IN (${placesFor(jobIds)})`,
    ...jobIds,
  );
  const rows = await findRows(
    "Period",
    "id",
    latest.flatMap(({ id }) => id ?? []),
  );
  return new Map(rows.map((row) => [row.jobId, row]));
}
