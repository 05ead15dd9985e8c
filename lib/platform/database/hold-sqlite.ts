import Sqlite from "better-sqlite3";

/** Opens the file for this process alone. It is refused while a server has it open, and none can open it until it is closed. */
export function holdSqlite(file: string): Sqlite.Database {
  const database = new Sqlite(file, { fileMustExist: true, timeout: 1000 });
  try {
    // In WAL mode even an idle connection keeps a shared lock on the file, which this mode cannot pass.
    database.pragma("locking_mode = EXCLUSIVE");
    database.exec("BEGIN EXCLUSIVE");
    return database;
  } catch (error) {
    database.close();
    if ((error as { code?: string }).code !== "SQLITE_BUSY") throw error;
    throw new Error(`${file} is in use. Stop the server first.`, { cause: error });
  }
}
