import type { Command, DoubleQuotedChild, Word, WordPart } from "unbash";
import { behindLauncher, readFlockCall, readRepeatedCall, readShellCall } from "@/lib/rules/shell/launchers";
import { roleOfProgram, type Step } from "@/lib/rules/shell/steps";
import { POSIX_SHELL, quote } from "@/lib/rules/shell/quote";
import { commandsOf, programOf, wordsOf } from "@/lib/rules/shell/syntax";
import { dialectOf, OF_LAST_COMMAND, type Line, type LineWatch, type Changes } from "./line-watch";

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

export interface DrillContext {
  watch: LineWatch;
  /** The line that holds the command, if one does. */
  line: Line | null;
  rewriteLine(line: Line, within: Step): string | null;
}

/** Follows a command through `nice`, `flock` and their like, to the program or the line that it runs in the end. */
export function watchInnerCommands(words: CommandWords, step: Step, around: DrillContext, from = 0): void {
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
function keeping(placeholder: string | undefined, around: DrillContext): DrillContext {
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

/** A value made of these alone cannot change how the inner line is parsed. */
const HARMLESS_VALUE = "A-Za-z0-9_./:@+,%-";
const VARIABLE = /^\$(\{[A-Za-z]\w*\}|[A-Za-z]\w*)$/;

/** The words of a command in a line. Changes to them are added to `changes`. */
export function wordsInLine(command: Command, line: Line, watch: LineWatch, changes: Changes): CommandWords {
  const nodes = [command.name, ...command.args];
  const wordAt = (at: number): Word | undefined => (nodes[at]?.type === "Word" ? nodes[at] : undefined);
  const putBefore = (at: number, text: string): void => {
    const pos = nodes[at]?.pos ?? command.end;
    changes.replacements.push({ pos, end: pos, text });
  };
  return {
    values: wordsOf(command),
    mayBeSplit: (at) => /Expansion|Glob|_rg_/.test(`${wordAt(at)?.parts?.map(({ type }) => type)} ${wordAt(at)?.text}`),
    insert: (at, words) => putBefore(at, `${words.map(quote).join(" ")} `),
    // Behind our quotes, the shell would leave a tilde as it is. The inner shell expands it all the same.
    prepend: (at, code) => putBefore(at, quote(code)),
    rewrite(at, rewrite): boolean {
      const word = wordAt(at);
      const text = word && rewriteWord(word, rewrite, line, watch, changes);
      if (text) changes.replacements.push({ pos: word.pos, end: word.end, text });
      return Boolean(text);
    },
  };
}

/**
 * In `sh -c "dump $DB | gzip"` the inner line is known only as the outer one runs. It is rewritten with a name in
 * place of each value, and that is used only if the values turn out to be harmless.
 */
function rewriteWord(
  word: Word,
  rewrite: (source: string) => string | null,
  line: Line,
  watch: LineWatch,
  changes: Changes,
): string | null {
  if (word.text.startsWith("~")) return null;
  const values = new Map<string, string>();
  const textOf = (part: WordPart | DoubleQuotedChild, isQuoted: boolean): string | null => {
    if (part.type === "Literal" || part.type === "SingleQuoted") return part.value;
    if (part.type === "DoubleQuoted") return joined(part.parts.map((each) => textOf(each, true)));
    const canMove = VARIABLE.test(part.text) || (part.type === "CommandExpansion" && !OF_LAST_COMMAND.test(part.text));
    if (!isQuoted || !canMove || line.isTraced) return null;
    const name = watch.newVariable();
    values.set(name, part.text);
    return `${name}_`;
  };
  const source = word.parts ? joined(word.parts.map((part) => textOf(part, false))) : word.value;
  const rewritten = source === null ? null : rewrite(source);
  if (source === null || rewritten === null) return null;
  if (values.size === 0) return quote(rewritten);

  const withValues = (text: string): string =>
    quote(text).replace(/(_rg_\d+)_/g, (found, name: string) => (values.has(name) ? `'"$${name}"'` : found));
  const chosen = watch.newVariable();
  const all = [...values.keys()].map((name) => `:$${name}`).join("");
  changes.moved.push(
    ...[...values].map(([name, code]) => `${name}=${code}`),
    `case ${all}: in *[!${HARMLESS_VALUE}]*|*::*) ${chosen}=${withValues(source)};; *) ${chosen}=${withValues(rewritten)};; esac`,
  );
  return `"$${chosen}"`;
}

function joined(texts: (string | null)[]): string | null {
  return texts.includes(null) ? null : texts.join("");
}
