import { isDeepStrictEqual } from "node:util";
import type { Connection } from "@/lib/platform/database/connection";
import { insertNamedRows, readNamedRows, quoted, type NamedRow } from "@/lib/platform/database/tables";

// A backup holds people and tokens that may have been removed since. A restore must not let them back in.

/** Parents first. */
const ACCESS_TABLES = ["User", "Account", "Session", "Token", "Invitation", "PingKey"];

export interface PresentAccess {
  rows: Map<string, NamedRow[]>;
  pingChecks: NamedRow[];
}

/**
 * Who has access in the database that is about to be replaced. Null unless that database went on from the backup, as its
 * audit log shows: another install's, or an older one, knows nothing of what was removed.
 */
export async function readPresentAccess({ tables }: Connection, lastEntry?: NamedRow): Promise<PresentAccess | null> {
  const mark = (entry?: NamedRow): unknown[] => [entry?.id, entry?.at, entry?.action, entry?.actorId];
  const [same] = await readNamedRows(tables, "AuditEntry", (entry) => isDeepStrictEqual(mark(entry), mark(lastEntry)));
  if (!same) return null;
  const rows = new Map<string, NamedRow[]>();
  for (const name of ACCESS_TABLES) rows.set(name, await readNamedRows(tables, name));
  return { rows, pingChecks: await readNamedRows(tables, "PingCheck") };
}

async function replaceRows(connection: Connection, rows: Map<string, NamedRow[]>): Promise<void> {
  for (const name of [...rows.keys()].reverse()) await connection.run(`DELETE FROM ${quoted(name)}`);
  for (const [name, each] of rows) await insertNamedRows(connection.tables, name, each);
}

/** Whole, so that a token which took a revoked one's place goes on working too. */
export async function carryAccessOver(connection: Connection, { rows, pingChecks }: PresentAccess): Promise<void> {
  const present = new Map(pingChecks.map((check) => [check.jobKey, check]));
  const checks = (await readNamedRows(connection.tables, "PingCheck")).map((check) => {
    const { uuidHash, sealedUuid, standIn } = present.get(check.jobKey) ?? check;
    return { ...check, uuidHash, sealedUuid, standIn };
  });
  await replaceRows(connection, new Map([...rows, ["PingCheck", checks]]));
}

/** Ends every session and link, and locks every person and token until an admin has reviewed them. */
export async function lockAccess({ run }: Connection): Promise<void> {
  const restoredAt = `(SELECT max("restoredAt") FROM "Restore")`;
  await run(`DELETE FROM "Session"`);
  await run(`DELETE FROM "Invitation"`);
  await run(`UPDATE "User" SET "lockedAt" = ${restoredAt} WHERE "removedAt" IS NULL`);
  await run(`UPDATE "Token" SET "lockedAt" = ${restoredAt} WHERE "revokedAt" IS NULL`);
}
