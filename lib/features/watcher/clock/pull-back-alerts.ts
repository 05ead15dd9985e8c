import type { Job } from "@/lib/core/jobs/job";
import { advanceAlerts } from "@/lib/features/alerts/advance-alerts";
import type { Touched } from "@/lib/features/alerts/follow-periods";
import type { Tx } from "@/lib/platform/database/driver";
import { horizon } from "@/lib/platform/database/future";
import { saveRows } from "@/lib/platform/database/sql";

/** `relieved` are the jobs that had stops which never were. Their alerts start afresh, so that a real stop is news. */
export async function pullBackAlerts(tx: Tx, jobs: Job[], relieved: Set<number>, now: Date): Promise<void> {
  const alerts = await tx.alert.findMany({ where: { jobId: { in: jobs.map(({ id }) => id) }, closedAt: null } });
  const isAhead = (time: Date | null): boolean => time !== null && time > horizon(now);
  for (const alert of alerts) {
    for (const column of ["openedAt", "raisedAt", "callingAt", "calmAt"] as const)
      if (isAhead(alert[column])) alert[column] = now;
    // What was sent too soon is owed again at its own time.
    for (const column of ["remindedAt", "escalatedAt"] as const) if (isAhead(alert[column])) alert[column] = null;
    if (relieved.has(alert.jobId)) alert.calmAt = null;
  }
  await saveRows(tx, "Alert", alerts);
  const touched: Touched = new Map(jobs.map((job) => [job.id, { job, happened: { attended: relieved.has(job.id) } }]));
  await advanceAlerts(tx, touched, now);
}
