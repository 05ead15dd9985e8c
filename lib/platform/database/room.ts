import { disk, driver, write } from "./database";
import { isOutage } from "./errors";
import { execute } from "./sql";

const A_MEGABYTE = `WITH RECURSIVE counted (number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM counted WHERE number < 1000)
  SELECT '${"x".repeat(1000)}' AS "filler" FROM counted`;

/**
 * Throws while a disk that a change has found full still is. A small write proves nothing, because a database goes on
 * taking whatever fits into the files that it has. So this makes a table, which is gone again before anyone can see it.
 */
export async function requireRoom(): Promise<void> {
  if (!disk.foundFull) return;
  // PostgreSQL stops altogether when its log has no room, so this must not use up what is left.
  const kind = driver().dialect === "postgresql" ? "UNLOGGED TABLE" : "TABLE";
  await write(async (tx) => {
    await execute(tx, `CREATE ${kind} "RoomOnDisk" AS ${A_MEGABYTE}`);
    await execute(tx, `DROP TABLE "RoomOnDisk"`);
  }).catch((error: unknown) => {
    // A role that may not make tables would never get an answer.
    if (isOutage(error)) throw error;
  });
  disk.foundFull = false;
}
