import { InvalidArgumentError, type Command } from "commander";
import type { HomeOptions } from "@/lib/runner/hermes/home-sync";
import { EXIT_CODES } from "./program";

/** A slower sync would not count as an agent that is online. */
const MOST_SECONDS = 30;

function parseSeconds(text: string): number {
  if (!(Number(text) >= 0.1 && Number(text) <= MOST_SECONDS))
    throw new InvalidArgumentError(`Give a number from 0.1 to ${MOST_SECONDS}.`);
  return Number(text);
}

/** These need the native SQLite module, so only the installed package has them. */
export function addSyncCommands(program: Command): void {
  program
    .command("sync")
    .description("read another scheduler's own records, on its host")
    .command("hermes")
    .description("read Hermes Agent's jobs and attempts, without changing its files")
    .option("--home <dir>", "Hermes' home folder (default: $HERMES_HOME, else ~/.hermes)")
    .option("--watch", "keep syncing, and carry out resumes with `hermes cron run`")
    .option("--every <seconds>", "with --watch, the time between two syncs", parseSeconds, 5)
    .option("--name <name>", "the source's name (default: host name and home path; set it if either can change)")
    .option("--command <file>", "the hermes command (default: hermes)")
    .action(async (options: HomeOptions) => {
      const { syncHome } = await import("@/lib/runner/hermes/home-sync");
      const { thisHost } = await import("./this-host");
      process.exitCode = (await syncHome(thisHost(), options)) ? EXIT_CODES.finished : EXIT_CODES.error;
    });
}
