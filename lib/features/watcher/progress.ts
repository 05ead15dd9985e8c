import { log } from "@/lib/base/log";
import { read } from "@/lib/platform/database/database";
import type { Progress } from "@/lib/protocol/health";
import { lastPass, watcherHealth } from "./health";
import { OUTDATED, type Turn } from "./watch-pass";

const LOG_EVERY_MS = 5000;

/** Logs long work as it begins, now and then while it lasts, and with null when it has ended. */
function progressLog(underWay: string, ended: string): (progress: Progress | null) => void {
  let times: { began: number; logged: number } | null = null;
  return (progress) => {
    const now = performance.now();
    if (!progress) {
      if (times) log.info(`${ended} It took ${Math.ceil((now - times.began) / 1000)} s.`);
      times = null;
    } else if (!times || now - times.logged >= LOG_EVERY_MS) {
      log.info(`${underWay}: ${progress.done} of ${progress.total}.`);
      times = { began: times?.began ?? now, logged: now };
    }
  };
}

/** What is left is counted in the database, because another server may be doing its share. */
async function catchingUp(now: Date): Promise<Progress> {
  const where = { nextLookAt: { lte: now } };
  const left = (await read().job.count({ where })) + (await read().period.count({ where }));
  const total = Math.max(lastPass.catchingUp?.total ?? 0, left);
  return { done: total - left, total };
}

/** These may be millions, so they are counted once. */
async function judgingAgain({ judgedAgain }: Turn): Promise<Progress> {
  const { done, total } = lastPass.judgingAgain ?? {
    done: 0,
    total: judgedAgain + (await read().period.count({ where: OUTDATED })),
  };
  return { done: Math.min(done + judgedAgain, total), total };
}

/** Gives the function that tells the log and the health page how far each turn has come. */
export function progressReporter(): (turn: Turn, now: Date) => Promise<void> {
  const logCatchUp = progressLog(
    "Catching up on the jobs and periods that came due while no server was watching",
    "The watcher has caught up.",
  );
  const logRules = progressLog(
    "Judging older periods again by this release's rules",
    "All periods have been judged by this release's rules.",
  );
  return async (turn, now) => {
    lastPass.catchingUp = turn.caughtUp ? null : { ...(await catchingUp(now)), at: new Date() };
    // A busy moment, as when all jobs are due at once, is no outage.
    const shown = watcherHealth(new Date()).catchingUp;
    if (turn.caughtUp) logCatchUp(null);
    else if (shown && shown.done < shown.total) logCatchUp(shown);
    if (!turn.caughtUp) return;
    lastPass.judgingAgain = turn.hasOutdated ? await judgingAgain(turn) : null;
    logRules(lastPass.judgingAgain);
  };
}
