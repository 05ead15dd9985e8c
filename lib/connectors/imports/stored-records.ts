import { chunks, groupBy } from "@/lib/base/collections";
import { recordHash } from "@/lib/core/periods/record-hash";
import { cleanReport } from "@/lib/core/records/clean-record";
import { ORIGIN, type TracedRecord } from "@/lib/core/records/origin";
import { recordsByPeriod, runsOfRecords } from "@/lib/core/records/read-records";
import { read } from "@/lib/platform/database/database";
import { placesFor, query } from "@/lib/platform/database/sql";
import type { Report } from "@/lib/rules/decision/report";

export interface StoredRecord {
  id: string;
  periodId: string;
  runId: string;
  importId: string | null;
  sequence: number;
  hash: string;
  voidReason: string | null;
  /** Only of a record that a file brought, and that is not void: no other can be corrected. */
  report: string | null;
}

const CORRECTABLE = `c."importId" IS NOT NULL AND c."voidedAt" IS NULL`;
const SELECT = `SELECT c."id", r."periodId", r."runId", c."importId", c."sequence", c."hash", c."voidReason", c."report"
  FROM "Run" r JOIN "Record" c ON c."runRowId" = r."id"`;
const VALUES_AT_ONCE = 400;

export async function recordsInPeriods(ids: string[]): Promise<StoredRecord[]> {
  return [...(await recordsByPeriod(ids)).values()]
    .flat()
    .map((record) => ({ ...record, report: record.importId && !record.voidedAt ? record.report : null }))
    .sort((a, b) => a.sequence - b.sequence);
}

export interface StrayRecord extends StoredRecord {
  job: string;
}

export async function anyCorrectable(): Promise<boolean> {
  const where = { importId: { not: null }, voidedAt: null };
  return (await read().record.findFirst({ where, select: { id: true } })) !== null;
}

/** Imported records with these contents under these run IDs, in whatever job and period. */
export async function recordsLike(rows: { runId: string; hash: string }[]): Promise<StrayRecord[]> {
  const found = new Map<string, StrayRecord>();
  for (const some of chunks(rows, VALUES_AT_ONCE)) {
    const where = `${CORRECTABLE} AND c."hash" IN (${placesFor(some)}) AND r."runId" IN (${placesFor(some)})`;
    const sql = `SELECT s.*, j."name" AS "job" FROM (${SELECT} WHERE ${where}) s
      JOIN "Period" p ON p."id" = s."periodId" JOIN "Job" j ON j."id" = p."jobId"`;
    const values = [...some.map(({ hash }) => hash), ...some.map(({ runId }) => runId)];
    for (const record of await query<StrayRecord>(sql, ...values)) found.set(record.id, record);
  }
  return [...found.values()];
}

/** Leaves out the rows of an export that are here already, even if they were since blanked, voided or moved. */
export async function withoutKnownExports(records: TracedRecord[]): Promise<TracedRecord[]> {
  const ids = records.flatMap((record) => record[ORIGIN]?.exported?.id ?? []);
  if (ids.length === 0) return records;
  const known = await runsOfRecords(ids);
  return records.filter((record) => !known.has(record[ORIGIN]?.exported?.id ?? ""));
}

export interface FileRow {
  record: TracedRecord;
  runId: string;
  report: Report;
  hash: string;
  /** The same content in the same run, stored already: the latest that is not void, if any is not. */
  twin: StoredRecord | undefined;
  isNew: boolean;
}

export const contentKey = ({ runId, hash }: { runId: string; hash: string }): string => `${hash} ${runId}`;

/** Sets a period's rows beside its stored records, and tells the new ones as `addToRun` will. */
export function fileRows(records: TracedRecord[], stored: StoredRecord[], standsAlone: boolean): FileRow[] {
  // In a first import, most rows have nothing to be compared with, and so need no cleaning or hashing.
  const [only] = records;
  if (only && records.length === 1 && standsAlone)
    return [{ record: only, runId: only.runId, report: only, hash: "", twin: undefined, isNew: true }];
  const twins = groupBy(stored, contentKey);
  const seen = new Set(twins.keys());
  return records.map((record) => {
    const report = cleanReport(record);
    const row = { record, runId: record.runId, report, hash: recordHash(JSON.stringify(report)) };
    const isNew = !seen.has(contentKey(row)) || (!report.lastSeenAt && !!record[ORIGIN]?.exported);
    seen.add(contentKey(row));
    const alike = twins.get(contentKey(row));
    return { ...row, twin: alike?.findLast(({ voidReason }) => !voidReason) ?? alike?.at(-1), isNew };
  });
}
