import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { applyMigrations, type StepPlace } from "./apply-migrations";
import { ownBackupFile, removePartialBackups, writeBackup } from "./backup-file";
import { readContents, sqliteFile, withConnection, type Connection, type Contents, type Place } from "./connection";
import { UPGRADE_TABLE, pendingMigrations } from "./migrations";
import { withProgress, type Progress } from "./progress";

// An upgrade commits as it goes, and keeps its place in a table that exists only until it has finished. No server opens
// the database meanwhile: this release first finishes the upgrade, and an older one refuses the migrations that are done.

const CREATE_UPGRADE_TABLE = `CREATE TABLE "${UPGRADE_TABLE}" ("backup" TEXT NOT NULL, "place" TEXT)`;
const OCCASION = "before-migration";
const WAITING_MS = 3000;
/** SQLite's, PostgreSQL's and the system's. */
const DISK_FULL = ["SQLITE_FULL", "53100", "ENOSPC", "EDQUOT"];

interface Upgrade {
  backup: string;
  /** A step's place or null, as JSON. It is not set until a migration has changed something. */
  place: string | null;
}

const isUpToDate = ({ dialect }: Connection, contents: Contents | null): boolean =>
  !!contents && pendingMigrations(dialect, contents.migrations).length === 0 && !contents.upgrading;

function isDiskFull(error: unknown): boolean {
  const { code = "", cause } = Object(error) as NodeJS.ErrnoException;
  return DISK_FULL.includes(code) || (!!cause && isDiskFull(cause));
}

/** Only another server's migration, or a backup or a restore, makes a connection wait. */
async function inTurn<Result>(
  place: Place,
  purpose: "snapshot" | "migration",
  progress: Progress,
  work: (connection: Connection, contents: Contents | null) => Promise<Result>,
): Promise<Result> {
  const waiting = setTimeout(
    progress.say,
    WAITING_MS,
    "Waiting for the database. Another process may be migrating it.",
  );
  return withConnection(place, purpose, async (connection) => {
    clearTimeout(waiting);
    return work(connection, await readContents(connection));
  }).finally(() => clearTimeout(waiting));
}

async function backUp(
  connection: Connection,
  contents: Contents,
  dataDir: string,
  progress: Progress,
): Promise<string> {
  try {
    const file = ownBackupFile(dataDir, OCCASION);
    removePartialBackups(dataDir, OCCASION);
    progress.say("Backing up the database before it is migrated.");
    await writeBackup(connection, contents, { file, dataDir, takenAt: new Date(), progress });
    await connection.run(`DROP TABLE IF EXISTS "${UPGRADE_TABLE}"; ${CREATE_UPGRADE_TABLE}`);
    await connection.query(`INSERT INTO "${UPGRADE_TABLE}" ("backup") VALUES (?)`, file);
    await connection.commitAndGoOn();
    return file;
  } catch (error) {
    const remedy = isDiskFull(error) ? " The disk is full. Make room, and start again." : "";
    const cause = `${(error as Error).message.replace(/\.$/, "")}.${remedy}`;
    throw new Error(`The database was not migrated, because its backup failed. ${cause}`, { cause: error });
  }
}

async function beginOrCarryOn(
  connection: Connection,
  contents: Contents,
  dataDir: string,
  progress: Progress,
): Promise<Upgrade> {
  const [earlier] = contents.upgrading ? await connection.query<Upgrade>(`SELECT * FROM "${UPGRADE_TABLE}"`) : [];
  if (earlier?.place) {
    progress.say("Carrying on with a migration that was cut off.");
    console.error(`The backup from before it is ${earlier.backup}`);
    return earlier;
  }
  // Until a migration is done, the earlier release can still run, and so a backup can be out of date.
  const backup = await backUp(connection, contents, dataDir, progress);
  if (earlier && dirname(earlier.backup) === dirname(backup)) rmSync(earlier.backup, { force: true });
  console.error(`Migrating the database. It was backed up to ${backup}`);
  return { backup, place: null };
}

function stoppedMidway(error: unknown, backup: string): Error {
  const { message } = error as Error;
  const [cause, remedy] = isDiskFull(error)
    ? [`the database's disk is full (${message})`, "Make room, and start again"]
    : [`of this: ${message.replace(/\.$/, "")}`, "Start again once that is put right"];
  return new Error(
    `The migration stopped, because ${cause}. Nothing is lost. ${remedy}, and it carries on. ` +
      `To go back instead, install the earlier release and restore ${backup} with --replace.`,
    { cause: error },
  );
}

async function upgrade(connection: Connection, contents: Contents, dataDir: string, progress: Progress): Promise<void> {
  const began = Date.now();
  await connection.requireNoServer();
  const { backup, place } = await beginOrCarryOn(connection, contents, dataDir, progress);
  try {
    await applyMigrations(connection, pendingMigrations(connection.dialect, contents.migrations), {
      progress,
      from: JSON.parse(place ?? "null") as StepPlace | null,
      async reached(next) {
        await connection.query(`UPDATE "${UPGRADE_TABLE}" SET "place" = ?`, JSON.stringify(next));
        await connection.commitAndGoOn();
      },
    });
    await connection.tidy((await readContents(connection))?.tables ?? [], progress);
    await connection.run(`DROP TABLE "${UPGRADE_TABLE}"; COMMIT`);
  } catch (error) {
    throw stoppedMidway(error, backup);
  }
  console.error(`The database is migrated. It took ${Math.ceil((Date.now() - began) / 1000)} s.`);
}

/** Gives a new database its tables, and brings an older one up to date. `onLine` hears how far that is. */
export async function migrateDatabase(place: Place, onLine?: (line: string) => void): Promise<void> {
  await withProgress(async (progress) => {
    const exists = !!place.databaseUrl || existsSync(sqliteFile(place.dataDir));
    if (exists && (await inTurn(place, "snapshot", progress, async (...found) => isUpToDate(...found)))) return;
    await inTurn(place, "migration", progress, async (connection, contents) => {
      // Servers that start together take turns.
      if (isUpToDate(connection, contents)) return;
      if (contents) return upgrade(connection, contents, place.dataDir, progress);
      await applyMigrations(connection, pendingMigrations(connection.dialect, []));
      await connection.run("COMMIT");
    });
  }, onLine);
}
