import { z } from "zod";
import { mustGet } from "@/lib/base/collections";
import { jobKey, storable } from "@/lib/base/fields";
import { jobFromRow, jobView } from "@/lib/core/jobs/job";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { latestPeriods } from "@/lib/core/periods/load-periods";
import { periodRow } from "@/lib/core/periods/period-row";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import { pageOf, readCursor, type paging } from "@/lib/platform/database/paging";
import { containing, query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { JobListRow, JobView } from "@/lib/protocol/jobs";
import type { Page } from "@/lib/protocol/periods";

const PAGE_SIZE = 50;

/** For the API: oldest first. */
export async function listJobs(
  actor: Actor,
  { cursor, limit }: z.infer<typeof paging>,
  now: Date,
): Promise<Page<JobView>> {
  requireRole(actor, "viewer");
  const rows = await read().job.findMany({
    where: { id: { gt: readCursor(z.int32(), cursor) } },
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  const { items, nextCursor } = pageOf(rows, limit, (row) => row.id);
  return { items: items.map((row) => jobView(jobFromRow(row), actor, now)), nextCursor };
}

/** For the page: by name, each with its latest period. */
export async function listJobRows(
  actor: Actor,
  { search = "", page = 1 }: { search?: string; page?: number },
  now: Date,
): Promise<{ rows: JobListRow[]; total: number; pageSize: number }> {
  requireRole(actor, "viewer");
  const matching = await query<{ id: number | bigint }>(
    `SELECT "id" FROM "Job" WHERE lower("key") LIKE lower(?) ESCAPE '!' ORDER BY "key"`,
    containing(jobKey(storable(search))),
  );
  const start = (Math.max(1, Math.min(page, Math.ceil(matching.length / PAGE_SIZE))) - 1) * PAGE_SIZE;
  const ids = matching.slice(start, start + PAGE_SIZE).map(({ id }) => Number(id));
  const [jobs, latest] = [await jobsById(ids), await latestPeriods(ids)];
  const stops = await read().period.groupBy({
    by: ["jobId"],
    where: { jobId: { in: ids }, rank: { lt: FIRST_QUIET_RANK } },
    _count: true,
  });
  const rows = ids.map((id) => {
    const [job, row] = [mustGet(jobs, id), latest.get(id)];
    return {
      job: jobView(job, actor, now),
      latest: row ? periodRow(job, row) : null,
      openStops: stops.find(({ jobId }) => jobId === id)?._count ?? 0,
    };
  });
  return { rows, total: matching.length, pageSize: PAGE_SIZE };
}
