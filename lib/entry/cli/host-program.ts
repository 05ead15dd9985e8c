import { Option, type Command } from "commander";
import type { InitFlags } from "@/lib/runner/setup/first-config";
import type { ApplyFlags } from "./apply";
import type { CrontabFlags } from "./crontab";
import type { ImportFlags } from "./import";
import type { NotepadFlags } from "./notepad";
import type { OnceFlags } from "./once";
import { addPlanCommands } from "./plan-commands";
import { newProgram, collect } from "./program";
import { addReportCommands } from "./report-commands";
import { addRunCommands } from "./run-commands";

/** The commands of a job's host. Each is loaded only when it is called, so that none pays for another's start-up. */
export function hostProgram(): Command {
  const program = newProgram();
  addRunCommands(program);
  addReportCommands(program);
  addSetUpCommands(program);
  addCrontabCommand(program);
  addNotepadCommands(program);
  addDecideCommand(program);
  addPlanCommands(program);
  addImportCommand(program);
  addDrillCommand(program);
  return program;
}

function addSetUpCommands(program: Command): void {
  program
    .command("init")
    .description("write a first resumegate.yaml; in a terminal it asks for what the options leave open")
    .option("--job <name>", "the job's name")
    .option(
      "--stage <name:kind:command>",
      "a stage, of the kind input, compute, save or external (repeatable)",
      collect,
    )
    .option("--check <stage:command>", "what looks for a writing stage's result (repeatable)", collect)
    .option("--cron <line>", 'its schedule, such as "0 9 * * *"')
    .option("--time-zone <zone>", "the schedule's zone (default: this host's)")
    .option("--period-unit <unit>", "what one run covers: slot, hour, day, week or month")
    .option("--period-offset <number>", "-1 for the one before, such as yesterday")
    .option("--retry-count <number>", "the most retries in a run; give all three caps or none")
    .option("--retry-seconds <number>", "the time after which nothing is retried")
    .option("--retry-cost <usd>", "the cost after which nothing is retried")
    .option("--config <file>", "the file to write", "resumegate.yaml")
    .action(async (flags: InitFlags) => {
      await (await import("./init")).init(flags);
    });

  program
    .command("apply")
    .description("send the file's job definitions to the server, and show what changes")
    .argument("[jobs...]", "the jobs to send (default: all in the file)")
    .option("--dry-run", "show what would change, and send nothing")
    .option("--config <file>", "the file that defines the jobs", "resumegate.yaml")
    .action(async (jobs: string[], flags: ApplyFlags) => {
      process.exitCode = await (await import("./apply")).apply(jobs, flags);
    });

  program
    .command("doctor")
    .description("check this host's jobs, the server, the token and the clock, changing nothing")
    .option("--config <file>", "the file to check (default: resumegate.yaml, and this user's wrapped jobs)")
    .action(async (flags: { config?: string }) => {
      process.exitCode = await (await import("./doctor")).doctor(flags);
    });
}

function addCrontabCommand(program: Command): void {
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

function addNotepadCommands(program: Command): void {
  program
    .command("notepad")
    .description("read or change a job's notepad")
    .argument("<job>")
    .argument("<verb>", "get KEY, set KEY VALUE, delete KEY, list [PREFIX] or history [KEY]")
    .argument("[words...]")
    .option("--json", "list and history: print a line of JSON for each")
    .option("--expect <value>", "set and delete: only if this is the present value")
    .addOption(new Option("--if-absent", "set: only if there is no such key").conflicts("expect"))
    .addHelpText("after", "\nExit codes: 0 done, 1 could not ask, 3 no such key, 4 not the expected value.")
    .action(async (job: string, verb: string, words: string[], flags: NotepadFlags) => {
      process.exitCode = await (await import("./notepad")).notepad(job, verb, words, flags);
    });

  program
    .command("once")
    .description("do one external operation, unless its destination has it already")
    .usage("[options] <key> --check <command> -- <command...>")
    .argument("<key>", "the item's own ID")
    .argument("<command...>", "does it; exits with 77 if it was plainly refused")
    .requiredOption("--check <command>", "a shell line that exits with 0 if it is there, and 3 if it is certainly not")
    .option("--job <job>", "the job whose notepad to use (default: this run's)")
    .option("--per-period", "make the item a new one in each period")
    .option("--period <period>", "like --per-period, outside a run")
    .option("--ref <link>", "the destination's ID or link, for the run's record")
    .action(async (key: string, command: string[], flags: OnceFlags) => {
      process.exitCode = await (await import("./once")).once(key, command, flags);
    });
}

function addDecideCommand(program: Command): void {
  program
    .command("decide")
    .description("go through a stop's checklist in the terminal, with your own token")
    .argument("<job>")
    .option("--period <period>", "the period to decide on (default: choose among the open stops)")
    .action(async (job: string, flags: { period?: string }) => {
      process.exitCode = await (await import("./decide")).decide(job, flags);
    });
}

function addImportCommand(program: Command): void {
  program
    .command("import")
    .description("import a sheet of run records, with your own token")
    .argument("<file>", "CSV, TSV, xlsx, JSON, JSON Lines or label: value lines; - for standard input")
    .option("--dry-run", "show what would be added, and store nothing")
    .option("--time-zone <zone>", "for times that have no offset (default: each job's)")
    .option("--map <header=field>", "read a column as this field, or leave it out with header= (repeatable)", collect)
    .option("--worksheet <name>", "the worksheet to read")
    .option("--encoding <name>", "the text's encoding, such as shift_jis (default: found from the content)")
    .option("--date-order <order>", "day, month or year: which comes first in 03/04/26")
    .option("--void-replaced", "void the earlier records that corrected rows replace")
    .action(async (file: string, flags: ImportFlags) => {
      await (await import("./import")).importSheet(file, flags);
    });
}

function addDrillCommand(program: Command): void {
  program
    .command("drill")
    .description("run the four tests that a job should pass before it is left alone, on its test destination")
    .argument("<job>")
    .option("--config <file>", "the file that lists the commands (default: resumegate.yaml)")
    .option("--verbose", "show what the job's commands print")
    .action(async (job: string, options: { config?: string; verbose?: boolean }) => {
      process.exitCode = await (await import("./drill")).drill(job, options);
    });
}
