import type { Job } from "@/lib/core/jobs/job";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { withFacts } from "@/lib/core/periods/load-periods";
import { settle } from "@/lib/core/periods/settle";
import { returnHandoffs } from "@/lib/features/handoffs/end-handoff";
import { CAN_ACT } from "@/lib/features/handoffs/people";
import { SYSTEM } from "@/lib/platform/access/actor";
import { read, write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
import { advanceAlerts } from "./advance-alerts";
import { STOPPED, release } from "./take-stop";

async function lockJobsOf(tx: Tx, rows: { jobId: number }[]): Promise<Job[]> {
  const named = await tx.job.findMany({ where: { id: { in: rows.map((row) => row.jobId) } }, select: { name: true } });
  const jobs = await lockJobs(
    tx,
    named.map((job) => job.name),
  );
  return [...jobs.values()];
}

/** Moves on the alerts whose next look is due, at most `take` of them, and gives their number. */
export async function watchAlerts(now: Date, take: number): Promise<number> {
  // The alert of a job that is being caught up waits: with its missed starts still unseen, it could close as calm.
  const due = await query<{ jobId: number }>(
    `SELECT "jobId" FROM "Alert" a WHERE "nextLookAt" <= ?
       AND NOT EXISTS (SELECT 1 FROM "Job" j WHERE j."id" = a."jobId" AND j."nextLookAt" <= ?)
     ORDER BY "nextLookAt" LIMIT ?`,
    now,
    now,
    take,
  );
  if (due.length === 0) return 0;
  await write(async (tx) => {
    const jobs = await lockJobsOf(tx, due);
    await advanceAlerts(tx, new Map(jobs.map((job) => [job.id, { job, happened: {} }])), now);
  });
  return due.length;
}

/** Gives back the hand-offs and stops of people who can no longer act. A pass also catches one made during the removal. */
export async function releaseFromLostOwners(now: Date, take: number): Promise<number> {
  const gone = await read().user.findMany({
    where: { NOT: CAN_ACT },
    select: { id: true },
  });
  if (gone.length === 0) return 0;
  const ids = gone.map(({ id }) => id);
  const returned = await returnHandoffs(ids, now, take);
  if (returned > 0) return returned;
  const orphaned = { ownerId: { in: ids }, ...STOPPED };
  const found = await read().period.findMany({ where: orphaned, select: { id: true, jobId: true }, take });
  if (found.length === 0) return 0;
  await write(async (tx) => {
    const jobs = await lockJobsOf(tx, found);
    const rows = await tx.period.findMany({ where: { ...orphaned, id: { in: found.map(({ id }) => id) } } });
    const periods = await withFacts(jobs, rows);
    for (const period of periods) release(period, SYSTEM, now);
    await settle(tx, periods, now);
  });
  return found.length;
}
