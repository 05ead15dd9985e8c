import { z } from "zod";
import { chunks } from "@/lib/base/collections";
import { SYSTEM, requireRole, type Actor } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import { IDS_AT_ONCE } from "@/lib/platform/database/sql";
import type { AuditAction, AuditEntryView } from "@/lib/protocol/audit";
import type { Page } from "@/lib/protocol/periods";
import { auditFilter, searchAudit } from "./search-audit";

export const auditQuery = paging.extend(auditFilter.shape);

/** Newest first. */
export async function auditEntries(where: Prisma.AuditEntryWhereInput, take: number): Promise<AuditEntryView[]> {
  const rows = await read().auditEntry.findMany({ where, orderBy: { id: "desc" }, take });
  return rows.map((row) => ({
    id: row.id,
    at: row.at.toISOString(),
    action: row.action as AuditAction,
    actor: { kind: row.actorKind, id: row.actorId, name: row.actorName, tokenId: row.tokenId },
    job: row.job,
    period: row.period,
    detail: JSON.parse(row.detail) as Record<string, unknown>,
  }));
}

export async function entriesById(ids: number[]): Promise<AuditEntryView[]> {
  const entries: AuditEntryView[] = [];
  for (const some of chunks(ids, IDS_AT_ONCE)) entries.push(...(await auditEntries({ id: { in: some } }, some.length)));
  return entries;
}

export async function listAudit(actor: Actor, query: z.infer<typeof auditQuery>): Promise<Page<AuditEntryView>> {
  requireRole(actor, "lead");
  const ids = await (await searchAudit(query))(query.limit + 1, readCursor(z.int32(), query.cursor));
  return pageOf(await entriesById(ids), query.limit, (entry) => entry.id);
}

/** Whom the log can be narrowed to. People who were removed are still in it. */
export async function listAuditActors(actor: Actor): Promise<{ id: string; name: string }[]> {
  requireRole(actor, "lead");
  const people = await read().user.findMany({ select: { id: true, name: true }, orderBy: { name: "asc" } });
  return [...people, { id: SYSTEM.id, name: SYSTEM.name }];
}
