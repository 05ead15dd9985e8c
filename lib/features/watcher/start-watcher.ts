import { setTimeout } from "node:timers/promises";
import { log } from "@/lib/base/log";
import { endPauses } from "@/lib/core/jobs/end-pauses";
import { clockFollower } from "./clock/follow-clock";
import { lastPass } from "./health";
import { recordPass } from "./record-pass";
import { watchPass } from "./watch-pass";

const PASS_EVERY_MS = 500;
const PROVE_EVERY_MS = 3000;

/** Most passes find nothing to write, so a pass counts for health only once it has written its own time. */
async function passAndProve(followClock: ReturnType<typeof clockFollower>, stopping: AbortSignal): Promise<void> {
  try {
    const { now, toRecord } = await followClock();
    await endPauses(now);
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
    while (await setTimeout(PASS_EVERY_MS, true, { signal: stopping.signal }).catch(() => false))
      await passAndProve(followClock, stopping.signal);
  })();
  return () => {
    stopping.abort();
    return running;
  };
}
