import { existsSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { type Admin, defineDailyJobs, reportAll, reportLastNight, startServer, withServer } from "./install";
import type { Settings } from "./settings";

export const RUNS_EACH = 100;
export const largeSize = ({ short }: Settings): number => (short ? 1000 : 10_000);

const EARLIER = "earlier";
const named = (column: string): string => `"${column}" || '-' || printf('%03d', "copy")`;
const moved = (column: string): string => `"${column}" - "copy" * 86400000`;

/** For each table, the columns that a copy changes. */
type Copies = Record<string, Record<string, (column: string) => string>>;

const jobNamed = (): string => `'bench job ' || "copy"`;
const MORE_JOBS: Copies = { Job: { id: () => "NULL", key: jobNamed, name: jobNamed } };
const EARLIER_DAYS: Copies = {
  Period: { id: named, name: named, since: moved, sortAt: moved, activeAt: moved },
  Run: { id: named, periodId: named, runId: named, lookup: named },
  Record: { id: named, runRowId: named, receivedAt: moved },
};

/** Copies each row of these tables, while no server runs. */
function copyRows(dataDir: string, copies: Copies, times: number): void {
  const database = new Sqlite(join(dataDir, "resumegate.db"));
  for (const pragma of ["journal_mode = DELETE", "synchronous = OFF", "foreign_keys = OFF", "cache_size = -500000"])
    database.pragma(pragma);
  database.exec(`CREATE TEMP TABLE "copies" AS
    WITH RECURSIVE "count"("copy") AS (SELECT 1 UNION ALL SELECT "copy" + 1 FROM "count" WHERE "copy" < ${times})
    SELECT * FROM "count"`);
  for (const [table, changed] of Object.entries(copies)) {
    const columns = database.prepare<[string], string>(`SELECT "name" FROM pragma_table_info(?)`).pluck().all(table);
    const values = columns.map((name) => changed[name]?.(name) ?? `"${name}"`);
    // Day by day, so that one job's rows lie as far apart in the file as they would in life.
    database.exec(`CREATE TEMP TABLE "originals" AS SELECT * FROM "${table}";
      INSERT INTO "${table}" SELECT ${values.join(", ")} FROM "copies" CROSS JOIN "originals";
      DROP TABLE "originals"`);
  }
  database.close();
}

/** A server on SQLite with 100 runs for each job, where every tenth job has an open stop. Its data is made only once. */
export async function withGrownInstall(
  { scratch }: Settings,
  jobs: number,
  work: (server: Admin) => Promise<void>,
): Promise<void> {
  const dataDir = join(scratch, `${jobs}-jobs`);
  if (!existsSync(dataDir)) {
    await withServer(startServer(dataDir), (server) => defineDailyJobs(server, 1));
    copyRows(dataDir, MORE_JOBS, jobs - 1);
    await withServer(startServer(dataDir), (server) =>
      reportAll(server, jobs, () => ({ period: EARLIER, runId: EARLIER, status: "succeeded" })),
    );
    copyRows(dataDir, EARLIER_DAYS, RUNS_EACH - 2);
    await withServer(startServer(dataDir), (server) => reportLastNight(server, jobs));
  }
  await withServer(startServer(dataDir), work);
}
