import { backUpBeforeMigrating } from "./backup/before-migrating";
import { sqliteFile, type Place } from "./connection";
import { driver, setDriver } from "./database";

/** Migrates and opens PostgreSQL if there is a URL, else the SQLite file. Only that database's client is loaded. */
export async function openDatabase({ dataDir, databaseUrl }: Place): Promise<void> {
  await backUpBeforeMigrating({ dataDir, databaseUrl });
  setDriver(
    databaseUrl
      ? await (await import("./postgresql/driver")).openPostgresql(databaseUrl)
      : await (await import("./sqlite/driver")).openSqlite(sqliteFile(dataDir)),
  );
}

export async function closeDatabase(): Promise<void> {
  await driver().close();
  setDriver(null);
}
