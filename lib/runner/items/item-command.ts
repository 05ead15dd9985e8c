import { spawn, type ChildProcess } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import type { Readable } from "node:stream";
import { POSIX_SHELL, quote } from "@/lib/rules/shell/quote";
import { StatedError } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";
import { runSays } from "@/lib/runner/system/run-says";
import { itemVariables, withItemVariable, type NamedItem } from "./check-item";

function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** As a path, so that a wrong name shows before any item is begun, and the shell takes none for a command of its own. */
function findProgram(program: string, { PATH = "/usr/bin:/bin" }: Environment): string {
  if (/^\S*\{\}\S*$/.test(program)) return program;
  const places = program.includes("/") ? [program] : PATH.split(":").map((folder) => path.resolve(folder, program));
  const found = places.find(canRun);
  if (found) return found;
  throw new StatedError(runSays("itemProgramMissing", { program }));
}

/** The place of the line in a command such as `sh -e -c LINE`, or -1. */
function shellLineIn(words: string[]): number {
  const shell = words.findIndex((word) => POSIX_SHELL.test(word));
  const flag = shell < 0 ? -1 : words.findIndex((word, at) => at > shell && /^-[a-zA-Z]*c[a-zA-Z]*$/.test(word));
  return flag < 0
    ? -1
    : words.findIndex((word, at) => at > flag && !/^[-+]/.test(word) && !/^-\w*o$/.test(words[at - 1] ?? ""));
}

/** Gives, for an item, the line that makes a shell run its command and tell its exit code. */
export function itemCommand([program = "", ...args]: string[], env: Environment): (item: NamedItem) => string {
  const words = [findProgram(program, env), ...args];
  const line = shellLineIn(words);
  // Dash drops a variable whose name it cannot hold, such as a function that Bash has exported.
  const odd = Object.entries(env).filter(([name]) => !/^[A-Za-z_]\w*$/.test(name));
  const before = odd.length > 0 ? ["/usr/bin/env", ...odd.map((variable) => variable.join("="))] : [];
  const parts = words.map((word, at) => (at === line ? [withItemVariable(word)] : word.split("{}")));
  return (item) => {
    const variables = Object.entries(itemVariables(env, item)).map(([name, value]) => `${name}=${quote(value)}`);
    const command = [...before, ...parts.map((each) => each.join(item.id))].map(quote);
    return `${[...variables, ...command].join(" ")} </dev/null 3>&-; echo $? >&3\n`;
  };
}

/** Runs commands one after another. A shell starts them, because Node takes three times as long to start a process. */
export class Launcher {
  private readonly shell: ChildProcess;
  private waiting: ((code: number | null) => void) | undefined;
  isGone = false;

  constructor() {
    // Not a process group of its own: whatever ends the stage must end this too.
    this.shell = spawn("/bin/sh", ["-s"], { stdio: ["pipe", "inherit", "inherit", "pipe"] });
    const end = (): void => {
      this.isGone = true;
      this.waiting?.(null);
    };
    this.shell
      .on("error", end)
      .on("close", end)
      .stdin?.on("error", () => undefined);
    (this.shell.stdio[3] as Readable).on("data", (code: Buffer) => this.waiting?.(Number(code.toString())));
  }

  /** Null if the shell itself was killed. */
  run(line: string): Promise<number | null> {
    return new Promise((resolve) => {
      if (this.isGone) return resolve(null);
      this.waiting = resolve;
      this.shell.stdin?.write(line);
    });
  }

  close(): void {
    this.shell.stdin?.end();
  }
}
