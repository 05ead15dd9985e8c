import { existsSync } from "node:fs";
import { ownBackupFile, writeBackup } from "./backup-file";
import { sqliteFile, withConnection, readContents, type Place } from "./connection";
import { driver, setDriver } from "./database";
import { pendingMigrations } from "./migrations";

/** Does nothing for a new database, or for one that is up to date. */
async function backUpBeforeMigrating(place: Place): Promise<void> {
  const { dataDir, databaseUrl } = place;
  if (!databaseUrl && !existsSync(sqliteFile(dataDir))) return;
  const takenAt = new Date();
  await withConnection(place, "snapshot", async (connection) => {
    const contents = await readContents(connection);
    if (!contents || pendingMigrations(connection.dialect, contents.migrations).length === 0) return;
    try {
      const file = ownBackupFile(dataDir, "before-migration");
      await writeBackup(connection, contents, { file, dataDir, takenAt });
      console.error(`Migrating the database. It was backed up to ${file}`);
    } catch (error) {
      const { message } = error as Error;
      throw new Error(`The database was not migrated, because its backup failed. ${message}`, { cause: error });
    }
  });
}

/** Migrates and opens PostgreSQL if there is a URL, else the SQLite file. Only that database's client is loaded. */
export async function openDatabase({ dataDir, databaseUrl }: Place): Promise<void> {
  await backUpBeforeMigrating({ dataDir, databaseUrl });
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
