import { parseExactly } from "@/lib/rules/shell/syntax";
import type { Environment } from "@/lib/runner/system/environment";
import { watchInnerCommands, type CommandWords } from "./inner-commands";
import { judgeLine, type Judgement } from "./judge-line";
import { openDiscardPipe, readOwnLogs } from "./line-output";
import { LineWatch } from "./line-watch";
import { rewriteLine } from "./rewrite-line";

/** Linux starts no command with an argument of more than 128 KiB. */
const LONGEST_ARGUMENT_BYTES = 100_000;

export interface LineFindings extends Judgement {
  /** The end of what this run wrote to the line's own log files, or to /dev/null. */
  output: string;
}

export interface WatchedLine {
  /** What to start in place of the command. Its output and its exit code are those of the command. */
  command: string[];
  /** Call it once, also if the command was not started. `okCodes` mean success for any command in the line. */
  finish(exitCode: number, okCodes?: number[]): LineFindings;
}

/**
 * Watches a command that is `SHELL -c LINE` or `flock -n`, to learn what its exit code does not tell. Null where it
 * has to run as it is, or nothing in it needs watching. `env` is what the command will be started with.
 */
export function watchShellLine(
  command: string[],
  scratch: string | null,
  env: Environment = process.env,
): WatchedLine | null {
  if (!scratch) return null;
  try {
    const watch = new LineWatch(scratch, env);
    const watched = rewriteCommand(command, watch);
    if (!watch.isWorthwhile || watched.some((word) => Buffer.byteLength(word) > LONGEST_ARGUMENT_BYTES)) return null;
    watch.trace.create();
    const readDiscarded = watch.discardsOutput ? openDiscardPipe(watch.discardPipe) : (): string => "";
    return { command: watched, finish: (exitCode, okCodes = []) => finish(watch, readDiscarded(), exitCode, okCodes) };
  } catch {
    // No trouble of ours may keep the command from running.
    return null;
  }
}

function rewriteCommand(command: string[], watch: LineWatch): string[] {
  const result = command.map((word) => ({ inserted: [] as string[], prefix: "", word }));
  const words: CommandWords = {
    values: command,
    mayBeSplit: () => false,
    insert: (at, inserted) => Object.assign(result[at] ?? {}, { inserted }),
    prepend: (at, prefix) => Object.assign(result[at] ?? {}, { prefix }),
    rewrite(at, rewrite): boolean {
      const word = rewrite(command[at] ?? "");
      if (word !== null) Object.assign(result[at] ?? {}, { word });
      return word !== null;
    },
  };
  watchInnerCommands(words, watch.addStep("work", null), {
    watch,
    line: null,
    rewriteLine(line, within): string | null {
      const rewritten = rewriteLine(line, within, watch);
      if (rewritten !== null && !parseExactly(rewritten)) throw new Error("The rewritten line does not parse.");
      return rewritten;
    },
  });
  return result.flatMap(({ inserted, prefix, word }) => [...inserted, prefix + word]);
}

function finish(watch: LineWatch, discarded: string, exitCode: number, okCodes: number[]): LineFindings {
  const trace = watch.trace.read();
  if (!trace) return { output: joinTexts([discarded]) };
  return {
    ...judgeLine(watch.steps, trace.events, exitCode, okCodes),
    output: joinTexts([discarded, ...readOwnLogs(trace.logs, trace.createdAt)]),
  };
}

/** Output with a NUL in it is data. */
function joinTexts(texts: string[]): string {
  const kept = texts.filter((text) => text && !text.includes("\0"));
  return kept.map((text, at) => (at === kept.length - 1 || text.endsWith("\n") ? text : `${text}\n`)).join("");
}
