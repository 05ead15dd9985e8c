import { setTimeout } from "node:timers/promises";
import pg from "pg";
import type { Connection, Purpose } from "@/lib/platform/database/connection";
import {
  PAGE_ROWS,
  columnList,
  parentsFirst,
  quoted,
  type Table,
  type Tables,
  type Values,
} from "@/lib/platform/database/tables";
import { bytesAsText, withNumberedPlaces } from "./notation";
import { WAIT_FOR_SYNC, requireOwnSession } from "./session";

const CATALOGUE = `
  SELECT t.relname AS "name",
    (SELECT json_agg(json_build_object('name', attname, 'type', CASE
        WHEN atttypid = 'boolean'::regtype THEN 'boolean'
        WHEN atttypid IN ('timestamp'::regtype, 'timestamptz'::regtype) THEN 'time'
        WHEN atttypid = 'bytea'::regtype THEN 'bytes'
        ELSE 'plain' END) ORDER BY attnum)
     FROM pg_attribute WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped) AS "columns",
    ARRAY(SELECT p.relname::text FROM pg_constraint c JOIN pg_class p ON p.oid = c.confrelid
          WHERE c.conrelid = t.oid AND c.contype = 'f') AS "parents",
    (SELECT max(pg_sequence_last_value(s.oid))::float8 FROM pg_depend d JOIN pg_class s ON s.oid = d.objid
     WHERE d.classid = 'pg_class'::regclass AND d.refobjid = t.oid AND s.relkind = 'S') AS "lastId"
  FROM pg_class t JOIN pg_namespace n ON n.oid = t.relnamespace
  WHERE t.relkind = 'r' AND n.nspname = current_schema() ORDER BY t.relname`;

export function postgresqlTables(client: pg.ClientBase): Tables {
  return {
    list: async () => parentsFirst((await client.query<Table>(CATALOGUE)).rows),
    async count(table) {
      const { rows } = await client.query<{ count: string }>(`SELECT count(*) FROM ${quoted(table.name)}`);
      return Number(rows[0]?.count);
    },
    async *pages(table) {
      const columns = table.columns.map(({ name, type }) =>
        type === "time" ? `round(extract(epoch FROM ${quoted(name)}) * 1000)::float8` : quoted(name),
      );
      await client.query(`DECLARE pages NO SCROLL CURSOR FOR SELECT ${columns.join(", ")} FROM ${quoted(table.name)}`);
      for (;;) {
        const { rows } = await client.query<Values>({ text: `FETCH ${PAGE_ROWS} FROM pages`, rowMode: "array" });
        if (rows.length === 0) break;
        yield rows;
      }
      await client.query("CLOSE pages");
    },
    async insert(table, rows) {
      const records = rows.map((row) =>
        Object.fromEntries(
          table.columns.map(({ name, type }, at) => {
            const value = row[at];
            if (value instanceof Uint8Array) return [name, bytesAsText(value)];
            return [name, type === "time" && typeof value === "number" ? new Date(value) : value];
          }),
        ),
      );
      const [name, columns] = [quoted(table.name), columnList(table)];
      await client.query(
        `INSERT INTO ${name} (${columns}) SELECT ${columns} FROM json_populate_recordset(NULL::${name}, $1::json)`,
        [JSON.stringify(records)],
      );
    },
    async continueIds({ name, lastId }) {
      if (lastId) await client.query(`SELECT setval(pg_get_serial_sequence($1, 'id'), $2)`, [quoted(name), lastId]);
    },
  };
}

const CONNECT_MS = 10_000;
const MIGRATIONS_LOCK = "hashtextextended('migrations', 0)";
/** A pooler keeps the sessions that its clients have left, and resets each with DISCARD ALL. */
const OTHER_SESSIONS = `SELECT 1 FROM pg_stat_activity
  WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL
    AND NOT coalesce(state = 'idle' AND query IN ('DISCARD ALL', ''), false)`;
/** Every release names its servers' sessions so. One that is still waiting to start has no name. */
const OTHER_SERVERS = `${OTHER_SESSIONS} AND application_name LIKE 'resumegate %'`;
/**
 * A limit meant for requests must not end a migration or a copy. And if this process or its host dies, the next start must not wait
 * for a statement or a lock that nobody wants any more. An older PostgreSQL lacks some of these.
 */
