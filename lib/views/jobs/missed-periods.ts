import { groupBy } from "@/lib/base/collections";
import { WAITING_RANK } from "@/lib/core/periods/cache-columns";
import { placesFor, query } from "@/lib/platform/database/sql";
import type { MissedPeriods } from "@/lib/protocol/chains";
import { MOST_STEPS } from "@/lib/rules/plans/types";

/** By job ID, without those that a plan has. Of more than one plan can take, it gives the oldest thousand. */
export async function missedPeriods(jobIds: number[]): Promise<Map<number, MissedPeriods>> {
  const rows = await query<{ jobId: number | bigint; name: string }>(
    // The sum keeps SQLite from walking each job's whole history.
    `SELECT "jobId", "name" FROM "Period" p WHERE "rank" < ${WAITING_RANK} AND "reason" = 'no_start'
     AND "jobId" + 0 IN (${placesFor(jobIds)}) AND NOT EXISTS (
       SELECT 1 FROM "PlanStep" s JOIN "Plan" ON "Plan"."id" = s."planId"
       WHERE s."periodId" = p."id" AND "Plan"."status" = 'stopped' AND s."status" <> 'skipped'
     ) ORDER BY "sortAt"`,
    ...jobIds,
  );
  return new Map(
    [...groupBy(rows, ({ jobId }) => Number(jobId))].map(([jobId, all]) => {
      const names = (all.length > MOST_STEPS ? all.slice(0, MOST_STEPS / 2) : all).map(({ name }) => name);
      return [jobId, { from: names[0] ?? "", to: names.at(-1) ?? "", count: names.length }];
    }),
  );
}
