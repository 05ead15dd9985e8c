import { lockJobsOf } from "@/lib/core/sources/lock-source";
import { announce } from "@/lib/platform/database/changes";
import { driver, read, write } from "@/lib/platform/database/database";
import { tellDown } from "./tell";

/** Tells people of each source that has gone stale. */
export async function passSources(now: Date): Promise<void> {
  const untold = { removedAt: null, alertKey: null, staleAt: { lt: now } };
  for (const { id } of await read().source.findMany({ where: untold, select: { id: true } })) {
    await write(async (tx) => {
      await driver().lockName(tx, `source/${id}`);
      // A sync, a removal or another server may have come first.
      const source = await tx.source.findFirst({ where: { id, ...untold } });
      if (!source) return;
      await tellDown(tx, source, now);
      for (const { name } of [source, ...(await lockJobsOf(tx, source))]) announce("job", name);
    });
  }
}
