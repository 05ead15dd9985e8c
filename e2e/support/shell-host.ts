import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { endProcess, removeFolder } from "./clean-up";
import { BIN } from "./server";

/** An empty home with `resumegate` in it. Its programs see only the variables that they are given. */
export function shellHost() {
  const home = realpathSync(mkdtempSync(path.join(tmpdir(), "resumegate-host-")));
  onTestFinished(() => removeFolder(home));
  function write(name: string, text: string) {
    writeFileSync(path.join(home, name), text, { mode: 0o755 });
    return path.join(home, name);
  }
  async function run([program, ...args]: string[], env: object = {}, input: string | Buffer = "") {
    const child = spawn(program!, args, { cwd: home, env: { HOME: home, PATH: "/usr/bin:/bin", ...env } as any });
    onTestFinished(() => endProcess(child));
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
    // It may end before it has read anything.
    child.stdin.on("error", () => undefined).end(input);
    const [code] = await once(child, "close");
    return { code: code as number | null, ...printed };
  }
  const resumegate = write("resumegate", `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`);
  return { home, write, run, resumegate };
}
