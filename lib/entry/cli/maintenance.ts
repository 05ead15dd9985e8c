// The commands that work on the database itself, on the server's host.
import { existsSync } from "node:fs";
import { readConfig, localUrl, prepareDataDir } from "@/lib/entry/server/config";
import { readSecret } from "@/lib/entry/server/secret";
import { restoreBackup } from "@/lib/features/backup/restore-backup";
import { takeBackup } from "@/lib/features/backup/take-backup";
import { SYSTEM } from "@/lib/platform/access/actor";
import { ACCESS_LOCKED, HOW_TO_REVIEW } from "@/lib/platform/access/locked-access";
import { setSealingSecret } from "@/lib/platform/access/sealing";
import { inviteAgain } from "@/lib/platform/access/users";
import { secretRow, adoptSecret } from "@/lib/platform/cluster/shared-secret";
import { sqliteFile, withConnection } from "@/lib/platform/database/connection";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { moveToPostgresql } from "@/lib/platform/database/postgresql/move-from-sqlite";

export async function backup(target: string | undefined): Promise<void> {
  const { file, rows } = await takeBackup(readConfig(), target);
  console.log(`Saved ${rows} rows to ${file}`);
}

export async function restore(file: string, flags: { replace?: boolean }): Promise<void> {
  const { takenAt, rows, replaced, lockedOut, heldNotepads } = await restoreBackup(readConfig(), file, flags);
  if (replaced) console.log(`The previous data is saved in ${replaced}`);
  console.log(`Restored ${rows} rows, as they were at ${takenAt}. Anything recorded after that is lost.`);
  console.log(
    "When the server starts, it marks open periods, and those scheduled since the backup, as unknown. No resume request is sent again.",
  );
  if (heldNotepads > 0)
    console.log(`Jobs with a notepad (${heldNotepads}) do not start until a person has confirmed its values.`);
  if (!lockedOut) return;
  console.log(`\n${ACCESS_LOCKED} ${HOW_TO_REVIEW}`);
  if (lockedOut.length > 0) console.log(`The admins in the backup are: ${lockedOut.join(", ")}`);
}

/** The way back in for a sole admin who has forgotten their password. */
export async function invite(email: string): Promise<void> {
  const config = readConfig();
  if (!config.databaseUrl && !existsSync(config.dataDir))
    throw new Error(
      `There is no data in ${config.dataDir}. Set RESUMEGATE_DATA_DIR to the value that the server uses.`,
    );
  await openDatabase(config);
  try {
    const { inviteUrl } = await inviteAgain(
      SYSTEM,
      { email: email.trim().toLowerCase() },
      config.publicUrl ?? localUrl(config),
      new Date(),
    );
    console.log(inviteUrl);
  } finally {
    await closeDatabase();
  }
}

/** A raw "/", "?" or "#" in a password would make part of it the host or the database's name, which errors quote. */
function checkUrl(url: string): void {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new Error("Give a postgresql:// URL.");
  if (/^[^/]*\/\/[^/?#]*[/?#].*@/.test(url) || !URL.canParse(url.replace("@/", "@localhost/")))
    throw new Error('The URL cannot be read. Percent-encode any "/", "?", "#" or "@" in its password.');
}

export async function migrateTo(url: string): Promise<void> {
  checkUrl(url);
  const { dataDir } = readConfig();
  const file = sqliteFile(dataDir);
  if (!existsSync(file))
    throw new Error(`There is no ${file}. Set RESUMEGATE_DATA_DIR to the value that the server uses.`);
  const secret = readSecret(dataDir);
  if (secret === null)
    throw new Error(`There is no secret in ${dataDir}. Set RESUMEGATE_SECRET to the value that the server uses.`);
  setSealingSecret(secret);

  // Both sides need this release's tables, but a file must not be migrated under a running server.
  await withConnection({ dataDir }, "alone", async () => undefined);
  await openDatabase({ dataDir });
  await closeDatabase();

  const counts = await withConnection({ dataDir }, "alone", ({ tables }) =>
    moveToPostgresql(tables, url, secretRow().fingerprint),
  );
  for (const [table, count] of counts) if (count > 0) console.log(`${String(count).padStart(10)}  ${table}`);
  const rows = [...counts.values()].reduce((sum, count) => sum + count, 0);
  console.log(`\nMoved ${rows} rows. The counts match in all ${counts.size} tables.`);
  console.log("Set DATABASE_URL to that URL and start the server, with the same secret.");
  console.log(
    `${file} is now an old copy. Do not start a server on it: that server would not know what has been resumed since.`,
  );
}

/** The way back in where the secret of a PostgreSQL install is lost. */
export async function adoptThisSecret(): Promise<void> {
  const config = readConfig();
  if (!config.databaseUrl)
    throw new Error("Set DATABASE_URL to the value that the server uses. With SQLite, you do not need this command.");
  setSealingSecret(prepareDataDir(config.dataDir));
  await openDatabase(config);
  await adoptSecret().finally(closeDatabase);
  console.log(
    "The database now uses this secret. Give it to every server. Everyone has to sign in again. Enter again what the " +
      "old secret had encrypted: the settings of channels and sources, the ping key, and webhook signing keys.",
  );
}
