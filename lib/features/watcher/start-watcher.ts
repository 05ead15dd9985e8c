import { rest } from "@/lib/base/background";
import { log } from "@/lib/base/log";
import { watchPauses } from "@/lib/core/jobs/pauses";
import { driver, read, write } from "@/lib/platform/database/database";
import { requireRoom } from "@/lib/platform/database/room";
import { clockFollower } from "./clock/follow-clock";
import { lastPass } from "./health";
import { progressReporter } from "./progress";
import { watchPass } from "./watch-pass";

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
    await tx.watcherPass.upsert({ where: { id: 1 }, create: { id: 1, at: now }, update: { at: now } });
  });
}

const PASS_EVERY_MS = 500;
const PROVE_EVERY_MS = 3000;
/** Between two turns of a long pass, the clock is read again, and alerts and plans move on. */
const TURN_MS = 500;

/** Gives the function that takes one turn, which gives whether more work is waiting. */
function turnTaker(stopping: AbortSignal): () => Promise<boolean> {
  const followClock = clockFollower();
  const report = progressReporter();
  return async () => {
    try {
      const { now, toRecord } = await followClock();
      await watchPauses(now);
      const turn = await watchPass(now, stopping, TURN_MS);
      if (stopping.aborted) return false;
      await requireRoom();
      const isProved = !lastPass.failed && Math.abs(now.getTime() - (lastPass.at?.getTime() ?? 0)) < PROVE_EVERY_MS;
      // Most passes find nothing to write, so a pass counts for health only once it has written its own time.
      if (turn.caughtUp && !isProved) {
        await recordPass(toRecord);
        lastPass.at = now;
      }
      lastPass.failed = false;
      await report(turn, now);
      return !turn.caughtUp || turn.hasOutdated;
    } catch (error) {
      if (!lastPass.failed) log.error(error, "The watcher's pass failed. It keeps trying.");
      lastPass.failed = true;
      return false;
    }
  };
}

/** Whether no pass has ended since a backup was restored. */
async function followsRestore(): Promise<boolean> {
  const pass = await read().watcherPass.findUnique({ where: { id: 1 } });
  return (await read().restore.count({ where: { restoredAt: { gte: pass?.at } } })) > 0;
}

/** Resolves after one turn, and catches up on the rest in the background. Gives the function that stops it. */
export async function startWatcher(): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const takeTurn = turnTaker(stopping.signal);
  const mustCatchUp = await followsRestore();
  let hasMore = await takeTurn();
  // A period whose run the backup lacks could be started a second time until it has been put in doubt.
  while (mustCatchUp && hasMore && lastPass.catchingUp) hasMore = await takeTurn();
  const running = (async () => {
    while (await rest(hasMore ? 0 : PASS_EVERY_MS, stopping.signal)) hasMore = await takeTurn();
  })();
  return () => {
    stopping.abort();
    return running;
  };
}
