import { chunks } from "@/lib/base/collections";
import { ORIGIN, type TracedRecord } from "@/lib/core/records/origin";
import { read } from "@/lib/platform/database/database";
import { placesFor, query } from "@/lib/platform/database/sql";

export interface StoredRecord {
  id: string;
  periodId: string;
  runId: string;
  importId: string | null;
  sequence: number | bigint;
  hash: string;
  voidReason: string | null;
  /** Only of a record that a file brought, and that is not void: no other can be corrected. */
  report: string | null;
}

const CORRECTABLE = `c."importId" IS NOT NULL AND c."voidedAt" IS NULL`;
const SELECT = `SELECT c."id", r."periodId", r."runId", c."importId", c."sequence", c."hash", c."voidReason",
  CASE WHEN ${CORRECTABLE} THEN c."report" END AS "report"
  FROM "Run" r JOIN "Record" c ON c."runRowId" = r."id"`;
const VALUES_AT_ONCE = 400;

export async function recordsInPeriods(ids: string[]): Promise<StoredRecord[]> {
  return ids.length === 0
    ? []
    : query(`${SELECT} WHERE r."periodId" IN (${placesFor(ids)}) ORDER BY c."sequence"`, ...ids);
}

export interface StrayRecord extends StoredRecord {
  job: string;
}

export async function anyCorrectable(): Promise<boolean> {
  return (await query(`SELECT c."hash" FROM "Record" c WHERE ${CORRECTABLE} LIMIT 1`)).length > 0;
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
  const known = new Set(
    (await read().record.findMany({ where: { id: { in: ids } }, select: { id: true } })).map(({ id }) => id),
  );
  return records.filter((record) => !known.has(record[ORIGIN]?.exported?.id ?? ""));
}
