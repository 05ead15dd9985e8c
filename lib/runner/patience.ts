import type { Host } from "./host";
import type { Patience } from "./server-client";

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
