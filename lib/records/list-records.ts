import type { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { chunks } from "@/lib/collections";
import { read } from "@/lib/db/database";
import type { Record as RecordRow } from "@/lib/db/driver";
import { IDS_AT_ONCE } from "@/lib/db/sql";
import type { Report } from "@/lib/decision/report";
import { identifier, periodKey } from "@/lib/fields";
import { findJob } from "@/lib/jobs/find-job";
import { pageOf, paging, readCursor } from "@/lib/paging";
import { periodId } from "@/lib/periods/period";
import type { Page, RecordView } from "@/lib/periods/views";
import { forReader } from "./job-data";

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
