import { statSync, existsSync } from "node:fs";
import { ownBackupFile, secretOf, writeBackup } from "@/lib/platform/database/backup-file";
import { readContents, sqliteFile, withConnection, type Place } from "@/lib/platform/database/connection";
import { withProgress } from "@/lib/platform/database/progress";

/** Root would leave a secret or a folder that the server cannot use, and that shows only at its next start. */
export function refuseRootIn(dataDir: string): void {
  const owner = statSync(dataDir, { throwIfNoEntry: false })?.uid ?? 0;
  if (process.getuid?.() === 0 && owner !== 0)
    throw new Error(`${dataDir} belongs to user ${owner}. Run this as that user, not as root.`);
}

/** One moment of the database, which a server may be writing to. It never migrates, and never overwrites a file. */
export async function takeBackup(place: Place, target?: string): Promise<{ file: string; rows: number }> {
  const { dataDir, databaseUrl } = place;
  if (!databaseUrl && !existsSync(sqliteFile(dataDir)))
    throw new Error(`There is no database in ${dataDir}. Set RESUMEGATE_DATA_DIR or DATABASE_URL as for the server.`);
  if (!secretOf(dataDir).secretDigest)
    throw new Error(
      `There is no secret in ${dataDir}. Set RESUMEGATE_DATA_DIR or RESUMEGATE_SECRET as for the server.`,
    );
  if (target && existsSync(target)) throw new Error(`${target} exists already. Give the name of a new file.`);
  if (!target) refuseRootIn(dataDir);

  // Before the snapshot, so that all which the backup lacks came after this time.
  const takenAt = new Date();
  return withConnection(place, "snapshot", async (connection) => {
    const contents = await readContents(connection);
    if (!contents) throw new Error("Resumegate has never used this database, so there is nothing to back up.");
    const file = target ?? ownBackupFile(dataDir, "resumegate");
    return {
      file,
      rows: await withProgress((progress) => writeBackup(connection, contents, { file, dataDir, takenAt, progress })),
    };
  });
}
