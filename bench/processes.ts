import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Listening {
  url: string;
  pid: number;
  /** Resident memory. */
  megabytes(): number;
  stop(): Promise<unknown>;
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
    return {
      url,
      pid: child.pid ?? 0,
      megabytes: () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)], { encoding: "utf8" })) / 1024,
      stop: () => (child.kill() ? once(child, "exit") : Promise.resolve()),
    };
  }
  throw new Error(`${args.join(" ")} ended before it listened.`);
}
