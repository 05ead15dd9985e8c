import { existsSync } from "node:fs";
import { sqliteFile, withConnection, type Place } from "@/lib/platform/database/connection";
import { pendingMigrations } from "@/lib/platform/database/migrations";
import { readContents } from "./contents";
import { ownBackupFile, writeBackup } from "./write-backup";

/** Does nothing for a new database, or for one that is up to date. */
export async function backUpBeforeMigrating(place: Place): Promise<void> {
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
