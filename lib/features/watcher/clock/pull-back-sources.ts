import { lockJobsOf, lockSource } from "@/lib/core/sources/lock-source";
import { horizon } from "@/lib/platform/database/clock-skew";
import { read, write } from "@/lib/platform/database/database";
import { trueTime, type Step } from "./step";

/** A sync that is dated ahead would vouch for runs that it cannot have seen, and its source would never go stale. */
export async function pullBackSources(step: Step): Promise<void> {
  for (const { id } of await read().source.findMany({ where: { removedAt: null }, select: { id: true } })) {
    await write(async (tx) => {
      const source = await lockSource(tx, id);
      const now = new Date();
      const staleAt = new Date(now.getTime() + source.staleSeconds * 1000);
      if (source.staleAt <= horizon(staleAt) && (source.syncedAt ?? now) <= horizon(now)) return;
      const syncedAt = source.syncedAt && new Date(trueTime(source.syncedAt.getTime(), step, now));
      await tx.source.update({ where: { id }, data: { syncedAt, staleAt } });
      await lockJobsOf(tx, source);
      await tx.job.updateMany({
        where: { sourceId: id, sourceSyncedAt: { gt: now } },
        data: { sourceSyncedAt: syncedAt },
      });
      await tx.job.updateMany({
        where: { sourceId: id, sourceStaleAt: { gt: staleAt } },
        data: { sourceStaleAt: staleAt },
      });
    });
  }
}
