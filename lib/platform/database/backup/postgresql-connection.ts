import { setTimeout } from "node:timers/promises";
import pg from "pg";
import type { Connection, Purpose } from "@/lib/platform/database/connection";
import { postgresqlTables } from "@/lib/platform/database/postgresql/connection";
import { requireOwnSession } from "@/lib/platform/database/postgresql/session";
import { quoted } from "@/lib/platform/database/tables";

const CONNECT_MS = 10_000;
const MIGRATIONS_LOCK = "hashtextextended('migrations', 0)";
/** A pooler keeps the sessions that its clients have left, and resets each with DISCARD ALL. */
const OTHER_SESSIONS = `SELECT 1 FROM pg_stat_activity
  WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL
    AND NOT coalesce(state = 'idle' AND query IN ('DISCARD ALL', ''), false)`;
const TRIGGER_FUNCTIONS = `SELECT DISTINCT tgfoid::regprocedure::text AS "name" FROM pg_trigger
  WHERE NOT tgisinternal AND tgrelid = ANY($1::regclass[])`;

async function requireAlone(client: pg.Client): Promise<void> {
  // A server that has just stopped leaves its sessions for a moment.
  for (let tries = 0; (await client.query(OTHER_SESSIONS)).rows.length > 0; tries += 1) {
    if (tries === 20) throw new Error("The database is in use. Stop every server, and close other sessions, first.");
    await setTimeout(100);
  }
}

async function begin(client: pg.Client, purpose: Purpose): Promise<void> {
  // Before the snapshot, so that no migration can change the tables under it.
  await client.query(`SELECT pg_advisory_lock${purpose === "snapshot" ? "_shared" : ""}(${MIGRATIONS_LOCK})`);
  if (purpose === "alone") await requireAlone(client);
  await client.query(purpose === "snapshot" ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "BEGIN");
}

export async function connectPostgresql(connectionString: string, purpose: Purpose): Promise<Connection> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_MS });
  // The next query fails with the cause.
  client.on("error", () => undefined);
  await client.connect();
  try {
    // A server's start comes through here too, to see whether it has to back up before it migrates.
    await requireOwnSession(client, connectionString);
    await begin(client, purpose);
  } catch (error) {
    await client.end();
    throw error;
  }
  const run = async (sql: string): Promise<void> => void (await client.query(sql));
  return {
    dialect: "postgresql",
    tables: postgresqlTables(client),
    run,
    async drop(tables) {
      const names = tables.map(({ name }) => quoted(name));
      const functions = await client.query<{ name: string }>(TRIGGER_FUNCTIONS, [names]);
      await run(`DROP TABLE ${names.join(", ")}`);
      for (const { name } of functions.rows) await run(`DROP FUNCTION ${name}`);
    },
    close: () => client.end(),
  };
}
