import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { endProcess } from "./clean-up";
import { RESUMEGATE_BIN } from "./example-process";

/** The command line with someone at its keyboard. It sees only the variables that it is given. */
export function typedCommand(args: string[], env: Record<string, string> = {}, cwd?: string) {
  const child = spawn(process.execPath, [RESUMEGATE_BIN, ...args], { cwd, env: env as NodeJS.ProcessEnv });
  onTestFinished(() => endProcess(child));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
  // It may have ended before it read anything.
  child.stdin.on("error", () => undefined);
  const closed = once(child, "close");
  const type = (...lines: string[]) => void child.stdin.write(lines.map((line) => `${line}\n`).join(""));
  return {
    type,
    asks: (text: string) => expect.poll(() => output).toContain(text),
    /** Types these lines, ends the input, and waits for the command to end. */
    async finish(...lines: string[]) {
      type(...lines);
      child.stdin.end();
      const [code] = await closed;
      return { code: code as number | null, output };
    },
  };
}
