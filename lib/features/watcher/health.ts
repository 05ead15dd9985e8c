import { oncePerProcess } from "@/lib/base/once-per-process";
import { isRecent } from "@/lib/platform/database/clock-skew";
import type { PartHealth, Progress } from "@/lib/protocol/health";
import type { WatcherHealth } from "@/lib/protocol/periods";

const STALE_AFTER_MS = 20_000;

/** Each process runs its own watcher, and answers for that one. A pass counts once it has found nothing due. */
export const lastPass = oncePerProcess("watcher", () => ({
  at: null as Date | null,
  failed: false,
  /** Set while a pass takes many turns. `at` is the end of the latest. */
  catchingUp: null as (Progress & { at: Date }) | null,
  judgingAgain: null as Progress | null,
}));

export function watcherHealth(now: Date): WatcherHealth {
  const { at, failed, catchingUp } = lastPass;
  const fresh = at !== null && !failed && isRecent(at, now, STALE_AFTER_MS);
  const movesOn = !fresh && !failed && catchingUp && isRecent(catchingUp.at, now, STALE_AFTER_MS);
  return {
    lastPassAt: at?.toISOString() ?? null,
    fresh,
    ...(movesOn && { catchingUp: { done: catchingUp.done, total: catchingUp.total } }),
  };
}

export function watcherPart(now: Date): PartHealth {
  const { lastPassAt: at, fresh, catchingUp } = watcherHealth(now);
  const { failed, judgingAgain } = lastPass;
  const isStarting = at === null && !failed && !lastPass.catchingUp;
  const status = fresh ? "ok" : catchingUp || isStarting ? "unknown" : "error";
  const progress = { ...(catchingUp && { catchingUp }), ...(judgingAgain && { judgingAgain }) };
  return { kind: "watcher", name: null, status, at, cause: null, ...progress };
}
