import type { Job } from "@/lib/core/jobs/job";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { isSuccess } from "@/lib/core/periods/cover-stops";
import { waitsForMoreStops } from "@/lib/core/periods/period";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
import { isCron } from "@/lib/rules/schedule/types";

/** With an interval, a gap is one period however long it is. It counts once for each start that it has missed. */
function stopsIn({ definition }: Job, row: PeriodRecord, until: Date, now: Date): number {
  if (row.spanCount) return row.spanCount;
  const { schedule, graceSeconds } = definition;
  if (!schedule || isCron(schedule) || row.reason !== "no_start" || !row.dueAt) return 1;
  const end = Math.min(until.getTime(), now.getTime() - graceSeconds * 1000);
  return Math.max(1, Math.ceil((end - row.dueAt.getTime()) / (schedule.everySeconds * 1000)));
}

/** The stops that waited, once there are enough of them since the job's last success. */
export async function stopsToAlert(job: Job, now: Date): Promise<PeriodRecord[]> {
  const { alertAfter } = job.definition;
  // One more, because a stop may have the same time as the success.
  const rows = await query<PeriodRecord>(
    `SELECT * FROM "Period" WHERE "jobId" = ?
       AND ("rank" < ${FIRST_QUIET_RANK} OR "reason" = 'skipped' OR ("state" = 'ok' AND NOT "idle"))
     ORDER BY "sortAt" DESC LIMIT ?`,
    job.id,
    alertAfter + 1,
  );
  const from = rows.find(isSuccess)?.sortAt ?? -Infinity;
  const latest = rows.filter((row) => !isSuccess(row) && +row.sortAt >= +from).slice(0, alertAfter);
  const count = latest.reduce((sum, row, at) => sum + stopsIn(job, row, latest[at - 1]?.sortAt ?? now, now), 0);
  return count < alertAfter ? [] : latest.filter((row) => waitsForMoreStops({ job, row }));
}
