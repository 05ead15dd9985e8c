import type { Job } from "@/lib/core/jobs/job";
import type { Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";

/** The latest period whose run has looked at the job's work and found it done. A start that a guard ended has not. */
export function lastSuccess(tx: Tx, job: Job): Promise<PeriodRecord | null> {
  return tx.period.findFirst({ where: { jobId: job.id, state: "ok", idle: false }, orderBy: { sortAt: "desc" } });
}
