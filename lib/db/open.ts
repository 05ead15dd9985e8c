import { join } from "node:path";
import { driver, setDriver } from "./database";

/** Migrates and opens PostgreSQL if there is a URL, else the SQLite file. Only that database's client is loaded. */
export async function openDatabase({ dataDir, databaseUrl }: { dataDir: string; databaseUrl?: string }): Promise<void> {
  setDriver(
    databaseUrl
      ? await (await import("./postgresql")).openPostgresql(databaseUrl)
      : await (await import("./sqlite")).openSqlite(join(dataDir, "resumegate.db")),
  );
}

export async function closeDatabase(): Promise<void> {
  await driver().close();
  setDriver(null);
}
