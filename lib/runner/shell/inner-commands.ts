import { behindLauncher, readFlockCall, readRepeatedCall, readShellCall } from "@/lib/rules/shell/launchers";
import { roleOfProgram, type Step } from "@/lib/rules/shell/steps";
import { POSIX_SHELL, commandsOf, programOf } from "@/lib/rules/shell/syntax";
import { dialectOf, type Line, type LineWatch } from "./line-watch";
import { OF_LAST_COMMAND } from "./trace";

/** Any other option could make the shell print our code, or refuse it. */
const HARMLESS_OPTION =
  /^([-+][acefluxoCE]*|--(login|noprofile|norc|posix)?|errexit|errtrace|nounset|pipefail|xtrace|noglob|noclobber)$/;

/** How the words of one command are changed, whether they stand in a line or are the wrapped command itself. */
export interface CommandWords {
  values: string[];
  /** The shell could make several words of it, or none. */
  mayBeSplit(at: number): boolean;
  insert(at: number, words: string[]): void;
  /** Puts code in front of a word that is a line. */
  prepend(at: number, code: string): void;
  /** False where the word's text cannot be known, or `rewrite` gives null for it. */
  rewrite(at: number, rewrite: (source: string) => string | null): boolean;
}

export interface Surroundings {
  watch: LineWatch;
  /** The line that holds the command, if one does. */
  line: Line | null;
  rewriteLine(line: Line, within: Step): string | null;
}

/** Follows a command through `nice`, `flock` and their like, to the program or the line that it runs in the end. */
export function watchInnerCommands(words: CommandWords, step: Step, around: Surroundings, from = 0): void {
  const { watch, line } = around;
  const own = words.values.slice(from);
  const launched = behindLauncher(own);
  if (launched !== null) return watchInnerCommands(words, step, around, from + launched);

  step.program = programOf(own);
  if (from > 0) step.role = roleOfProgram(own);
  const watchLine = (at: number, shell: string, options: string[], within: Step): void => {
    const isTraced = options.some((option) => /^-\w*x|^xtrace$/.test(option));
    const rewrite = (source: string): string | null =>
      around.rewriteLine({ source, shell, dialect: dialectOf(shell), isTraced }, within);
    if (options.every((option) => HARMLESS_OPTION.test(option)) && words.rewrite(at, rewrite)) within.role = "group";
  };

  const call = readShellCall(own);
  if (call) return watchLine(from + call.lineAt, own[0] ?? "", call.options, step);

  if (line && evaluatesLine(own)) return watchLine(from + 1, line.shell, line.isTraced ? ["-x"] : [], step);

  const repeated = readRepeatedCall(own);
  // Elsewhere, xargs cuts an argument with a placeholder at 255 bytes.
  if (repeated && process.platform === "linux" && readShellCall(own.slice(repeated.commandAt))) {
    // Its exit code goes to xargs or find, and is judged as theirs.
    const each = watch.addStep("work", null, { isHandled: true, isIgnored: step.isIgnored });
    return watchInnerCommands(words, each, keeping(repeated.placeholder, around), from + repeated.commandAt);
  }

  const flock = readFlockCall(own);
  if (!flock) return;
  const lock = own[flock.lockAt] ?? "";
  if (words.mayBeSplit(from + flock.lockAt) && !/\/|lock/i.test(lock)) return;
  const flockShell = watch.env.SHELL || "/bin/sh";
  if (flock.isLine && (!POSIX_SHELL.test(flockShell) || line?.source.includes("SHELL="))) return;

  let job = step;
  if (flock.heldCode !== null) {
    Object.assign(step, { role: "lock", heldCode: flock.heldCode });
    watch.isWorthwhile = true;
    if (flock.commandAt !== null) job = watch.addStep("work", step);
  }
  if (flock.commandAt === null) {
    if (flock.heldCode === null) step.role = "minor";
    return;
  }

  const at = from + flock.commandAt;
  const sign = `{ ${watch.trace.began(job)} || :; } 2>/dev/null; `;
  if (job !== step && flock.isLine) words.prepend(at, sign);
  else if (job !== step) words.insert(at, signAndRun(sign, own[0] ?? "", line));
  if (flock.isLine) watchLine(at, flockShell, [], job);
  else watchInnerCommands(words, job, around, at);
}

/** An `eval` of several commands that are typed out, and that do not ask about the command before them. */
function evaluatesLine(words: string[]): boolean {
  const text = words[1] ?? "";
  return programOf(words) === "eval" && words.length === 2 && /^[^$`].*[|;]/s.test(text) && !OF_LAST_COMMAND.test(text);
}

/** An input must go to the same places as before, and must not be a command, which could be a list of several. */
function keeping(placeholder: string | undefined, around: Surroundings): Surroundings {
  if (!placeholder) return around;
  const count = (text: string): number => text.split(placeholder).length;
  return {
    ...around,
    rewriteLine(line, within): string | null {
      if (/[$`]/.test(placeholder) || commandsOf(line.source).some(([name]) => name?.includes(placeholder)))
        return null;
      const rewritten = around.rewriteLine(line, within);
      return rewritten !== null && count(rewritten) === count(line.source) ? rewritten : null;
    },
  };
}

/**
 * Flock exits with 1 for a held lock, and so may the job. So a shell notes that the lock was taken, and then becomes
 * the job. A job that cannot be started goes back to flock, for the message and the code that flock gives.
 */
function signAndRun(sign: string, flock: string, line: Line | null): string[] {
  const canStart = 'case $1 in */*) [ -f "$1" ] && [ -x "$1" ];; *) command -v -- "$1" >/dev/null;; esac';
  // Dash would drop the functions that bash has exported.
  const shell = line?.dialect === "bash" ? [line.shell, "--posix"] : ["/bin/sh"];
  return [...shell, "-c", `${sign}${canStart} && exec "$@"; exec "$0" -s /dev/null "$@"`, flock];
}
