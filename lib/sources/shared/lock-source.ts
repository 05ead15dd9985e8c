import { driver } from "@/lib/db/database";
import type { Source, Tx } from "@/lib/db/driver";
import { Problem } from "@/lib/errors";
import type { Job } from "@/lib/jobs/job";
import { lockJobs } from "@/lib/jobs/lock-jobs";

/** Always before its jobs' locks. */
export async function lockSource(tx: Tx, id: string): Promise<Source> {
  await driver().lockName(tx, `source/${id}`);
  const source = await tx.source.findFirst({ where: { id, removedAt: null } });
  if (!source) throw new Problem("not_found", `There is no source "${id}".`);
  return source;
}

export async function lockJobsOf(tx: Tx, { id }: Source): Promise<Job[]> {
  const rows = await tx.job.findMany({ where: { sourceId: id }, select: { name: true } });
  return [
    ...(
      await lockJobs(
        tx,
        rows.map(({ name }) => name),
      )
    ).values(),
  ];
}
