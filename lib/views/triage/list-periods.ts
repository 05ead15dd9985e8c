import { z } from "zod";
import { jobName, label } from "@/lib/base/fields";
import { currentKeys } from "@/lib/core/jobs/load-jobs";
import { FIRST_QUIET_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import { periodRows } from "@/lib/core/periods/period-row";
import { readTagScope, tagFilter } from "@/lib/core/periods/tag-scope";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import type { Actor } from "@/lib/protocol/access";
import type { Page, PeriodRow, TagView } from "@/lib/protocol/periods";
import { STATES, isStopped } from "@/lib/rules/decision/types";

export const periodsQuery = paging.extend({
  state: z.enum(STATES).optional(),
  job: jobName.optional(),
  tag: tagFilter,
});

const position = z.tuple([z.int32(), z.int().min(0).max(Date.UTC(9999, 0)), label(300)]);

function after([rank, time, id]: z.infer<typeof position>): Prisma.PeriodWhereInput {
  const since = new Date(time);
  return { rank: { gte: rank }, OR: [{ rank: { gt: rank } }, { since: { gt: since } }, { since, id: { gt: id } }] };
}

/** Worst first. An archived job's periods are listed only where the job is named. */
export async function listPeriods(
  actor: Actor,
  query: z.infer<typeof periodsQuery>,
): Promise<Page<PeriodRow> & { tag?: TagView }> {
  requireRole(actor, "viewer");
  const { state, job, limit } = query;
  const cursor = readCursor(position, query.cursor);
  const filters: Prisma.PeriodWhereInput[] = [];
  // The rank says the same as the state, and has the index.
  if (state) filters.push({ state, rank: isStopped(state) ? { lt: FIRST_QUIET_RANK } : quietRank(state) });
  if (job) filters.push({ job: { key: { in: [...(await currentKeys([job])).values()] } } });
  else {
    const archived = await read().job.findMany({ where: { archivedAt: { not: null } }, select: { id: true } });
    filters.push({ jobId: { notIn: archived.map(({ id }) => id) } });
  }
  const scope = await readTagScope(query.tag, new Date());
  if (scope)
    filters.push({ OR: [{ jobId: { in: [...scope.jobs.keys()] } }, { id: { in: [...scope.blocking.keys()] } }] });
  if (cursor) filters.push(after(cursor));

  const orderBy = [{ rank: "asc" }, { since: "asc" }, { id: "asc" }] as const;
  const rows = await read().period.findMany({ where: { AND: filters }, orderBy: [...orderBy], take: limit + 1 });
  const { items, nextCursor } = pageOf(rows, limit, ({ rank, since, id }) => [rank, since.getTime(), id]);
  return { items: await periodRows(items), nextCursor, ...(scope && { tag: scope.tag }) };
}
