import { oncePerProcess } from "@/lib/base/once-per-process";
import { isRecent } from "@/lib/platform/database/clock-skew";
import type { PartHealth } from "@/lib/protocol/health";
import type { WatcherHealth } from "@/lib/protocol/periods";

const STALE_AFTER_MS = 20_000;

/** Each process runs its own watcher, and answers for that one. */
export const lastPass = oncePerProcess("watcher", () => ({ at: null as Date | null, failed: false }));

export function watcherHealth(now: Date): WatcherHealth {
  const { at, failed } = lastPass;
  return {
    lastPassAt: at?.toISOString() ?? null,
    fresh: at !== null && !failed && isRecent(at, now, STALE_AFTER_MS),
  };
}

export function watcherPart(now: Date): PartHealth {
  const { lastPassAt: at, fresh } = watcherHealth(now);
  const status = fresh ? "ok" : at === null && !lastPass.failed ? "unknown" : "error";
  return { kind: "watcher", name: null, status, at, cause: null };
}
