import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Header, readHeader, readRows } from "@/lib/db/backup/backup-file";
import { type Connection, type Place, withConnection } from "@/lib/db/backup/connection";
import { readContents } from "@/lib/db/backup/contents";
import { applyMigrations, loadBackup } from "@/lib/db/backup/load-backup";
import { ownBackupFile, secretOf, writeBackup } from "@/lib/db/backup/write-backup";
import { pendingMigrations } from "@/lib/db/migrations";
import { refuseRootIn } from "./refuse-root";

export interface Restored {
  takenAt: string;
  rows: number;
  /** The backup of what was there before. */
  replaced: string | null;
}

/** Reads the file to its end, so that a bad one is refused before anything is touched. */
async function checkBackup(file: string, { dataDir, databaseUrl }: Place): Promise<Header> {
  const header = await readHeader(file);
  pendingMigrations(databaseUrl ? "postgresql" : "sqlite", header.migrations);
  for await (const batch of readRows(file)) void batch;
  const comesWithIt = header.secret !== null && !process.env.RESUMEGATE_SECRET;
  if (!comesWithIt && header.secretDigest && header.secretDigest !== secretOf(dataDir).secretDigest) {
    const remedy = header.secret
      ? "Unset RESUMEGATE_SECRET: the backup has its own"
      : "Set RESUMEGATE_SECRET as it was";
    throw new Error(`This backup was taken with another secret. ${remedy}.`);
  }
  return header;
}

async function makeRoom(connection: Connection, dataDir: string, replace: boolean): Promise<string | null> {
  const contents = await readContents(connection);
  if (!contents) return null;
  if (!replace) throw new Error("There is data here already. Add --replace to back it up and then replace it.");
  const file = ownBackupFile(dataDir, "before-restore");
  await writeBackup(connection, contents, { file, dataDir, takenAt: new Date() });
  await connection.drop([contents.migrationTable, ...contents.tables]);
  return file;
}

async function noteRestore({ tables }: Connection, { takenAt }: Header): Promise<void> {
  const table = (await tables.list()).find(({ name }) => name === "Restore");
  if (!table) throw new Error("The migrations made no table for restores.");
  await tables.insert(table, [[await tables.count(table), Date.parse(takenAt), Date.now(), false]]);
}

/** All or nothing. The row that it leaves in `Restore` keeps any server from starting before `finishRestore` has run. */
export async function restoreBackup(place: Place, file: string, { replace = false } = {}): Promise<Restored> {
  refuseRootIn(place.dataDir);
  const header = await checkBackup(file, place);
  const secretFile = join(place.dataDir, "secret");
  mkdirSync(place.dataDir, { recursive: true, mode: 0o700 });
  return withConnection(place, "alone", async (connection) => {
    const replaced = await makeRoom(connection, place.dataDir, replace);
    const rows = await loadBackup(connection, file, header);
    await applyMigrations(connection, pendingMigrations(connection.dialect, header.migrations));
    await noteRestore(connection, header);
    if (header.secret) writeFileSync(`${secretFile}.new`, header.secret, { mode: 0o600, flush: true });
    await connection.run("COMMIT");
    if (header.secret) renameSync(`${secretFile}.new`, secretFile);
    return { takenAt: header.takenAt, rows, replaced };
  });
}
