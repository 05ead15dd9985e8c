import { hostname } from "node:os";
import { runAgent } from "@/lib/runner/agent";
import { thisHost } from "./this-host";

export async function agent(jobs: string[], options: { config?: string; name?: string }): Promise<void> {
  await runAgent(thisHost(), { name: options.name ?? hostname(), configFile: options.config, jobs });
}
