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
    .description("create resumegate.yaml; in a terminal, it asks for anything that you leave out")
    .option("--job <name>", "the job's name")
    .option(
      "--stage <name:kind:command>",
      "a stage; its kind is input, compute, save or external (repeatable)",
      collect,
    )
    .option("--check <stage:command>", "a stage's inspection command, which looks for its result (repeatable)", collect)
    .option("--cron <line>", `the job's schedule, such as "0 9 * * *"`)
    .option("--time-zone <zone>", "the schedule's time zone (default: this host's)")
    .option("--period-unit <unit>", "what one run covers: slot (one scheduled time), hour, day, week or month")
    .option("--period-offset <number>", "-1 if a run covers the previous period, such as yesterday")
    .option("--retry-count <number>", "the most retries in a run; give all three retry limits or none")
    .option("--retry-seconds <number>", "stop retrying after this many seconds")
    .option("--retry-cost <usd>", "stop retrying once the run has cost this much")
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
    .description("look for problems with this host's jobs, server connection, token and clock")
    .option("--config <file>", "the file to examine (default: resumegate.yaml, and this user's wrapped jobs)")
    .action(async (flags: { config?: string }) => {
      process.exitCode = await (await import("./doctor")).doctor(flags);
    });
}

function addCrontabCommand(program: Command): void {
  program
    .command("crontab")
    .description("create jobs from a crontab, and print the crontab with its lines wrapped")
    .argument("[file]", "the crontab (default: standard input)")
    .option("--dry-run", "show the jobs and the lines, and create nothing")
    .option("--name <line=name>", "the name for a line's job (repeatable)", collect)
    .option(
      "--safe <lines=ground>",
      "mark jobs as safe to run again, as in 3,4=same_result; needs a person's token (repeatable)",
      collect,
    )
    .option("--prefix <text>", "text to put before each job's name")
    .option("--host <name>", "the host whose crontab it is (default: this host and user)")
    .option("--same-jobs", "reuse the jobs imported for another host; only one host runs each")
    .option("--time-zone <zone>", "the time zone of cron's host (default: this host's)")
    .option("--ignore-cron-tz", "this cron ignores CRON_TZ, as Debian's and Ubuntu's do")
    .option("--user-column", "each line names a user, as in /etc/cron.d (default: detected)")
    .option("--no-user-column", "no line names a user")
    .option("--runner <path>", "where resumegate is on cron's host (default: this program)")
    .action(async (file: string | undefined, flags: CrontabFlags) => {
      process.exitCode = await (await import("./crontab")).crontab(file, flags);
    });
}

function addNotepadCommands(program: Command): void {
  program
    .command("notepad")
    .description("read or change a job's notepad, the values that it keeps between runs")
    .argument("<job>", "the job's name")
    .argument("<verb>", "get KEY, set KEY VALUE, delete KEY, list [PREFIX] or history [KEY]")
    .argument("[words...]", "the verb's key, value or prefix")
    .option("--json", "list and history: print one line of JSON per entry")
    .option("--expect <value>", "set and delete: only if this is the current value")
    .addOption(new Option("--if-absent", "set: only if there is no such key").conflicts("expect"))
    .addHelpText(
      "after",
      "\nExit codes: 0 success, 1 error, 3 the key does not exist, 4 the value was not the expected one.",
    )
    .action(async (job: string, verb: string, words: string[], flags: NotepadFlags) => {
      process.exitCode = await (await import("./notepad")).notepad(job, verb, words, flags);
    });

  program
    .command("once")
    .description("do one external operation, unless the destination shows that it is already done")
    .usage("[options] <key> --check <command> -- <command...>")
    .argument("<key>", "an ID for the operation, such as an invoice number")
    .argument("<command...>", "does the operation; it exits with 77 if the destination refused it")
    .requiredOption("--check <command>", "the inspection command: it exits with 0 if done, and 3 if certainly not done")
    .option("--job <job>", "the job whose notepad to use (default: this run's)")
    .option("--per-period", "do the operation once in each period")
    .option("--period <period>", "like --per-period, for use outside a run")
    .option("--ref <link>", "the destination's ID or link, for the run's record")
    .action(async (key: string, command: string[], flags: OnceFlags) => {
      process.exitCode = await (await import("./once")).once(key, command, flags);
    });
}

function addDecideCommand(program: Command): void {
  program
    .command("decide")
    .description("answer a stop's checklist in the terminal; needs your personal token")
    .argument("<job>", "the job's name")
    .option("--period <period>", "the period to decide on (default: choose among the open stops)")
    .action(async (job: string, flags: { period?: string }) => {
      process.exitCode = await (await import("./decide")).decide(job, flags);
    });
}

function addImportCommand(program: Command): void {
  program
    .command("import")
    .description("import a sheet of run records; needs your personal token")
    .argument("<file>", "CSV, TSV, xlsx, JSON, JSON Lines or label: value lines; - for standard input")
    .option("--dry-run", "show what would be added, and store nothing")
    .option("--time-zone <zone>", "the time zone of times that have no offset (default: each job's)")
    .option("--map <header=field>", "read a column as this field, or leave it out with header= (repeatable)", collect)
    .option(
      "--word <field:word=meaning>",
      "say what one of your words means, such as status:済=succeeded (repeatable)",
      collect,
    )
    .option("--remembered <how>", "use, replace or ignore the mapping remembered for these headers (default: use)")
    .option("--worksheet <name>", "the worksheet to read")
    .option("--encoding <name>", "the text's encoding, such as shift_jis (default: detected)")
    .option("--date-order <order>", "day, month or year: which comes first in 03/04/26")
    .option("--void-replaced", "void the earlier records that corrected rows replace")
    .action(async (file: string, flags: ImportFlags) => {
      await (await import("./import")).importSheet(file, flags);
    });
}

function addDrillCommand(program: Command): void {
  program
    .command("drill")
    .description("test how a job handles four kinds of failure, against its test destination")
    .argument("<job>", "the job's name")
    .option("--config <file>", "the file that defines the job (default: resumegate.yaml)")
    .option("--verbose", "show what the job's commands print")
    .action(async (job: string, options: { config?: string; verbose?: boolean }) => {
      process.exitCode = await (await import("./drill")).drill(job, options);
    });
}
