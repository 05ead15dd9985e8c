import { log } from "@/lib/base/log";
import { horizon } from "@/lib/platform/database/clock-skew";
import { read } from "@/lib/platform/database/database";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { pullBack, releaseOutbox } from "./pull-back";
import type { Step } from "./step";

/** With no leap to account for it, a longer step is taken for a clock that has lost its time, as after a cold start. */
const LONGEST_BELIEVED_MS = 2 * DAY;
/** Several recorded passes. A server that still writes times ahead would undo the work, and alerts would flap. */
const WRITER_GONE_MS = 10_000;
/** Work that was under way at the step ends later, and stores the time at which it began. */
const AGAIN_AFTER_MS = 60_000;

/** Waits are timed by `performance.now()`, which no step moves. */
interface Memory {
  /** This server's last pass. Null before its first. */
  passedAt: Date | null;
  ahead?: { at: Date; seenAt: number };
  again?: { step: Step; at: number };
  disbelieved?: boolean;
}

async function stepFrom(latest: Date, recorded: Date, now: Date): Promise<Step> {
  const spans = await read().unwatchedSpan.count({ where: { beganAt: { lte: horizon(now) }, endedAt: { gt: now } } });
  return { ms: latest.getTime() - now.getTime(), leapt: spans > 0 || recorded <= horizon(now) };
}

/** Whether the time that lies ahead was left by a clock that no server has any more. */
function isLeftBehind(memory: Memory, latest: Date, now: Date): boolean {
  if (memory.passedAt === null || memory.passedAt > horizon(now)) return true;
  if (memory.ahead?.at.getTime() !== latest.getTime()) memory.ahead = { at: latest, seenAt: performance.now() };
  return performance.now() - memory.ahead.seenAt > WRITER_GONE_MS;
}

/** Gives the recorded pass where it has to stay ahead of this server's clock. */
async function follow(memory: Memory): Promise<Date | null> {
  const pass = await read().watcherPass.findUnique({ where: { id: 1 } });
  const now = new Date();
  const recorded = pass?.at ?? now;
  const latest = memory.passedAt && memory.passedAt > recorded ? memory.passedAt : recorded;
  if (latest <= horizon(now)) {
    memory.disbelieved = false;
    if (memory.again && performance.now() > memory.again.at) {
      await pullBack(memory.again.step);
      delete memory.again;
    }
    return null;
  }
  if (memory.disbelieved || !isLeftBehind(memory, latest, now)) return recorded;

  const step = await stepFrom(latest, recorded, now);
  if (!step.leapt && step.ms > LONGEST_BELIEVED_MS) {
    log.error(`The clock says ${now.toISOString()}, and the database was in use at ${latest.toISOString()}.`);
    await releaseOutbox();
    memory.disbelieved = true;
    return recorded;
  }
  log.warn(`The clock has gone back from ${latest.toISOString()}. Times that were stored ahead are pulled back.`);
  await pullBack(step, { from: latest });
  memory.again = { step, at: performance.now() + AGAIN_AFTER_MS };
  return null;
}

/** Gives the function that times each pass. It first deals with a step back of this server's clock, or of another's. */
export function clockFollower(): () => Promise<{ now: Date; toRecord: Date }> {
  const memory: Memory = { passedAt: null };
  return async () => {
    const ahead = await follow(memory);
    const now = (memory.passedAt = new Date());
    return { now, toRecord: ahead ?? now };
  };
}
