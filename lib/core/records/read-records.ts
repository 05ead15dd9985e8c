import { groupBy } from "@/lib/base/collections";
import { loadRuns, rowsOfPacked, runRowIdOf, type PackedRecord } from "@/lib/core/periods/stored-runs";
import { read } from "@/lib/platform/database/database";
import type { Record as RecordRow } from "@/lib/platform/database/driver";
import { unpack } from "@/lib/platform/database/packing";
import { placesFor, query } from "@/lib/platform/database/sql";

export interface FiledRecord extends RecordRow {
  periodId: string;
  runId: string;
}

/** By period, its records, run by run and oldest first. In one statement, so that no period is caught between two. */
export async function recordsByPeriod(periodIds: string[]): Promise<Map<string, FiledRecord[]>> {
  if (periodIds.length === 0) return new Map();
  const rows = await query<FiledRecord & { run: string; packed: Uint8Array | null }>(
    `SELECT r."id" AS "run", r."periodId", r."runId", CASE WHEN r."packedAt" IS NOT NULL THEN r."packed" END AS "packed", c.*
     FROM "Run" r LEFT JOIN "Record" c ON c."runRowId" = r."id"
     WHERE r."periodId" IN (${placesFor(periodIds)}) AND (r."packedAt" IS NOT NULL OR c."id" IS NOT NULL)
     ORDER BY r."id", c."sequence"`,
    ...periodIds,
  );
  const records = rows.flatMap(({ run, packed, periodId, runId, ...own }) =>
    (packed ? rowsOfPacked(run, JSON.parse(unpack(packed)) as PackedRecord[]) : [own]).map((record) => ({
      ...record,
      periodId,
      runId,
    })),
  );
  return groupBy(records, ({ periodId }) => periodId);
}

/** For each of these record IDs that is stored, the row ID of its run. */
export async function runsOfRecords(ids: string[]): Promise<Map<string, string>> {
  // The packed ones first: a record can move from there to a row meanwhile, but never back.
  const runs = await loadRuns("id", ids.map(runRowIdOf));
  const rows = await read().record.findMany({ where: { id: { in: ids } }, select: { id: true, runRowId: true } });
  const wanted = new Set(ids);
  const packed = runs.flatMap(({ id, records }) => rowsOfPacked(id, records ?? [])).filter(({ id }) => wanted.has(id));
  return new Map([...packed, ...rows].map(({ id, runRowId }) => [id, runRowId]));
}
