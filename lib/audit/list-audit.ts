import { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { read } from "@/lib/db/database";
import type { Prisma } from "@/lib/db/driver";
import { jobName, periodName } from "@/lib/fields";
import { findJob } from "@/lib/jobs/find-job";
import { pageOf, paging, readCursor } from "@/lib/paging";
import type { Page } from "@/lib/periods/views";
import type { AuditAction, AuditEntryView } from "./views";

export const auditQuery = paging.extend({ job: jobName.optional(), period: periodName.optional() });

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

export async function listAudit(actor: Actor, query: z.infer<typeof auditQuery>): Promise<Page<AuditEntryView>> {
  requireRole(actor, "lead");
  const job = query.job && (await findJob(query.job)).name;
  const id = { lt: readCursor(z.int32(), query.cursor) };
  return pageOf(
    await auditEntries({ job, period: query.period, id }, query.limit + 1),
    query.limit,
    (entry) => entry.id,
  );
}
