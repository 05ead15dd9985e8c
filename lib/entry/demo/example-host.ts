import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parse, stringify } from "yaml";
import { packageRoot } from "@/lib/base/package-root";
import type { JobInput } from "@/lib/protocol/job-definition";
import type { Stage } from "@/lib/rules/decision/stages";
import type { Host } from "@/lib/runner/config/host";
import { runAgent } from "@/lib/runner/runs/agent";
import { ServerClient, type ServerAddress } from "@/lib/runner/server/server-client";
import type { Environment } from "@/lib/runner/system/environment";

/** Makes a run that is bound to time out do so quickly. A resume waits as long as usual. */
export const SHORT_NOTIFY_TIMEOUT = { NOTIFY_TIMEOUT_SECONDS: "1" };

export const HOST_NAME = "example-host";

/** A quiet host inside this process. Its stages get this same Node, and none of this process's secrets. */
export function exampleHost(address: ServerAddress, signal: AbortSignal): Host {
  const PATH = [path.dirname(process.execPath), process.env.PATH].filter(Boolean).join(path.delimiter);
  return { server: new ServerClient(address), env: { PATH }, showOutput: false, signal, say: () => undefined };
}

export function withEnv(host: Host, env: Environment): Host {
  return { ...host, env: { ...host.env, ...env } };
}

/** Returns once the server has heard from the agent. `ended` settles when the agent and its runs have. */
export async function startAgent(
  host: Host,
  configFile: string,
  until: AbortSignal = host.signal,
): Promise<{ ended: Promise<unknown> }> {
  let onOnline = (): void => undefined;
  const online = new Promise<void>((resolve) => (onOnline = resolve));
  const agent = runAgent(host, { name: HOST_NAME, configFile, until, onOnline });
  await Promise.race([online, agent]);
  // If its token is revoked later, the dashboard shows it as offline.
  return { ended: agent.catch(() => undefined) };
}

/** What differs from an example's own definition. */
export interface ExampleJob extends JobInput {
  /** Its folder in `examples`. Default: `daily-report`. */
  example?: "daily-report" | "invoices" | "warehouse";
  /** The example's job that it copies, if that has another name. */
  like?: string;
  env?: Record<string, string>;
  stages?: (Stage & { run: string })[];
}

/**
 * Writes a resumegate.yaml into `folder` that runs an example's programs under each of the given names, with their data
 * in that folder too. Gives the file's path.
 */
export function writeExampleConfig(folder: string, jobs: Record<string, ExampleJob>): string {
  const entries = Object.entries(jobs).map(([name, { example = "daily-report", like = name, env, ...changes }]) => {
    const directory = path.join(packageRoot(), "examples", example);
    const defined: Record<string, unknown> = parse(readFileSync(path.join(directory, "resumegate.yaml"), "utf8")).jobs;
    // An example of one job runs under any name.
    const own = defined[example] ?? defined[like];
    return [name, { ...Object(own), ...changes, directory, env: { EXAMPLE_DATA: path.resolve(folder), ...env } }];
  });

  const file = path.resolve(folder, "resumegate.yaml");
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${file}.new`, stringify({ jobs: Object.fromEntries(entries) }, { aliasDuplicateObjects: false }));
  renameSync(`${file}.new`, file);
  return file;
}
