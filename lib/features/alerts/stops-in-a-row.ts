import type { Job } from "@/lib/core/jobs/job";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { lastSuccess } from "@/lib/core/periods/load-periods";
import { waitsForMoreStops } from "@/lib/core/periods/period";
import type { Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";
import { isCron } from "@/lib/rules/schedule/types";

/** With an interval, a gap is one period however long it is. It counts once for each start that it has missed. */
function stopsIn({ definition }: Job, row: PeriodRecord, until: Date, now: Date): number {
  const { schedule, graceSeconds } = definition;
  if (!schedule || isCron(schedule) || row.reason !== "no_start" || !row.dueAt) return 1;
  const end = Math.min(until.getTime(), now.getTime() - graceSeconds * 1000);
  return Math.max(1, Math.ceil((end - row.dueAt.getTime()) / (schedule.everySeconds * 1000)));
}

/** The stops that waited, once there are enough of them since the job's last success. */
export async function stopsToAlert(tx: Tx, job: Job, now: Date): Promise<PeriodRecord[]> {
  const success = await lastSuccess(tx, job);
  const latest = await tx.period.findMany({
    where: {
      jobId: job.id,
      sortAt: { gte: success?.sortAt },
      OR: [{ rank: { lt: FIRST_QUIET_RANK } }, { reason: "skipped" }],
    },
    orderBy: { sortAt: "desc" },
    take: job.definition.alertAfter,
  });
  const count = latest.reduce((sum, row, at) => sum + stopsIn(job, row, latest[at - 1]?.sortAt ?? now, now), 0);
  return count < job.definition.alertAfter ? [] : latest.filter((row) => waitsForMoreStops({ job, row }));
}
