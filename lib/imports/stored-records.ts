import { chunks } from "@/lib/collections";
import { read } from "@/lib/db/database";
import { placesFor, query } from "@/lib/db/sql";
import { ORIGIN, type TracedRecord } from "@/lib/records/origin";

export interface StoredRecord {
  id: string;
  periodId: string;
  runId: string;
  lookup: string;
  sequence: number | bigint;
  hash: string;
  voidReason: string | null;
  /** Only of a record that a file brought, and that is not void: no other can be corrected. */
  report: string | null;
}

const SELECT = `SELECT c."id", r."periodId", r."runId", r."lookup", c."sequence", c."hash", c."voidReason",
  CASE WHEN c."importId" IS NOT NULL AND c."voidedAt" IS NULL THEN c."report" END AS "report"
  FROM "Run" r JOIN "Record" c ON c."runRowId" = r."id"`;
const VALUES_AT_ONCE = 400;

export async function recordsInPeriods(ids: string[]): Promise<StoredRecord[]> {
  return ids.length === 0 ? [] : query(`${SELECT} WHERE r."periodId" IN (${placesFor(ids)})`, ...ids);
}

/** Records with these contents under these run IDs, in whatever period. */
export async function recordsLike(rows: { lookup: string; hash: string }[]): Promise<StoredRecord[]> {
  const found: StoredRecord[] = [];
  for (const some of chunks(rows, VALUES_AT_ONCE)) {
    // With the bare column, the database would seek every hash in every run.
    const where = `r."lookup" IN (${placesFor(some)}) AND c."hash" || '' IN (${placesFor(some)})`;
    const values = [...some.map(({ lookup }) => lookup), ...some.map(({ hash }) => hash)];
    found.push(...(await query<StoredRecord>(`${SELECT} WHERE ${where}`, ...values)));
  }
  return found;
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
