import { Option, type Command } from "commander";
import type { InitFlags } from "@/lib/runner/setup/first-config";
import type { ApplyFlags } from "./apply";
import { addCrontabCommand } from "./crontab-command";
import type { NotepadFlags } from "./notepad";
import type { OnceFlags } from "./once";
import { collect } from "./program";

export function addToolCommands(program: Command): void {
  addSetUpCommands(program);
  addCrontabCommand(program);
  addNotepadCommands(program);
  program
    .command("decide")
    .description("go through a stop's checklist in the terminal, with your own token")
    .argument("<job>")
    .option("--period <period>", "the period to decide on (default: choose among the open stops)")
    .action(async (job: string, flags: { period?: string }) => {
      process.exitCode = await (await import("./decide")).decide(job, flags);
    });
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
