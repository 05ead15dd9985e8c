import { Argument, Option, type Command } from "commander";
import { ARTIFACT_CHECKS, EFFECT_STATES, type EffectState } from "@/lib/rules/decision/report";
import type { ArtifactFlags, InputFlags } from "./report-facts";

/** What a script says of itself, one line each. Outside a run they do nothing. */
export function addReportCommands(program: Command): void {
  program
    .command("stage")
    .description("in a wrapped script: announce a stage, and wait until that is recorded")
    .argument("<name>", "one of the run's --stage names")
    .addHelpText("after", "\nExit codes: 0 run the stage, 3 skip it (only with run --skips), 1 stop the script.")
    .action(async (name: string) => {
      process.exitCode = await (await import("./report-facts")).sayStage(name);
    });

  program
    .command("input")
    .description("in a run: report what the job read")
    .argument("[id]", "the input's name; for a file, its modification time is recorded too")
    .option("--rows <number>", "how many rows it has")
    .option("--modified-at <time>", "when it was last changed, such as 2026-10-02T09:00:00+09:00")
    .option("--empty-confirmed", "the input is really empty, so there is nothing to do")
    .action(async (id: string | undefined, flags: InputFlags) => {
      (await import("./report-facts")).sayInput(id, flags);
    });

  program
    .command("artifact")
    .description("in a run: report what the job saved")
    .argument("<location>", "a path or a link; for a file, its hash is recorded too")
    .addOption(new Option("--check <result>", "the result of the job's own validation").choices(ARTIFACT_CHECKS))
    .option("--period <period>", "the period that its content is for")
    .option("--bytes <number>", "its size, if it is not a file on this host")
    .option("--sha256 <hash>", "its hash, if it is not a file on this host")
    .action(async (location: string, flags: ArtifactFlags) => {
      await (await import("./report-facts")).sayArtifact(location, flags);
    });

  program
    .command("effect")
    .description("in a run: report the result of an external operation")
    .addArgument(
      new Argument("<state>", "confirmed: seen at the destination; not_done: refused by it").choices(EFFECT_STATES),
    )
    .option("--key <key>", "names the operation, if a stage has several")
    .option("--ref <link>", "the destination's ID or link")
    .action(async (state: EffectState, flags: { key?: string; ref?: string }) => {
      (await import("./report-facts")).sayEffect(state, flags);
    });

  program
    .command("note")
    .description("in a run: add a note to the run's record")
    .argument("<words...>", "the note")
    .action(async (words: string[]) => {
      (await import("./report-facts")).sayNote(words.join(" "));
    });
}
