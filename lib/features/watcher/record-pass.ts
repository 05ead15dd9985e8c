import { driver, write } from "@/lib/platform/database/database";
import { saveRows } from "@/lib/platform/database/sql";

/** Several times the gap between two recorded passes, so that a slow one is no outage. */
const UNWATCHED_AFTER_MS = 15_000;
/** A time further ahead than this came from a clock that has since been put right. */
const WIDEST_SKEW_MS = 600_000;

/** Stores the time of a good pass. All servers share it, so a gap before it means that none of them was watching. */
export function recordPass(now: Date): Promise<void> {
  return write(async (tx) => {
    await driver().lockName(tx, "watcher pass");
    const last = await tx.watcherPass.findUnique({ where: { id: 1 } });
    // Another server's clock may be ahead. Going back would make up a gap at its next pass.
    if (last && last.at > now && last.at.getTime() - now.getTime() < WIDEST_SKEW_MS) return;
    if (last && now.getTime() - last.at.getTime() > UNWATCHED_AFTER_MS) {
      // A long catch-up belongs to the outage before it.
      const { count } = await tx.unwatchedSpan.updateMany({ where: { endedAt: last.at }, data: { endedAt: now } });
      if (count === 0) await tx.unwatchedSpan.create({ data: { beganAt: last.at, endedAt: now } });
    }
    await saveRows(tx, "WatcherPass", [{ id: 1, at: now }]);
  });
}
