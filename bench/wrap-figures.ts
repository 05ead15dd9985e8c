import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { makeJobToken, startServer } from "./install";
import { median } from "./load";
import type { Settings } from "./settings";
import { row } from "./sheet";

const PROGRAMS = ["bin/resumegate.js", "dist/resumegate.mjs"];
const PEAK_MEMORY = "grep VmHWM /proc/$PPID/status >&2";
const GIGABYTE = "yes 'a line of a job log, of about the usual length for one' | head -c 1000000000";

type Environment = Record<string, string>;

export async function measureWrapping({ scratch, short }: Settings): Promise<void> {
  const server = await startServer(join(scratch, "wrap-data"));
  try {
    const env = {
      PATH: process.env.PATH ?? "",
      RESUMEGATE_URL: server.url,
      RESUMEGATE_TOKEN: await makeJobToken(server),
      RESUMEGATE_STATE_DIR: resolve(scratch, "wrap-state"),
    };
    await measureStart(env, short ? 3 : 31);
    await measureMemory(env);
  } finally {
    await server.stop();
  }
}

async function measureStart(env: Environment, starts: number): Promise<void> {
  const schedule = ["--cron", "0 9 * * *", "--time-zone", "UTC"];
  const bare: number[] = [];
  const wrapped = PROGRAMS.map((): number[] => []);
  // In turns, so that a change in the machine's load falls on all. The first turn makes the jobs.
  for (let turn = 0; turn <= starts; turn += 1) {
    bare.push((await runNode(["-e", "0"], env)).milliseconds);
    for (const [side, program] of PROGRAMS.entries()) {
      const args = [program, "run", "--job", program, ...schedule, "--period", `turn ${turn}`, "--", "true"];
      const { milliseconds, errors } = await runNode(args, env);
      if (errors) throw new Error(`${program} did not run cleanly: ${errors}`);
      wrapped[side]?.push(milliseconds);
    }
  }
  const base = median(bare.slice(1));
  row(`a bare Node start, median of ${starts}`, `${Math.round(base)} ms`);
  for (const [side, times] of wrapped.entries()) {
    row(`wrapping true with ${PROGRAMS[side]}`, `${Math.round(median(times.slice(1)) - base)} ms more`);
  }
}

async function measureMemory(env: Environment): Promise<void> {
  for (const flags of [[], ["--send-log"]]) {
    const peaks: string[] = [];
    for (const printing of ["true", GIGABYTE]) {
      const command = ["sh", "-c", `${printing}; ${PEAK_MEMORY}`];
      const { errors } = await runNode(["bin/resumegate.js", "run", "--job", "loud", ...flags, "--", ...command], env);
      const [, kilobytes] = /(\d+) kB/.exec(errors) ?? [];
      if (!kilobytes) throw new Error(`The runner's memory could not be read: ${errors}`);
      peaks.push(`${Math.round(Number(kilobytes) / 1024)} MB`);
    }
    row(["runner's peak memory, silent and 1 GB", ...flags].join(" "), peaks.join(" and "));
  }
}

async function runNode(args: string[], env: Environment): Promise<{ milliseconds: number; errors: string }> {
  const began = performance.now();
  const child = spawn(process.execPath, args, { env: env as NodeJS.ProcessEnv, stdio: ["ignore", "pipe", "pipe"] });
  child.stdout.resume();
  const [errors, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}: ${errors}`);
  return { milliseconds: performance.now() - began, errors };
}
