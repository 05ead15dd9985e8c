import { z } from "zod";
import { chunks, mustGet } from "@/lib/base/collections";
import { identifier, instant, periodKey } from "@/lib/base/fields";
import { forReader } from "@/lib/core/jobs/job-data";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { periodId } from "@/lib/core/periods/period";
import { loadRuns, rowsOfPacked } from "@/lib/core/periods/stored-runs";
import { requireReader } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Record as RecordRow } from "@/lib/platform/database/driver";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import { IDS_AT_ONCE } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { Page, RecordView } from "@/lib/protocol/periods";
import type { Report } from "@/lib/rules/decision/report";

export const recordsQuery = periodKey.extend(paging.shape);

const position = z.tuple([instant, identifier]);

const newestFirst = (a: Pick<RecordRow, "id" | "receivedAt">, b: typeof a): number =>
  b.receivedAt.getTime() - a.receivedAt.getTime() || Number(a.id < b.id) - Number(a.id > b.id);

/** Newest first. */
export async function recordsOf(
  period: string,
  take: number,
  before?: z.infer<typeof position>,
): Promise<RecordView[]> {
  const last = before && { receivedAt: new Date(before[0]), id: before[1] };
  const earlier = last && [
    { receivedAt: { lt: last.receivedAt } },
    { receivedAt: last.receivedAt, id: { lt: last.id } },
  ];
  const runs = new Map((await loadRuns("periodId", [period])).map((run) => [run.id, run]));
  const rows = [...runs.values()]
    .flatMap(({ id, records }) => rowsOfPacked(id, records ?? []))
    .filter((row) => !last || newestFirst(last, row) < 0);
  const inRows = [...runs.values()].filter(({ records }) => !records).map(({ id }) => id);
  for (const some of chunks(inRows, IDS_AT_ONCE)) {
    const where = { runRowId: { in: some }, OR: earlier };
    rows.push(...(await read().record.findMany({ where, orderBy: [{ receivedAt: "desc" }, { id: "desc" }], take })));
  }
  rows.sort(newestFirst);
  return rows.slice(0, take).map((row) => ({
    id: row.id,
    runId: mustGet(runs, row.runRowId).runId,
    receivedAt: row.receivedAt.toISOString(),
    report: JSON.parse(row.report) as Report,
    voided: row.voidedAt && { reason: row.voidReason ?? "", by: row.voidedBy ?? "", at: row.voidedAt.toISOString() },
  }));
}

export async function listRecords(actor: Actor, query: z.infer<typeof recordsQuery>): Promise<Page<RecordView>> {
  requireReader(actor, query.job);
  const period = periodId(await findJob(query.job), query.period);
  return pageOf(
    forReader(actor, await recordsOf(period, query.limit + 1, readCursor(position, query.cursor))),
    query.limit,
    (record) => [record.receivedAt, record.id],
  );
}
