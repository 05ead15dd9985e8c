import { rest } from "@/lib/base/background";
import { log } from "@/lib/base/log";
import { watchPauses } from "@/lib/core/jobs/pauses";
import { driver, write } from "@/lib/platform/database/database";
import { clockFollower } from "./clock/follow-clock";
import { lastPass } from "./health";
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

/** Most passes find nothing to write, so a pass counts for health only once it has written its own time. */
async function passAndProve(followClock: ReturnType<typeof clockFollower>, stopping: AbortSignal): Promise<void> {
  try {
    const { now, toRecord } = await followClock();
    await watchPauses(now);
    await watchPass(now, stopping);
    if (!lastPass.failed && Math.abs(now.getTime() - (lastPass.at?.getTime() ?? 0)) < PROVE_EVERY_MS) return;
    await recordPass(toRecord);
    Object.assign(lastPass, { at: now, failed: false });
  } catch (error) {
    if (!lastPass.failed) log.error(error, "The watcher's pass failed. It keeps trying.");
    lastPass.failed = true;
  }
}

/** Resolves after the first pass, so that nothing is served from before a restart. Gives the function that stops it. */
export async function startWatcher(): Promise<() => Promise<void>> {
  const followClock = clockFollower();
  const stopping = new AbortController();
  await passAndProve(followClock, stopping.signal);
  const running = (async () => {
    while (await rest(PASS_EVERY_MS, stopping.signal)) await passAndProve(followClock, stopping.signal);
  })();
  return () => {
    stopping.abort();
    return running;
  };
}
