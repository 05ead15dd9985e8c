import { hostname } from "node:os";
import type { Host } from "@/lib/runner/config/host";
import { runAgent } from "@/lib/runner/runs/agent";
import { thisHost } from "./this-host";

export interface AgentFlags {
  config?: string;
  name?: string;
  finishWithin?: number;
}

/** Aborts that long after the host's own signal. */
function afterGrace({ signal, say }: Host, seconds: number): AbortSignal {
  const late = new AbortController();
  signal.addEventListener("abort", () => {
    say(`The agent is shutting down, and takes no more resume requests. A running resume has ${seconds} s to finish.`);
    setTimeout(() => late.abort(signal.reason), seconds * 1000).unref();
  });
  return late.signal;
}

export async function agent(jobs: string[], { config, name = hostname(), finishWithin }: AgentFlags): Promise<void> {
  const host = thisHost();
  const signal = finishWithin ? afterGrace(host, finishWithin) : host.signal;
  await runAgent({ ...host, signal }, { name, configFile: config, jobs, until: host.signal });
}
