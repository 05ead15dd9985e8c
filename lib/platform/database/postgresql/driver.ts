import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { TRANSACTION_LIMITS, type Client, type Driver } from "@/lib/platform/database/driver";
import { CREATE_MIGRATION_TABLE, applyMigrations, pendingMigrations } from "@/lib/platform/database/migrations";
import { PrismaClient } from "@/lib/platform/database/generated/postgresql/client";
import { startLifeline } from "./lifeline";
import { SESSION_SETTINGS } from "./session";

const CONNECT_MS = 10_000;
const LOCK_NAME = "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))::text";

async function migrate(connectionString: string): Promise<void> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_MS });
  await client.connect();
  try {
    await client.query("BEGIN");
    // Servers that start together take turns.
    await client.query(LOCK_NAME, ["migrations"]);
    await client.query(CREATE_MIGRATION_TABLE);
    const { rows } = await client.query<{ name: string }>(`SELECT "name" FROM "Migration"`);
    const applied = rows.map((row) => row.name);
    await applyMigrations({ run: (sql) => client.query(sql) }, pendingMigrations("postgresql", applied));
    await client.query("COMMIT");
  } finally {
    await client.end();
  }
}

export async function openPostgresql(connectionString: string): Promise<Driver> {
  await migrate(connectionString);
  const { stream, stop } = startLifeline(connectionString);
  const connect = (): Client =>
    new PrismaClient({
      adapter: new PrismaPg({ ...SESSION_SETTINGS, connectionString, stream, max: 8, connectionTimeoutMillis: 60_000 }),
    }) as unknown as Client;
  // Two pools, so that writers waiting for a lock cannot starve the pages.
  const [reader, writer] = [connect(), connect()];

  return {
    dialect: "postgresql",
    reader,
    transaction: (work) => writer.$transaction(work, TRANSACTION_LIMITS),
    async lockJobs(tx, keys) {
      // In one order for everyone, or two batches could deadlock.
      const rows = await tx.$queryRawUnsafe<{ key: string }[]>(
        `SELECT "key" FROM "Job" WHERE "key" = ANY($1::text[])
           OR "chain" = ANY(ARRAY(SELECT "chain" FROM "Job" WHERE "key" = ANY($1::text[]) AND "chain" IS NOT NULL))
         ORDER BY "id" FOR NO KEY UPDATE`,
        keys,
      );
      return rows.map(({ key }) => key);
    },
    async lockName(tx, name) {
      await tx.$queryRawUnsafe(LOCK_NAME, name);
    },
    rowSource: (table, columns, rows) => ({
      select: `SELECT ${columns.map((name) => `"${name}"`).join(", ")} FROM json_populate_recordset(NULL::"${table}", ?::json)`,
      json: JSON.stringify(rows),
    }),
    milliseconds: (column) => `CAST(date_part('epoch', ${column}) * 1000 AS BIGINT)`,
    placeholders(sql) {
      let count = 0;
      return sql.replaceAll("?", () => `$${++count}`);
    },
    async close() {
      await Promise.all([reader.$disconnect(), writer.$disconnect()]);
      stop();
    },
  };
}
