import Sqlite from "better-sqlite3";
import { TRANSACTION_LIMITS, type Client, type Direct, type Driver } from "@/lib/platform/database/driver";
import { PrismaClient } from "@/lib/platform/database/generated/sqlite/client";
import { shareConnection } from "./adapter";
import { startCheckpoints } from "./checkpoints";

function connect(file: string, readonly: boolean): { database: Sqlite.Database; client: Client; direct: Direct } {
  const database = new Sqlite(file, { readonly });
  const { adapter, direct } = shareConnection(database);
  return { database, client: new PrismaClient({ adapter }), direct };
}

const FULL = 2;
const LARGEST_KEPT_WAL = 64 * 1024 * 1024;

export function openSqlite(file: string): Driver {
  // A statement sent outside a transaction joins whichever is open on its connection, and is rolled back with it.
  // So the writer serves only queued transactions, and everything else reads on a read-only connection.
  const writer = connect(file, false);
  writer.database.pragma("journal_mode = WAL");
  writer.database.pragma(`journal_size_limit = ${LARGEST_KEPT_WAL}`);
  // In WAL mode the default is NORMAL, which can lose the last commits when the power goes.
  writer.database.pragma("synchronous = FULL");
  if (writer.database.pragma("synchronous", { simple: true }) !== FULL)
    throw new Error("SQLite did not take synchronous = FULL.");
  const reader = connect(file, true);
  let queue: Promise<unknown> = Promise.resolve();
  function inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = queue.then(work);
    queue = result.catch(() => undefined);
    return result;
  }
  const stopCheckpoints = startCheckpoints(writer.database, inTurn);

  return {
    dialect: "sqlite",
    reader: reader.client,
    transaction: (work) => inTurn(() => writer.client.$transaction(work, TRANSACTION_LIMITS)),
    direct: (client) => (client === reader.client ? reader : writer).direct,
    // The queue admits one writer at a time, so there is nobody to lock out.
    lockJobs: (_, keys) => Promise.resolve(keys),
    lockName: () => Promise.resolve(),
    rowSource: (_, columns, rows) => ({
      select: `SELECT ${columns.map((_, index) => `value ->> ${index}`).join(", ")} FROM jsonb_each(?)`,
      json: JSON.stringify(
        rows.map((row) => columns.map((name) => (row[name] instanceof Date ? row[name].getTime() : row[name]))),
      ),
    }),
    milliseconds: (column) => column,
    oneOf: (values) => ({ condition: "IN (SELECT value FROM json_each(?))", parameter: JSON.stringify(values) }),
    async close() {
      await stopCheckpoints();
      await queue;
      for (const { client, database } of [reader, writer]) {
        await client.$disconnect();
        database.close();
      }
    },
  };
}
