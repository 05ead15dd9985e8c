import { groupBy } from "@/lib/base/collections";
import { WAITING_RANK } from "@/lib/core/periods/cache-columns";
import { countPeriods, spanView, timesOf } from "@/lib/core/periods/spans";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { placesFor, query } from "@/lib/platform/database/sql";
import type { MissedPeriods } from "@/lib/protocol/chains";
import { MOST_STEPS } from "@/lib/rules/plans/types";

type Missed = Pick<PeriodRecord, "jobId" | "name" | "sortAt" | "span" | "spanCount">;

function describe(rows: Missed[]): MissedPeriods {
  const all = countPeriods(rows);
  const count = all > MOST_STEPS ? MOST_STEPS / 2 : all;
  const from = rows[0] ? (spanView(rows[0])?.from ?? rows[0].name) : "";
  let left = count;
  for (const row of rows) {
    if (left <= (row.spanCount ?? 1))
      return { from, to: left === row.spanCount ? row.name : (timesOf(row)[left - 1]?.name ?? ""), count };
    left -= row.spanCount ?? 1;
  }
  return { from, to: from, count };
}

/** By job ID, without those that a plan has. Of more than one plan can take, it gives the oldest thousand. */
export async function missedPeriods(jobIds: number[]): Promise<Map<number, MissedPeriods>> {
  const rows = await query<Missed>(
    `SELECT "jobId", "name", "sortAt", "span", "spanCount" FROM "Period" p
     WHERE "jobId" IN (${placesFor(jobIds)}) AND "state" = 'not_started' AND "rank" < ${WAITING_RANK} AND "reason" = 'no_start'
     AND NOT EXISTS (
       SELECT 1 FROM "PlanStep" s JOIN "Plan" ON "Plan"."id" = s."planId"
       WHERE s."periodId" = p."id" AND "Plan"."status" = 'stopped' AND s."status" <> 'skipped'
     )`,
    ...jobIds,
  );
  // Asked for this order, the database would walk each job's whole history.
  rows.sort((a, b) => a.sortAt.getTime() - b.sortAt.getTime());
  return new Map([...groupBy(rows, ({ jobId }) => jobId)].map(([jobId, own]) => [jobId, describe(own)]));
}
