import { spawn } from "node:child_process";
import path from "node:path";

export const RESUMEGATE_BIN = path.resolve(import.meta.dirname, "../../bin/resumegate.js");

export interface Started {
  pid: number;
  /** Standard output and error so far. */
  output(): string;
  /** Resolves with the exit code, or null after a signal that it did not handle. */
  exited: Promise<number | null>;
  /** Rejects if the process ends without having printed it. */
  printed(pattern: RegExp): Promise<RegExpExecArray>;
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Starts a Node program that sees none of the RESUMEGATE_ settings or the database of whoever runs the tests. */
export function startNode(args: string[], options: { cwd?: string; env?: Record<string, string> } = {}): Started {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(RESUMEGATE_|DATABASE_URL$)/.test(name));
  const child = spawn(process.execPath, args, {
    cwd: options.cwd,
    env: { ...Object.fromEntries(inherited), ...options.env } as NodeJS.ProcessEnv,
    stdio: ["ignore", "pipe", "pipe"],
  });

  let output = "";
  let closed = false;
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
  const exited = new Promise<number | null>((resolve) => child.on("close", resolve)).finally(() => (closed = true));
  const gone = new Promise<number | null>((resolve) => child.on("exit", resolve));

  return {
    pid: child.pid!,
    output: () => output,
    exited,
    async printed(pattern) {
      for (;;) {
        const match = pattern.exec(output);
        if (match) return match;
        if (closed) throw new Error(`It ended without printing ${pattern}:\n${output}`);
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
    },
    // Not `exited`: a stage that outlives a killed runner keeps the pipes open.
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return gone;
    },
  };
}
