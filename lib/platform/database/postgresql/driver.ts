import { PrismaPg } from "@prisma/adapter-pg";
import { TRANSACTION_LIMITS, type Client, type Driver, type Row } from "@/lib/platform/database/driver";
import { PrismaClient } from "@/lib/platform/database/generated/postgresql/client";
import { startLifeline } from "./lifeline";
import { SESSION_SETTINGS } from "./session";

const LOCK_NAME = "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))::text";

function withHexBytes(row: Row): Row {
  const written = { ...row };
  for (const [name, value] of Object.entries(row))
    if (value instanceof Uint8Array) written[name] = `\\x${Buffer.from(value).toString("hex")}`;
  return written;
}

export async function openPostgresql(connectionString: string): Promise<Driver> {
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
      json: JSON.stringify(
        columns.some((name) => rows[0]?.[name] instanceof Uint8Array) ? rows.map(withHexBytes) : rows,
      ),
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
