import { Problem } from "@/lib/base/errors";
import type { Job } from "@/lib/core/jobs/job";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { driver } from "@/lib/platform/database/database";
import type { Source, Tx } from "@/lib/platform/database/driver";

/** Always before its jobs' locks. */
export async function lockSource(tx: Tx, id: string): Promise<Source> {
  await driver().lockName(tx, `source/${id}`);
  const source = await tx.source.findFirst({ where: { id, removedAt: null } });
  if (!source) throw new Problem("not_found", sourceError("noSource", { id }));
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
