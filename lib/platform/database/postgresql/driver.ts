import { PrismaPg } from "@prisma/adapter-pg";
import type { Direct, Driver, Row, Tx } from "@/lib/platform/database/driver";
import { sharePool } from "./adapter";
import { startLifeline } from "./lifeline";
import { bytesAsText } from "./notation";
import { SESSION_SETTINGS } from "./session";

const LOCK_NAME = "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))::text";

function withHexBytes(row: Row): Row {
  const written = { ...row };
  for (const [name, value] of Object.entries(row)) if (value instanceof Uint8Array) written[name] = bytesAsText(value);
  return written;
}

export async function openPostgresql(connectionString: string): Promise<Driver> {
  const { stream, stop } = startLifeline(connectionString);
  const settings = { ...SESSION_SETTINGS, connectionString, stream, max: 8, connectionTimeoutMillis: 60_000 };
  // Two pools, so that writers waiting for a lock cannot starve the pages.
  const [reader, writer] = [await sharePool(new PrismaPg(settings)), await sharePool(new PrismaPg(settings))];

  function direct(client: Tx): Direct {
    const found = writer.direct(client) ?? reader.direct(client);
    if (!found) throw new Error("This client belongs to a database that has been closed.");
    return found;
  }

  return {
    dialect: "postgresql",
    reader: reader.client,
    transaction: writer.transaction,
    direct,
    async lockJobs(tx, keys) {
      // In one order for everyone, or two batches could deadlock. An OR would go through every job.
      const rows = await direct(tx).select(
        `SELECT "key" FROM "Job" WHERE "id" = ANY(ARRAY(
           SELECT "id" FROM "Job" WHERE "key" = ANY($1::text[])
           UNION ALL SELECT "id" FROM "Job" WHERE "chain" IS NOT NULL
             AND "chain" = ANY(ARRAY(SELECT "chain" FROM "Job" WHERE "key" = ANY($1::text[]) AND "chain" IS NOT NULL))))
         ORDER BY "id" FOR NO KEY UPDATE`,
        [keys],
      );
      return rows.map(({ key }) => key as string);
    },
    async lockName(tx, name) {
      await direct(tx).select(LOCK_NAME, [name]);
    },
    rowSource: (table, columns, rows) => ({
      select: `SELECT ${columns.map((name) => `"${name}"`).join(", ")} FROM json_populate_recordset(NULL::"${table}", ?::json)`,
      json: JSON.stringify(
        columns.some((name) => rows[0]?.[name] instanceof Uint8Array) ? rows.map(withHexBytes) : rows,
      ),
    }),
    milliseconds: (column) => `CAST(date_part('epoch', ${column}) * 1000 AS BIGINT)`,
    oneOf: (values) => ({ condition: "= ANY(?)", parameter: values }),
    async close() {
      await Promise.all([reader.client.$disconnect(), writer.client.$disconnect()]);
      stop();
    },
  };
}
