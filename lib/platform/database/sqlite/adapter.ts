import type { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import type { Database, Statement } from "better-sqlite3";
import { memoize } from "@/lib/base/collections";
import type { Direct, Row } from "@/lib/platform/database/driver";

const STATEMENTS_KEPT = 200;
/** SQLite's own limit. Prisma assumes the 999 of old versions, and refuses what it cannot split to fit. */
const MOST_PARAMETERS = 32_766;

/** By a column's declared type. SQLite keeps both as integers. */
const READERS: Record<string, (stored: number) => unknown> = {
  DATETIME: (stored) => new Date(stored),
  BOOLEAN: (stored) => stored !== 0,
};

function stored(value: unknown): unknown {
  return value instanceof Date || typeof value === "boolean" ? Number(value) : value;
}

function selecting(statement: Statement): (parameters: unknown[]) => Row[] {
  const columns = statement.columns().map(({ name, type }) => ({ name, read: READERS[type ?? ""] }));
  // Rows are copies of one object, so that they share its shape however many columns they have.
  const blank: Row = Object.fromEntries(columns.map(({ name }) => [name, null]));
  statement.raw().safeIntegers(false);
  return (parameters) =>
    (statement.all(parameters.map(stored)) as unknown[][]).map((values) => {
      const row = { ...blank };
      columns.forEach(({ name, read }, at) => {
        const value = values[at];
        if (value !== null) row[name] = read ? read(value as number) : value;
      });
      return row;
    });
}

/** Takes over the adapter's `connect`, so that both use one connection. `client` is not public, so Prisma is pinned. */
export async function directTo(adapter: PrismaBetterSqlite3): Promise<Direct> {
  const connected = await adapter.connect();
  connected.getConnectionInfo = () => ({ maxBindValues: MOST_PARAMETERS, supportsRelationJoins: false });
  adapter.connect = () => Promise.resolve(connected);
  const { client } = connected as unknown as { client: Database };
  const selects = memoize(STATEMENTS_KEPT, (sql: string) => selecting(client.prepare(sql)));
  const changes = memoize(STATEMENTS_KEPT, (sql: string) => client.prepare(sql));
  return {
    select: (sql, parameters) => selects(sql)(parameters),
    change(sql, json) {
      if (!client.inTransaction) throw new Error("The transaction has ended.");
      changes(sql).run(json);
    },
  };
}
