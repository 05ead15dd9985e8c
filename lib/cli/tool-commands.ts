import { Option, type Command } from "commander";
import type { NotepadFlags } from "./notepad";
import type { OnceFlags } from "./once";

export function addToolCommands(program: Command): void {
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
