import pg from "pg";
import { applyMigrations } from "@/lib/platform/database/apply-migrations";
import { pendingMigrations } from "@/lib/platform/database/migrations";
import { counting, onlyWhenLong, withProgress, type Progress } from "@/lib/platform/database/progress";
import type { Table, Tables } from "@/lib/platform/database/tables";
import { postgresqlConnection, postgresqlTables } from "./connection";
import { WAIT_FOR_SYNC } from "./session";

const CONNECT_MS = 10_000;

const failedAt =
  (step: string) =>
  (error: NodeJS.ErrnoException): never => {
    throw new Error(`${step}: ${error.message || error.code}. Nothing was moved.`);
  };

async function createSchema(client: pg.Client): Promise<void> {
  // A server that starts meanwhile waits for the move.
  await client.query("SELECT pg_advisory_xact_lock(hashtextextended('migrations', 0))");
  const [table] = await postgresqlTables(client).list();
  if (table) throw new Error(`it is not empty (it has the table "${table.name}"). Make a new one`);
  const { rows } = await client.query<{ server_encoding: string }>("SHOW server_encoding");
  if (rows[0]?.server_encoding !== "UTF8") throw new Error("its encoding is not UTF8");

  await applyMigrations(postgresqlConnection(client), pendingMigrations("postgresql", []));
}

async function copyTable(table: Table, source: Tables, target: Tables, progress: Progress): Promise<number> {
  const held = await source.count(table);
  const count = counting(onlyWhenLong(progress), `Moving the table "${table.name}"`, held, "rows");
  let sent = 0;
  for await (const rows of source.pages(table)) {
    await target.insert(table, rows);
    count((sent += rows.length));
  }
  await target.continueIds(table);
  const arrived = await target.count(table);
  if (held !== arrived) throw new Error(`it has ${held} rows, and ${arrived} arrived`);
  return arrived;
}

/** Fills an empty PostgreSQL database in one transaction, so it ends whole or empty. Gives each table's count. */
export async function moveToPostgresql(
  source: Tables,
  connectionString: string,
  secretFingerprint: string,
): Promise<Map<string, number>> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_MS });
  // The statement under way, or the next, fails with the cause.
  client.on("error", () => undefined);
  try {
    await client.connect().catch(failedAt("PostgreSQL could not be reached"));
    await client.query(WAIT_FOR_SYNC);
    await client.query("BEGIN");
    await createSchema(client).catch(failedAt("The PostgreSQL database cannot be used"));

    const [target, counts] = [postgresqlTables(client), new Map<string, number>()];
    await withProgress(async (progress) => {
      for (const table of await source.list()) {
        if (table.name === "Migration" || table.name === "SharedSecret") continue;
        const count = await copyTable(table, source, target, progress).catch(
          failedAt(`The table "${table.name}" was not copied`),
        );
        counts.set(table.name, count);
      }
    });
    await client.query(`INSERT INTO "SharedSecret" VALUES (1, $1)`, [secretFingerprint]);
    // Until it has statistics, the planner takes every table for a small one.
    await client.query("ANALYZE");
    await client.query("COMMIT");
    return counts;
  } finally {
    await client.end();
  }
}
