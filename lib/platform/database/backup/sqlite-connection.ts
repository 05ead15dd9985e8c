import Sqlite from "better-sqlite3";
import type { Connection, Purpose } from "@/lib/platform/database/connection";
import { sqliteTables } from "@/lib/platform/database/sqlite/connection";
import { quoted } from "@/lib/platform/database/tables";

function begin(database: Sqlite.Database, purpose: Purpose): void {
  if (purpose === "snapshot") return void database.exec("BEGIN");
  // Every open connection holds a shared lock on the file, even an idle one.
  database.pragma("locking_mode = EXCLUSIVE");
  database.pragma("synchronous = FULL");
  database.exec("BEGIN EXCLUSIVE");
}

export function connectSqlite(file: string, purpose: Purpose): Connection {
  const database = new Sqlite(file, { fileMustExist: purpose === "snapshot", timeout: 2000 });
  try {
    begin(database, purpose);
  } catch (error) {
    database.close();
    const busy = (error as { code?: string }).code === "SQLITE_BUSY";
    const cause = busy ? "is in use. Stop the server first" : `cannot be opened: ${(error as Error).message}`;
    throw new Error(`${file} ${cause}.`, { cause: error });
  }
  const run = async (sql: string): Promise<void> => void database.exec(sql);
  return {
    dialect: "sqlite",
    tables: sqliteTables(database),
    run,
    async drop(tables) {
      for (const { name } of tables.toReversed()) await run(`DROP TABLE ${quoted(name)}`);
    },
    close: async () => void database.close(),
  };
}
