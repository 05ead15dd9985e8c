import { setMaxListeners } from "node:events";
import { Command } from "commander";
import type { RunOutcome } from "@/lib/runner/reporting/run-outcome";
import { causeOf } from "@/lib/runner/system/cause-of";

/** `refused` is EX_TEMPFAIL of sysexits.h. */
export const EXIT_CODES = { finished: 0, error: 1, stopped: 2, finishedUnreported: 3, refused: 75 } as const;

/** How a job's own command says that it was plainly refused: EX_NOPERM. Few programs end with it by accident. */
export const REFUSED = 77;

export function exitCodeOf({ refused, stop, unreported, journaled }: RunOutcome): number {
  if (refused) return EXIT_CODES.refused;
  if (stop) return EXIT_CODES.stopped;
  return unreported && !journaled ? EXIT_CODES.finishedUnreported : EXIT_CODES.finished;
}

export function newProgram(): Command {
  return new Command("resumegate").description(
    "Runs scheduled jobs, and helps you resume one that has stopped without doing its work twice.",
  );
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function startProgram(program: Command): void {
  program.parseAsync().catch((error: unknown) => {
    say(causeOf(error));
    // A server that failed half-way through its start may have left a handle open.
    process.stderr.write("", () => process.exit(EXIT_CODES.error));
  });
}

/** One line on standard error, which leaves standard output to the stages. No text can move the terminal's cursor. */
export function say(line: string): void {
  process.stderr.write(`resumegate: ${line.replace(/\s*\p{Cc}[\s\p{Cc}]*/gu, " ").trim()}\n`);
}

/** Aborts on Ctrl-C, a `kill` or a closed terminal, with the signal's name as its reason. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  // Every command and probe that is under way listens, and an agent has any number of those.
  setMaxListeners(0, stop.signal);
  // Not `once`: under npm, one Ctrl-C arrives twice, and the second would cut the clean-up short.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort(name));
  // Losing whoever reads the output must not lose the run's last record.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  return stop.signal;
}
