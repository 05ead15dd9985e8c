import { execFile } from "node:child_process";
import { promisify } from "node:util";

export interface PowerEvent {
  what: "reboot" | "shutdown";
  at: number;
}

const EVENT = /^(reboot|shutdown) +system .*?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:?\d\d)/gm;

/** The boots and orderly shutdowns in the system's login records (wtmp), oldest first. None where it keeps none. */
export async function readPowerLog(file?: string): Promise<PowerEvent[]> {
  const args = ["-x", "--time-format", "iso", ...(file ? ["-f", file] : []), "reboot", "shutdown"];
  const env = { PATH: "/usr/bin:/bin", LC_ALL: "C" } as unknown as NodeJS.ProcessEnv;
  const { stdout } = await promisify(execFile)("last", args, { env, timeout: 5000 }).catch(() => ({ stdout: "" }));
  return [...stdout.matchAll(EVENT)]
    .map(([, what, time = ""]) => ({ what: what as PowerEvent["what"], at: Date.parse(time) }))
    .reverse();
}
