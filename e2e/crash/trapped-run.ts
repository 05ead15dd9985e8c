import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { readLines } from "@/lib/runner/system/files";
import { processIsAlive } from "@/lib/runner/system/process-group";
import { until } from "./until";

const TRAP = new URL("trap.mjs", import.meta.url).href;

export interface Point {
  name: string;
  /** Whose point it is. None for the runner's own. */
  stage?: string;
  /** The stage that the runner has only just started. */
  child?: string;
  pid: number;
}

export interface Launch {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  /** Where the trap may keep its files. */
  scratch: string;
}

/** Starts a command whose Node processes stop at the points named in `holds`, until they are killed or released. */
export function startTrapped({ command: [program, ...args], cwd, env, scratch }: Launch, holds: string[] = []) {
  const folder = mkdtempSync(path.join(scratch, "trap-"));
  const trap = { NODE_OPTIONS: `--import=${TRAP}`, CRASH_TRAP: JSON.stringify({ folder, holds }) };
  const PATH = [path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
  const parent = spawn(program!, args, {
    cwd,
    env: { PATH, ...env, ...trap } as any,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let output = "";
  parent.stderr.on("data", (text) => (output += text));
  const exited = once(parent, "exit").then(([code, signal]) => ({ code, signal }));
  const reached = () => readLines<Point>(path.join(folder, "reached.jsonl"));
  const find = (name: string) => reached().find((point) => point.name === name);

  return {
    exited,
    reached,
    output: () => output,
    async held() {
      const hasEnded = () => parent.exitCode !== null || parent.signalCode !== null;
      await until(holds.join(" and "), () => holds.every(find) || hasEnded());
      if (hasEnded()) throw new Error(`It ended before ${holds.join(" and ")}:\n${output}`);
    },
    async killParent() {
      parent.kill("SIGKILL");
      if ((await exited).signal !== "SIGKILL") throw new Error(`It had ended before the kill:\n${output}`);
    },
    /** It is held, so it can end in no other way. The kill throws if it is not there. */
    async killStage(heldAt?: string) {
      const { pid } = (heldAt ? [heldAt] : holds).map(find).find((point) => point?.stage)!;
      process.kill(pid, "SIGKILL");
      await until("the stage to die", () => !processIsAlive(pid));
    },
    release: () => writeFileSync(path.join(folder, "go"), ""),
    /** Orphans too. */
    allEnded: () => until("its processes to end", () => !reached().some(({ pid }) => processIsAlive(pid))),
  };
}
