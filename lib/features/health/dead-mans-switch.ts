import { rest } from "@/lib/base/background";
import { because, type Cause } from "@/lib/base/cause";
import { log } from "@/lib/base/log";
import { oncePerProcess } from "@/lib/base/once-per-process";
import { outboxHealth } from "@/lib/features/outbox/health";
import { watcherHealth } from "@/lib/features/watcher/health";
import { postOnce } from "@/lib/platform/outgoing/post-once";
import type { PartHealth } from "@/lib/protocol/health";
import { clockHealth } from "./host-health";
import { allAlertsFail } from "./overall";

interface Settings {
  url: string;
  everySeconds: number;
}

const LOOK_EVERY_MS = 1000;
const TIMEOUT_SECONDS = 5;
/** How late a ping may be before the switch itself shows as a fault. */
const SLACK_MS = 30_000;

const pings = oncePerProcess("dead-mans-switch", () => ({
  /** Null where no address is set. */
  everyMs: null as number | null,
  startedAt: 0,
  takenAt: null as Date | null,
  failure: null as Cause | null,
}));

export async function deadMansSwitchHealth(now: Date): Promise<PartHealth[]> {
  const { everyMs, startedAt, takenAt, failure } = pings;
  if (everyMs === null) return [];
  const stale = Math.abs(now.getTime() - (takenAt?.getTime() ?? startedAt)) > everyMs + SLACK_MS;
  const status = failure || stale ? "error" : takenAt ? "ok" : "unknown";
  return [
    { kind: "dead_mans_switch", name: null, status, at: takenAt?.toISOString() ?? null, cause: null, ...failure },
  ];
}

/** The time of the watcher's last pass, if it is known to be well and an alert could reach someone. */
async function lastGoodPass(): Promise<string | null> {
  const parts = await Promise.all([outboxHealth(new Date()), clockHealth(new Date())]).catch(() => null);
  const { fresh, lastPassAt } = watcherHealth(new Date());
  return fresh && parts && !allAlertsFail(parts.flat()) ? lastPassAt : null;
}

async function ping(url: string): Promise<void> {
  const reply = await postOnce({ url, headers: {}, body: "", timeoutSeconds: TIMEOUT_SECONDS });
  const refusal = reply.outcome === "answered" && reply.status >= 300 ? because(`HTTP ${reply.status}`) : null;
  const failure = reply.outcome === "answered" ? refusal : because(reply.statement ?? reply.cause);
  if (failure && !pings.failure) log.warn(`The dead-man's switch did not take its ping: ${failure.cause}`);
  Object.assign(pings, { failure, takenAt: failure ? pings.takenAt : new Date() });
}

/** Pings an outside address while all is well, so that something else raises the alarm when the pings stop. */
export function startDeadMansSwitch(settings: Settings | undefined): () => Promise<void> {
  if (!settings) return async () => undefined;
  const everyMs = settings.everySeconds * 1000;
  Object.assign(pings, { everyMs, startedAt: Date.now() });
  const stopping = new AbortController();
  const running = (async () => {
    let pingedFor: string | null = null;
    let wait: number;
    do {
      const pass = await lastGoodPass();
      wait = LOOK_EVERY_MS;
      // Each ping stands for a pass of its own.
      if (pass === null || pass === pingedFor) continue;
      [pingedFor, wait] = [pass, everyMs];
      await ping(settings.url);
    } while (await rest(wait, stopping.signal));
  })();
  return () => {
    stopping.abort();
    return running;
  };
}
