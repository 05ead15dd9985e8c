import type { Patience } from "@/lib/runner/server/server-client";
import type { Host } from "./host";

const WAITS = {
  /** The run goes on without the server, so waiting only delays production. */
  brief: { retrySeconds: 2, answerSeconds: 10 },
  /** The run stops without it. */
  needed: { retrySeconds: 10 },
  /** Nothing else has the record. */
  lastResort: {},
} as const;

export function patience(host: Host, kind: keyof typeof WAITS): Patience {
  return { giveUp: host.signal, ...WAITS[kind] };
}

/**
 * One limit for all that is asked before a job's command starts, so that no state of the server delays it by more.
 * `held`: without an answer the job would not write, so it is worth waiting longer.
 */
export function patienceAtStart(host: Host, held: boolean): Patience & { deadline: number } {
  const { retrySeconds } = WAITS[held ? "needed" : "brief"];
  const seconds = Math.max(WAITS.brief.retrySeconds, host.server.retrySeconds ?? retrySeconds);
  return { giveUp: host.signal, retrySeconds, deadline: performance.now() + seconds * 1000 };
}
