import type { CrontabJob } from "@/lib/protocol/crontab";
import { hasGuard } from "@/lib/rules/shell/steps";
import { quote } from "@/lib/rules/shell/quote";
import { commandsOf } from "@/lib/rules/shell/syntax";
import { splitInput } from "./read-lines";

/** In bytes, input included. Debian's cron refuses a whole crontab for one longer command. */
export const LONGEST_COMMAND = 998;

/** Text of ours, as one word that neither cron nor the shell changes. No backslash is left beside another, or a %. */
export function cronWord(text: string): string {
  if (/^[\w@+:,./-]+$/.test(text)) return text;
  return `'${text.replace(/['\\%]/g, (found) => ({ "'": "'\\''", "\\": "\\''" })[found] ?? "\\%")}'`;
}

interface Wrapper extends Pick<CrontabJob, "name" | "schedule"> {
  /** Shell words that start the runner. */
  runner: string;
  shell: string;
}

/**
 * The whole command goes to a second shell, so that `cd`, pipes, redirections and a comment stay inside the run. Cron's
 * escapes are left as they are, so each cron undoes them in its own way, as it did before.
 */
export function wrapCommand(text: string, { runner, name, schedule, shell }: Wrapper): string {
  const { command, input } = splitInput(text);
  const when = schedule ? ` --cron ${cronWord(schedule.cron)} --time-zone ${cronWord(schedule.timeZone)}` : "";
  const guards = hasGuard(command) ? " --guards" : "";
  return `${runner} run --job ${cronWord(name)}${when}${guards} -- ${cronWord(shell)} -c ${quote(command)}${input}`;
}

export interface Wrapping {
  name: string;
  cron?: string;
  timeZone?: string;
  /** It has no options but those that `wrapCommand` writes. */
  isPlain: boolean;
}

/** What a line that already calls `resumegate run` says of its job. */
export function readWrapping(text: string): Wrapping | null {
  for (const words of commandsOf(splitInput(text).command.replaceAll("\\%", "%"))) {
    const isRunner = (at: number): boolean =>
      /(^|\/)resumegate(\.m?js)?$/.test(words[at - 1] ?? "") || (words[at + 1] === "--job" && words.includes("--"));
    const run = words.findIndex((word, at) => word === "run" && isRunner(at));
    const inner = words[words.findIndex((word) => /^-\w*c$/.test(word)) + 1] ?? "";
    const nested = run < 0 && inner !== words[0] && inner.includes(" run ") && readWrapping(inner);
    if (nested) return { ...nested, isPlain: false };
    if (run < 0) continue;

    const end = words.indexOf("--", run);
    const options = words
      .slice(run + 1, end < 0 ? undefined : end)
      .filter((word) => word !== "--guards")
      .flatMap((word) => word.split(/(?<=^--[\w-]+)=/));
    const option = (flag: string): string | undefined => options.find((_, at) => options[at - 1] === flag);
    const fromFile = options.find(
      (word, at) => !word.startsWith("--") && !/^--(config|period)$/.test(options[at - 1] ?? ""),
    );
    const isPlain = end > 0 && options.every((word, at) => at % 2 === 1 || /^--(job|cron|time-zone)$/.test(word));
    const name = option("--job") ?? fromFile ?? words[end + 1] ?? "";
    return { name, cron: option("--cron"), timeZone: option("--time-zone"), isPlain: isPlain && options.length > 0 };
  }
  return null;
}
