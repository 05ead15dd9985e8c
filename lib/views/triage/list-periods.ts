import { z } from "zod";
import { jobKey, jobName, label } from "@/lib/base/fields";
import { FIRST_QUIET_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import { periodRows } from "@/lib/core/periods/period-row";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import type { Actor } from "@/lib/protocol/access";
import type { Page, PeriodRow } from "@/lib/protocol/periods";
import { STATES, isStopped } from "@/lib/rules/decision/types";

export const periodsQuery = paging.extend({ state: z.enum(STATES).optional(), job: jobName.optional() });

const position = z.tuple([z.int32(), z.int().min(0).max(Date.UTC(9999, 0)), label(300)]);

function after([rank, time, id]: z.infer<typeof position>): Prisma.PeriodWhereInput {
  const since = new Date(time);
  return { rank: { gte: rank }, OR: [{ rank: { gt: rank } }, { since: { gt: since } }, { since, id: { gt: id } }] };
}

/** Worst first. */
export async function listPeriods(actor: Actor, query: z.infer<typeof periodsQuery>): Promise<Page<PeriodRow>> {
  requireRole(actor, "viewer");
  const { state, job, limit } = query;
  const cursor = readCursor(position, query.cursor);
  const filters: Prisma.PeriodWhereInput[] = [];
  // The rank says the same as the state, and has the index.
  if (state) filters.push({ state, rank: isStopped(state) ? { lt: FIRST_QUIET_RANK } : quietRank(state) });
  if (job) filters.push({ job: { key: jobKey(job) } });
  if (cursor) filters.push(after(cursor));

  const orderBy = [{ rank: "asc" }, { since: "asc" }, { id: "asc" }] as const;
  const rows = await read().period.findMany({ where: { AND: filters }, orderBy: [...orderBy], take: limit + 1 });
  const { items, nextCursor } = pageOf(rows, limit, ({ rank, since, id }) => [rank, since.getTime(), id]);
  return { items: await periodRows(items), nextCursor };
}
