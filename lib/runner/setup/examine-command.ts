import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, statSync } from "node:fs";
import path from "node:path";
import type { Environment } from "@/lib/runner/config/host";
import { error, warning, type Diagnosis } from "./diagnosis";

const INTERPRETER = /^(node|python[\d.]*|ruby|perl|php|(ba|da|z)?sh)$/;
const PLAIN_WORD = /^[\p{L}\p{N}_./+-]+$/u;

/** Runs none of it. Of a shell line, only the syntax and the first program can be judged that way. */
export function examineCommand(run: string | string[], directory: string, env: Environment): Diagnosis | null {
  const shell = (...args: string[]): { status: number | null; stderr: string } =>
    spawnSync("/bin/sh", args, { cwd: directory, env: env as NodeJS.ProcessEnv, encoding: "utf8" });
  if (typeof run === "string") {
    const { status, stderr } = shell("-n", "-c", run);
    if (status !== 0) return error(`The shell cannot read this line (${stderr.trim()}).`);
  }

  const [program, script] = typeof run === "string" ? plainStart(run) : run;
  // The runner puts itself on its stages' PATH.
  if (!program || program === "resumegate") return null;
  if (program.includes("/")) {
    const file = path.resolve(directory, program);
    if (!existsSync(file)) return error(`${file} does not exist.`);
    if (!statSync(file).isFile() || !mayAccess(file, constants.X_OK)) return error(`${file} is not executable.`);
  } else if (shell("-c", 'command -v -- "$1"', "sh", program).status !== 0) {
    return error(`There is no command "${program}" on the PATH.`);
  }

  if (!script || script.startsWith("-") || !INTERPRETER.test(path.basename(program))) return null;
  const file = path.resolve(directory, script);
  if (existsSync(file)) return null;
  // Node finds a script without its extension too.
  return (path.extname(file) ? error : warning)(`${file} does not exist.`);
}

export function mayAccess(file: string, mode: number): boolean {
  try {
    accessSync(file, mode);
    return true;
  } catch {
    return false;
  }
}

/** The first words of a line, as far as the shell would take them literally. */
function plainStart(line: string): string[] {
  const words = (line.trim().split("\n")[0] ?? "").split(/\s+/);
  const end = words.findIndex((word) => !PLAIN_WORD.test(word));
  return words[1]?.startsWith("(") ? [] : words.slice(0, end < 0 ? undefined : end);
}
