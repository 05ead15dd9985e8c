import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { parentOf, readProc, readProcLink } from "@/lib/runner/system/process-group";

const SHELL = /^-?(sh|ash|dash|bash|zsh|m?ksh(93)?|t?csh|fish)([-.\d]*)$/;
const CRON = /^crond?$/i;
const CHANGES_USER = /^(sudo|su|runuser|doas)$/;
const READING_LOOP = /\b(while|until)\b.*\bread\b/;
const LONGEST_SCRIPT_BYTES = 1024 * 1024;

interface PipeOrigin {
  /** `unknown` is another user's shell, whose descriptors are hidden. */
  maker: "shell" | "cron" | "program" | "unknown";
  /** The shells above this process that have the same pipe. */
  shells: number[];
}

/** Tells a shell's pipeline from a scheduler's pipe: the nearest ancestor that did not inherit the pipe has made it. */
export function pipeOrigin(descriptor: number): PipeOrigin {
  const pipe = readProcLink(`self/fd/${descriptor}`);
  const shells: number[] = [];
  // A pipe with a name was set up for this command.
  if (pipe?.startsWith("/")) return { maker: "shell", shells };
  const descriptorsOf = (pid: number): (string | null)[] =>
    (descriptor === 0 ? [0] : [1, 2]).map((each) => readProcLink(`${pid}/fd/${each}`));
  // A container's log, as in `> /proc/1/fd/1`.
  if (descriptor > 0 && descriptorsOf(1).includes(pipe)) return { maker: "program", shells };

  let isInDoubt = false;
  for (let pid = parentOf(process.pid); pid !== null; pid = parentOf(pid)) {
    const [held, program] = [descriptorsOf(pid), programOf(pid)];
    const isHidden = held.every((each) => each === null) && readProcLink(`${pid}/exe`) === null;
    if (CRON.test(program)) return { maker: isInDoubt ? "unknown" : "cron", shells };
    if (SHELL.test(program)) {
      if (!isHidden && !held.includes(pipe)) return { maker: "shell", shells };
      isInDoubt ||= isHidden && /[|`]|\$\(/.test(scriptOf(pid) ?? "|");
      shells.push(pid);
    } else if (!held.includes(pipe) && !CHANGES_USER.test(program)) break;
  }
  return { maker: isInDoubt ? "unknown" : "program", shells };
}

/** What a shell that shares the input still needs of it: its own script, or the lines of a loop. */
export function inputNeededBy(shell: number): "script" | "lines" | null {
  if (operandsOf(shell).length === 0) return "script";
  return READING_LOOP.test((scriptOf(shell) ?? "").split(" -- ")[0] ?? "") ? "lines" : null;
}

/** Whether a line such as `resumegate run … && upload` has started this process. A script is not looked into. */
export async function isContinuedInLine(): Promise<boolean> {
  const shell = process.ppid;
  const line = SHELL.test(programOf(shell)) && runsLine(shell) ? operandsOf(shell)[0] : undefined;
  if (!line || !/--job.*&&/s.test(line)) return false;
  const syntax = await import("@/lib/rules/shell/syntax");
  return syntax
    .commandsBeforeAnd(line)
    .some((words) => words.includes("run") && words.some((word) => /^--job\b/.test(word)));
}

function runsLine(shell: number): boolean {
  return wordsOf(shell).some((word) => /^-[a-z]*c[a-z]*$/.test(word));
}

function wordsOf(pid: number): string[] {
  return (readProc(`${pid}/cmdline`) ?? "").split("\0").slice(0, -1);
}

/** BusyBox is many programs, and another user's file is hidden, so the name that it was started by counts there. */
function programOf(pid: number): string {
  const file = path.basename(readProcLink(`${pid}/exe`) ?? "").replace(" (deleted)", "");
  return file && file !== "busybox" ? file : path.basename(wordsOf(pid)[0] ?? "");
}

function operandsOf(shell: number): string[] {
  const words = wordsOf(shell).slice(1);
  const first = words.findIndex((word, at) => !/^[-+]/.test(word) && !/^[-+]\w*o$/.test(words[at - 1] ?? ""));
  return first < 0 || words.slice(0, first).includes("-s") ? [] : words.slice(first);
}

/** The line or the file that a shell runs. Null if it cannot be read. */
function scriptOf(shell: number): string | null {
  const [operand] = operandsOf(shell);
  if (operand === undefined) return null;
  if (runsLine(shell)) return operand;
  try {
    const file = path.resolve(`/proc/${shell}/cwd`, operand);
    const stats = statSync(file);
    return stats.isFile() && stats.size <= LONGEST_SCRIPT_BYTES ? readFileSync(file, "utf8") : null;
  } catch {
    return null;
  }
}