const PATIENT_SETTINGS = `SELECT set_config(name, value, false) FROM pg_settings JOIN (VALUES
    ('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'),
    ('idle_in_transaction_session_timeout', '0'), ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10')
  ) AS wanted (name, value) USING (name)`;
const TRIGGER_FUNCTIONS = `SELECT DISTINCT tgfoid::regprocedure::text AS "name" FROM pg_trigger
  WHERE NOT tgisinternal AND tgrelid = ANY($1::regclass[])`;

const { INT8, TIMESTAMP } = pg.types.builtins;
const PARSERS: Record<number, (text: string) => number> = {
  [INT8]: Number,
  [TIMESTAMP]: (text) => Date.parse(`${text.replace(" ", "T")}Z`),
};
/** The values that `pages` gives. */
const AS_IN_TABLES = { getTypeParser: (type: number) => PARSERS[type] ?? pg.types.getTypeParser(type) };

async function requireNone(client: pg.Client, sessions: string, refusal: string): Promise<void> {
  // A server that has just stopped leaves its sessions for a moment.
  for (let tries = 0; (await client.query(sessions)).rows.length > 0; tries += 1) {
    if (tries === 20) throw new Error(refusal);
    await setTimeout(100);
    await client.query("SELECT pg_stat_clear_snapshot()");
  }
}

async function begin(client: pg.Client, purpose: Purpose): Promise<void> {
  await client.query(PATIENT_SETTINGS);
  await client.query(WAIT_FOR_SYNC);
  // PostgreSQL has this from version 14, and not on Windows.
  await client.query("SET client_connection_check_interval = '1s'").catch(() => undefined);
  // Before the snapshot, so that no migration can change the tables under it.
  await client.query(`SELECT pg_advisory_lock${purpose === "snapshot" ? "_shared" : ""}(${MIGRATIONS_LOCK})`);
  if (purpose === "alone")
    await requireNone(
      client,
      OTHER_SESSIONS,
      "The database is in use. Stop every server, and close other sessions, first.",
    );
  await client.query(purpose === "snapshot" ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "BEGIN");
}

export async function connectPostgresql(connectionString: string, purpose: Purpose): Promise<Connection> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_MS });
  // The next query fails with the cause.
  client.on("error", () => undefined);
  await client.connect();
  try {
    // A server's start comes through here too, to see whether it has to migrate.
    await requireOwnSession(client, connectionString);
    await begin(client, purpose);
  } catch (error) {
    await client.end();
    throw error;
  }
  return postgresqlConnection(client);
}

/** The caller has begun its transaction. */
export function postgresqlConnection(client: pg.Client): Connection {
  const run = async (sql: string): Promise<void> => void (await client.query(sql));
  return {
    dialect: "postgresql",
    tables: postgresqlTables(client),
    run,
    async query<Row>(sql: string, ...values: unknown[]) {
      const text = withNumberedPlaces(sql);
      return (await client.query({ text, values, types: AS_IN_TABLES })).rows as Row[];
    },
    commitAndGoOn: () => run("COMMIT; BEGIN"),
    checkForeignKeys: () => Promise.resolve(),
    requireNoServer: () =>
      requireNone(
        client,
        OTHER_SERVERS,
        "The database has to be migrated, but a server is using it. Stop every server first.",
      ),
    // A dropped table's space is free at once. But until it has statistics, the planner takes a new table for a small one.
    async tidy(tables, progress) {
      progress.say("Renewing the database's statistics.");
      await run(`ANALYZE ${tables.map(({ name }) => quoted(name)).join(", ")}`);
    },
    async drop(tables) {
      const names = tables.map(({ name }) => quoted(name));
      const functions = await client.query<{ name: string }>(TRIGGER_FUNCTIONS, [names]);
      await run(`DROP TABLE ${names.join(", ")}`);
      for (const { name } of functions.rows) await run(`DROP FUNCTION ${name}`);
    },
    close: () => client.end(),
  };
}
