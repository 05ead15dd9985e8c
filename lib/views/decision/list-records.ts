import type { z } from "zod";
import { chunks } from "@/lib/base/collections";
import { identifier, periodKey } from "@/lib/base/fields";
import { forReader } from "@/lib/core/jobs/job-data";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { periodId } from "@/lib/core/periods/period";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Record as RecordRow } from "@/lib/platform/database/driver";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import { IDS_AT_ONCE } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { Page, RecordView } from "@/lib/protocol/periods";
import type { Report } from "@/lib/rules/decision/report";

export const recordsQuery = periodKey.extend(paging.shape);

/** Newest first. */
export async function recordsOf(period: string, take: number, before?: string): Promise<RecordView[]> {
  const runs = await read().run.findMany({ where: { periodId: period }, select: { id: true, runId: true } });
  const rows: RecordRow[] = [];
  for (const some of chunks(runs, IDS_AT_ONCE)) {
    const where = { runRowId: { in: some.map((run) => run.id) }, id: { lt: before } };
    rows.push(...(await read().record.findMany({ where, orderBy: { id: "desc" }, take })));
  }
  rows.sort((a, b) => (a.id < b.id ? 1 : -1));
  return rows.slice(0, take).map((row) => ({
    id: row.id,
    runId: runs.find((run) => run.id === row.runRowId)?.runId ?? "",
    receivedAt: row.receivedAt.toISOString(),
    report: JSON.parse(row.report) as Report,
    voided: row.voidedAt && { reason: row.voidReason ?? "", by: row.voidedBy ?? "", at: row.voidedAt.toISOString() },
  }));
}

export async function listRecords(actor: Actor, query: z.infer<typeof recordsQuery>): Promise<Page<RecordView>> {
  requireRole(actor, "viewer");
  const period = periodId(await findJob(query.job), query.period);
  return pageOf(
    forReader(actor, await recordsOf(period, query.limit + 1, readCursor(identifier, query.cursor))),
    query.limit,
    (record) => record.id,
  );
}
