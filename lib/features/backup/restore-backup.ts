import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyMigrations } from "@/lib/platform/database/apply-migrations";
import {
  readHeader,
  readRows,
  loadBackup,
  ownBackupFile,
  secretOf,
  writeBackup,
  type Header,
} from "@/lib/platform/database/backup-file";
import { readContents, withConnection, type Connection, type Place } from "@/lib/platform/database/connection";
import { UPGRADE_TABLE, pendingMigrations } from "@/lib/platform/database/migrations";
import { counting, onlyWhenLong, withProgress, type Progress } from "@/lib/platform/database/progress";
import { insertNamedRows, readNamedRows, nameRow, type NamedRow } from "@/lib/platform/database/tables";
import { carryAccessOver, lockAccess, readPresentAccess, type PresentAccess } from "./restore-access";
import { refuseRootIn } from "./take-backup";

/** The keys of the jobs that have a notepad, with their former ones: a backup may be from before a rename. */
async function jobsWithNotepads({ tables }: Connection): Promise<Set<unknown>> {
  const jobs = await readNamedRows(tables, "Job", ({ notepad }) => !!notepad);
  const ids = new Set(jobs.map(({ id }) => id));
  const former = await readNamedRows(tables, "FormerName", ({ jobId }) => ids.has(jobId));
  return new Set([...jobs.map(({ key }) => key), ...former.map(({ id }) => id)]);
}

/**
 * Holds each job that has a notepad in the backup, or had one in the database that was replaced. A source's job is left
 * out: its notepad is only a copy, which is read again. Gives the number of jobs.
 */
async function holdNotepads(connection: Connection, hadOne: Set<unknown>, backupAt: number): Promise<number> {
  const { tables } = connection;
  const jobs = await readNamedRows(tables, "Job", (job) => !job.sourceId && (!!job.notepad || hadOne.has(job.key)));
  const holds = new Map(jobs.map(({ id }) => [id, { jobId: id, backupAt }]));
  for (const { jobId } of await readNamedRows(tables, "NotepadHold")) holds.delete(jobId);
  await insertNamedRows(tables, "NotepadHold", [...holds.values()]);
  return jobs.length;
}

export interface Restored {
  takenAt: string;
  rows: number;
  /** The backup of what was there before. */
  replaced: string | null;
  /** Null unless people and tokens wait for a review. The admins' addresses, of whom one has to begin it. */
  lockedOut: string[] | null;
  heldNotepads: number;
}

interface Checked {
  header: Header;
  rows: number;
  lastAuditEntry?: NamedRow;
}

/** What is kept of the data that was there. */
interface Replaced {
  file: string;
  access: PresentAccess | null;
  notepads: Set<unknown>;
}

/** Reads the file to its end, so that a bad one is refused before anything is touched. */
async function checkBackup(file: string, { dataDir, databaseUrl }: Place, progress: Progress): Promise<Checked> {
  const header = await readHeader(file);
  pendingMigrations(databaseUrl ? "postgresql" : "sqlite", header.migrations);
  let lastAuditEntry: NamedRow | undefined;
  let count = 0;
  for await (const { table, rows } of readRows(file)) {
    count += rows.length;
    progress.note(`Checking the backup: ${count} rows so far.`);
    for (const entry of table.name === "AuditEntry" ? rows.map((row) => nameRow(table, row)) : [])
      if (Number(entry.id) > Number(lastAuditEntry?.id ?? 0)) lastAuditEntry = entry;
  }
  const comesWithIt = header.secret !== null && !process.env.RESUMEGATE_SECRET;
  if (!comesWithIt && header.secretDigest && header.secretDigest !== secretOf(dataDir).secretDigest) {
    const remedy = header.secret
      ? "Unset RESUMEGATE_SECRET: the backup has its own"
      : "Set RESUMEGATE_SECRET as it was";
    throw new Error(`This backup was taken with another secret. ${remedy}.`);
  }
  return { header, rows: count, lastAuditEntry };
}

async function makeRoom(
  connection: Connection,
  dataDir: string,
  { lastAuditEntry }: Checked,
  replace: boolean,
  progress: Progress,
): Promise<Replaced | null> {
  const contents = await readContents(connection);
  if (!contents) return null;
  if (!replace) throw new Error("There is data here already. Add --replace to back it up and then replace it.");
  const file = ownBackupFile(dataDir, "before-restore");
  await writeBackup(connection, contents, { file, dataDir, takenAt: new Date(), progress });
  const [access, notepads] = [await readPresentAccess(connection, lastAuditEntry), await jobsWithNotepads(connection)];
  await connection.drop([contents.migrationTable, ...contents.tables]);
  await connection.run(`DROP TABLE IF EXISTS "${UPGRADE_TABLE}"`);
  return { file, access, notepads };
}

async function noteRestore({ tables }: Connection, { takenAt }: Header): Promise<void> {
  const table = (await tables.list()).find(({ name }) => name === "Restore");
  if (!table) throw new Error("The migrations made no table for restores.");
  await tables.insert(table, [[await tables.count(table), Date.parse(takenAt), Date.now(), false]]);
}

async function lockedAdmins({ tables }: Connection): Promise<Restored["lockedOut"]> {
  const people = await readNamedRows(tables, "User", (user) => !!user.lockedAt && !user.removedAt);
  const tokens = await readNamedRows(tables, "Token", (token) => !!token.lockedAt && !token.revokedAt);
  if (people.length + tokens.length === 0) return null;
  return people.filter(({ role }) => role === "admin").map(({ email }) => String(email));
}

async function restore(place: Place, file: string, replace: boolean, progress: Progress): Promise<Restored> {
  const checked = await checkBackup(file, place, progress);
  const { header } = checked;
  const secretFile = join(place.dataDir, "secret");
  mkdirSync(place.dataDir, { recursive: true, mode: 0o700 });
  return withConnection(place, "alone", async (connection) => {
    const replaced = await makeRoom(connection, place.dataDir, checked, replace, progress);
    const rows = await loadBackup(connection, file, header, counting(progress, "Restoring", checked.rows, "rows"));
    await applyMigrations(connection, pendingMigrations(connection.dialect, header.migrations), { progress });
    await noteRestore(connection, header);
    await (replaced?.access ? carryAccessOver(connection, replaced.access) : lockAccess(connection));
    const lockedOut = await lockedAdmins(connection);
    const heldNotepads = await holdNotepads(connection, replaced?.notepads ?? new Set(), Date.parse(header.takenAt));
    await connection.checkForeignKeys();
    if (header.secret) writeFileSync(`${secretFile}.new`, header.secret, { mode: 0o600, flush: true });
    await connection.run("COMMIT");
    if (header.secret) renameSync(`${secretFile}.new`, secretFile);
    return { takenAt: header.takenAt, rows, replaced: replaced?.file ?? null, lockedOut, heldNotepads };
  });
}

/** All or nothing. The row that it leaves in `Restore` keeps any server from starting before `finishRestore` has run. */
export async function restoreBackup(place: Place, file: string, { replace = false } = {}): Promise<Restored> {
  refuseRootIn(place.dataDir);
  return withProgress((progress) => restore(place, file, replace, onlyWhenLong(progress)));
}
