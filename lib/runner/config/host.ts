import { createHash } from "node:crypto";
import { hostname } from "node:os";
import type { ServerClient, RetryPolicy } from "@/lib/runner/server/server-client";
import type { Environment } from "@/lib/runner/system/environment";
import { bestEffort, readIfThere } from "@/lib/runner/system/files";

/** What the runner takes from the process around it, so that it can run from a command line or inside another program. */
export interface Host {
  server: ServerClient;
  /** What a stage's environment starts from. */
  env: Environment;
  /** Whether a stage's output goes to this process's own. */
  showOutput: boolean;
  /** Ends the running stages and starts no other. Its reason names who asked, such as `SIGTERM`. */
  signal: AbortSignal;
  say(line: string): void;
}

/** Two users or two state folders on one machine share no lock and no journal, so they count as two hosts. */
export function hostKey(stateDirectory: string): string {
  const hash = createHash("sha256").update(`${hostname()}\n${stateDirectory}\n`);
  // Many machines are called localhost.
  bestEffort(() => hash.update(readIfThere("/etc/machine-id") ?? ""));
  return hash.digest("hex").slice(0, 16);
}

const RETRY_POLICIES = {
  /** The run goes on without the server, so waiting only delays production. */
  brief: { retrySeconds: 2, answerSeconds: 10 },
  /** The run stops without it. */
  needed: { retrySeconds: 10 },
  /** Nothing else has the record. */
  lastResort: {},
} as const;

export function retryPolicy(host: Host, kind: keyof typeof RETRY_POLICIES): RetryPolicy {
  return { giveUp: host.signal, ...RETRY_POLICIES[kind] };
}

/**
 * One limit for all that is asked before a job's command starts, so that no state of the server delays it by more.
 * `held`: without an answer the job would not write, so it is worth waiting longer.
 */
export function retryPolicyAtStart(host: Host, held: boolean): RetryPolicy & { deadline: number } {
  const { retrySeconds } = RETRY_POLICIES[held ? "needed" : "brief"];
  const seconds = Math.max(RETRY_POLICIES.brief.retrySeconds, host.server.retrySeconds ?? retrySeconds);
  return { giveUp: host.signal, retrySeconds, deadline: performance.now() + seconds * 1000 };
}
