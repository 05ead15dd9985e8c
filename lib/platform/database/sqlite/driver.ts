import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import Sqlite from "better-sqlite3";
import { TRANSACTION_LIMITS, type Client, type Direct, type Driver } from "@/lib/platform/database/driver";
import { CREATE_MIGRATION_TABLE, pendingMigrations } from "@/lib/platform/database/migrations";
import { directTo } from "./adapter";
import { PrismaClient } from "@/lib/platform/database/generated/sqlite/client";

function migrate(file: string): void {
  const database = new Sqlite(file);
  try {
    database.pragma("journal_mode = WAL");
    database.pragma("synchronous = FULL");
    const applyAll = database.transaction(() => {
      database.exec(CREATE_MIGRATION_TABLE);
      const applied = database.prepare<[], string>(`SELECT "name" FROM "Migration"`).pluck().all();
      for (const { name, sql } of pendingMigrations("sqlite", applied)) {
        database.exec(sql);
        database.prepare(`INSERT INTO "Migration" VALUES (?)`).run(name);
      }
    });
    applyAll.immediate();
  } finally {
    database.close();
  }
}

async function connect(file: string, readonly: boolean): Promise<[Client, Direct]> {
  const adapter = new PrismaBetterSqlite3({ url: `file:${file}`, readonly }, { timestampFormat: "unixepoch-ms" });
  const direct = await directTo(adapter);
  return [new PrismaClient({ adapter }), direct];
}

const FULL = 2;

/** In WAL mode the default is NORMAL, which can lose the last commits when the power goes. */
async function syncEveryCommit(writer: Client): Promise<void> {
  await writer.$queryRaw`PRAGMA synchronous = FULL`;
  const [setting] = await writer.$queryRaw<{ synchronous: bigint }[]>`PRAGMA synchronous`;
  if (Number(setting?.synchronous) !== FULL) throw new Error("SQLite did not take synchronous = FULL.");
}

export async function openSqlite(file: string): Promise<Driver> {
  migrate(file);
  // The adapter has one connection, and a statement sent outside a transaction joins whichever is open and is rolled
  // back with it. So the writer serves only queued transactions, and everything else reads on a read-only connection.
  const [writer, writing] = await connect(file, false);
  await syncEveryCommit(writer);
  const [reader, reading] = await connect(file, true);
  let queue: Promise<unknown> = Promise.resolve();

  return {
    dialect: "sqlite",
    reader,
    transaction(work) {
      const result = queue.then(() => writer.$transaction(work, TRANSACTION_LIMITS));
      queue = result.catch(() => undefined);
      return result;
    },
    direct: (client) => (client === reader ? reading : writing),
    // The queue admits one writer at a time, so there is nobody to lock out.
    lockJobs: () => Promise.resolve(),
    lockName: () => Promise.resolve(),
    rowSource: (_, columns, rows) => ({
      select: `SELECT ${columns.map((_, index) => `value ->> ${index}`).join(", ")} FROM jsonb_each(?)`,
      json: JSON.stringify(
        rows.map((row) => columns.map((name) => (row[name] instanceof Date ? row[name].getTime() : row[name]))),
      ),
    }),
    placeholders: (sql) => sql,
    async close() {
      await queue;
      await reader.$disconnect();
      await writer.$disconnect();
    },
  };
}
