import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";

export interface Listening {
  url: string;
  pid: number;
  /** Resident memory. */
  megabytes(): Promise<number>;
  stop(): Promise<unknown>;
}

export async function megabytesOf(pid: number): Promise<number> {
  return Number((await promisify(execFile)("ps", ["-o", "rss=", "-p", String(pid)])).stdout) / 1024;
}

/** Starts a Node program and waits until it says where it listens. */
export async function startListening(args: string[], env: Record<string, string> = {}): Promise<Listening> {
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  for await (const line of createInterface(child.stdout)) {
    const [, url] = /listening on (\S+)/.exec(line) ?? [];
    if (!url) continue;
    // A full pipe would hold the program up.
    setImmediate(() => child.stdout.resume());
    return {
      url,
      pid: child.pid ?? 0,
      megabytes: () => megabytesOf(child.pid ?? 0),
      stop: () => (child.kill() ? once(child, "exit") : Promise.resolve()),
    };
  }
  throw new Error(`${args.join(" ")} ended before it listened.`);
}

/** Its memory, once a second for as long as the work takes. */
export async function memoryDuring(server: Listening, work: Promise<unknown>): Promise<number[]> {
  const samples: number[] = [];
  const ended = work.then(() => true);
  while (!(await Promise.race([ended, setTimeout(1000, false)]))) samples.push(await server.megabytes());
  return samples;
}
