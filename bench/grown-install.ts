import { existsSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { type Admin, defineDailyJobs, reportAll, reportLastNight, startServer, withServer } from "./install";
import type { Settings } from "./settings";

export const RUNS_EACH = 100;
export const largeSize = ({ short }: Settings): number => (short ? 1000 : 10_000);

const EARLIER = "earlier";
const named = (column: string): string => `"${column}" || '-' || printf('%03d', "day")`;
const moved = (column: string): string => `"${column}" - "day" * 86400000`;

/** For each table, the columns that a copy changes. */
const COPIES: Record<string, Record<string, (column: string) => string>> = {
  Period: { id: named, name: named, since: moved, sortAt: moved, activeAt: moved },
  Run: { id: named, periodId: named, runId: named, lookup: named },
  Record: { id: named, runRowId: named, receivedAt: moved },
};

/** Copies each job's one period, with its run and its record, to each of the days before. */
function copyIntoThePast(file: string, days: number): void {
  const database = new Sqlite(file);
  database.exec(
    "PRAGMA journal_mode = DELETE; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; PRAGMA cache_size = -500000",
  );
  database.exec(`CREATE TEMP TABLE "days" AS
    WITH RECURSIVE "count"("day") AS (SELECT 1 UNION ALL SELECT "day" + 1 FROM "count" WHERE "day" < ${days}) SELECT * FROM "count"`);
  for (const [table, changed] of Object.entries(COPIES)) {
    const columns = database.prepare<[string], string>(`SELECT "name" FROM pragma_table_info(?)`).pluck().all(table);
    const values = columns.map((name) => changed[name]?.(name) ?? `"${name}"`);
    // Day by day, so that one job's rows lie as far apart in the file as they would in life.
    database.exec(`CREATE TEMP TABLE "real" AS SELECT * FROM "${table}";
      INSERT INTO "${table}" SELECT ${values.join(", ")} FROM "days" CROSS JOIN "real";
      DROP TABLE "real"`);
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
    await withServer(startServer(dataDir), async (server) => {
      await defineDailyJobs(server, jobs);
      await reportAll(server, jobs, () => ({ period: EARLIER, runId: EARLIER, status: "succeeded" }));
    });
    copyIntoThePast(join(dataDir, "resumegate.db"), RUNS_EACH - 2);
    await withServer(startServer(dataDir), (server) => reportLastNight(server, jobs));
  }
  await withServer(startServer(dataDir), work);
}
