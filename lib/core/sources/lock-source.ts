import { Problem } from "@/lib/base/errors";
import type { Job } from "@/lib/core/jobs/job";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { driver } from "@/lib/platform/database/database";
import type { Prisma, Source, Tx } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";

/** Always before its jobs' locks. */
export async function lockSource(tx: Tx, id: string): Promise<Source> {
  await driver().lockName(tx, `source/${id}`);
  const source = await tx.source.findFirst({ where: { id, removedAt: null } });
  if (!source) throw new Problem("not_found", sourceError("noSource", { id }));
  return source;
}

/** All of its jobs, or those that also meet `where`. */
export async function lockJobsOf(tx: Tx, { id }: Source, where: Prisma.JobWhereInput = {}): Promise<Job[]> {
  const rows = await tx.job.findMany({ where: { sourceId: id, ...where }, select: { name: true } });
  return [
    ...(
      await lockJobs(
        tx,
        rows.map(({ name }) => name),
      )
    ).values(),
  ];
}

/** Locks all of its jobs without reading them, which for a thousand is much the quicker. */
export async function holdJobsOf(tx: Tx, { id }: Source): Promise<void> {
  const rows = await query<{ key: string }>(`SELECT "key" FROM "Job" WHERE "sourceId" = ?`, id);
  await driver().lockJobs(
    tx,
    rows.map(({ key }) => key),
  );
}
