// Runs and records in the form in which 0.1.0 stored them, from its tables and from today's.
import { createHash } from "node:crypto";
import { loadRuns } from "@/lib/core/periods/stored-runs";
import { recordsByPeriod } from "@/lib/core/records/read-records";
import { withConnection, type Place } from "@/lib/platform/database/connection";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { IDS_AT_ONCE, query } from "@/lib/platform/database/sql";
import { nameRow } from "@/lib/platform/database/tables";

const OLD_COLUMNS = {
  Run: ["id", "periodId", "runId", "lookup", "inferred", "recordCount", "fold"],
  Record: [
    ...["id", "runRowId", "sequence", "hash", "receivedAt", "senderId", "report"],
    ...["voidedAt", "voidedBy", "voidReason", "importId"],
  ],
};
type OldTable = keyof typeof OLD_COLUMNS;

type Visit = (table: OldTable, values: unknown[]) => void;

const valuesOf = (table: OldTable, row: object) =>
  OLD_COLUMNS[table]
    .map((name) => (row as Record<string, unknown>)[name])
    .map((value) => (value instanceof Date ? value.getTime() : value));

/** Reads them as the product does. */
export async function visitRuns(
  place: Place,
  visit: Visit,
  isWanted: (periodId: string) => boolean = () => true,
): Promise<void> {
  await openDatabase(place);
  try {
    for (let after = ""; ;) {
      const sql = `SELECT "id" FROM "Period" WHERE "id" > ? ORDER BY "id" LIMIT ${IDS_AT_ONCE}`;
      const ids = (await query<{ id: string }>(sql, after)).map(({ id }) => id);
      if (ids.length === 0) return;
      const wanted = ids.filter(isWanted);
      for (const run of await loadRuns("periodId", wanted))
        visit("Run", valuesOf("Run", { ...run, lookup: `${run.jobId}/${run.runId}`, fold: JSON.stringify(run.fold) }));
      for (const record of [...(await recordsByPeriod(wanted)).values()].flat())
        visit("Record", valuesOf("Record", record));
      after = ids.at(-1)!;
    }
  } finally {
    await closeDatabase();
  }
}

/** For a database that has not been migrated. */
export function visitOldRuns(place: Place, visit: Visit): Promise<void> {
  return withConnection(place, "snapshot", async ({ tables }) => {
    for (const table of (await tables.list()).filter(({ name }) => name in OLD_COLUMNS))
      for await (const page of tables.pages(table))
        for (const row of page) visit(table.name as OldTable, valuesOf(table.name as OldTable, nameRow(table, row)));
  });
}

/** Of every value of every run and record, in whichever order they are read. */
export async function digestOf(place: Place, visitAll: typeof visitRuns) {
  const found = { Run: 0, Record: 0, digest: 0n };
  await visitAll(place, (table, values) => {
    found[table] += 1;
    found.digest = BigInt.asUintN(
      64,
      found.digest + createHash("sha1").update(JSON.stringify(values)).digest().readBigUInt64BE(),
    );
  });
  return found;
}
