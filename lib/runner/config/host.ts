import type { ServerClient } from "@/lib/runner/server/server-client";

export type Environment = Record<string, string | undefined>;

/** What the runner takes from the process around it, so that it can run from a command line or inside another program. */
export interface Host {
  server: ServerClient;
  /** What a stage's environment starts from. */
  env: Environment;
  /** Whether a stage's output goes to this process's own. */
  showOutput: boolean;
  /** Ends the running stage and starts no other. Its reason names who asked, such as `SIGTERM`. */
  signal: AbortSignal;
  say(line: string): void;
}
