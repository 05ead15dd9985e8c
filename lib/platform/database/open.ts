import { sqliteFile, type Place } from "./connection";
import { driver, setDriver } from "./database";
import { migrateDatabase } from "./upgrade";

/** Migrates and opens PostgreSQL if there is a URL, else the SQLite file. Only that database's client is loaded. */
export async function openDatabase(
  { dataDir, databaseUrl }: Place,
  onProgress?: (line: string) => void,
): Promise<void> {
  await migrateDatabase({ dataDir, databaseUrl }, onProgress);
  setDriver(
    databaseUrl
      ? await (await import("./postgresql/driver")).openPostgresql(databaseUrl)
      : (await import("./sqlite/driver")).openSqlite(sqliteFile(dataDir)),
  );
}

export async function closeDatabase(): Promise<void> {
  await driver().close();
  setDriver(null);
}
