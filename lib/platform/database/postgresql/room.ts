import { disk, write } from "@/lib/platform/database/database";
import { isOutage } from "@/lib/platform/database/errors";
import { execute } from "@/lib/platform/database/sql";

/** About a megabyte. */
const ROWS = 30_000;

/**
 * Throws while a disk that a change has found full still is. A small write proves nothing, because PostgreSQL goes on
 * taking whatever fits into the pages that it has. So this makes a table, which is gone again before anyone can see it.
 */
export async function requireRoom(): Promise<void> {
  if (!disk.foundFull) return;
  await write(async (tx) => {
    await execute(tx, `CREATE UNLOGGED TABLE "RoomOnDisk" AS SELECT generate_series(1, ${ROWS})`);
    await execute(tx, `DROP TABLE "RoomOnDisk"`);
  }).catch((error: unknown) => {
    // A role that may not make tables would never get an answer.
    if (isOutage(error)) throw error;
  });
  disk.foundFull = false;
}
