import type { Command } from "commander";
import type { CrontabFlags } from "./crontab";
import { collect } from "./program";

export function addCrontabCommand(program: Command): void {
  program
    .command("crontab")
    .description("make jobs of a crontab, and print it with its lines wrapped")
    .argument("[file]", "the crontab (default: standard input)")
    .option("--dry-run", "show the jobs and the lines, and create nothing")
    .option("--name <line=name>", "the name for a line's job (repeatable)", collect)
    .option("--safe <lines=ground>", "mark jobs as safe to run again, as in 3,4=same_result (repeatable)", collect)
    .option("--prefix <text>", "begins each name")
    .option("--host <name>", "the host whose crontab it is (default: this host and user)")
    .option("--same-jobs", "lines that were imported for another host are the same jobs, which only one host runs")
    .option("--time-zone <zone>", "the zone of cron's host (default: this host's)")
    .option("--ignore-cron-tz", "this cron ignores CRON_TZ, as Debian's and Ubuntu's do")
    .option("--user-column", "each line names a user, as in /etc/cron.d (default: told from the lines)")
    .option("--no-user-column", "no line names a user")
    .option("--runner <path>", "where resumegate is on cron's host (default: this program)")
    .action(async (file: string | undefined, flags: CrontabFlags) => {
      process.exitCode = await (await import("./crontab")).crontab(file, flags);
    });
}
