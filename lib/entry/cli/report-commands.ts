import { Argument, Option, type Command } from "commander";
import { ARTIFACT_CHECKS, EFFECT_STATES, type EffectState } from "@/lib/rules/decision/report";
import type { ArtifactFlags, InputFlags } from "./report-facts";

/** What a script says of itself, one line each. Outside a run they do nothing. */
export function addReportCommands(program: Command): void {
  program
    .command("stage")
    .description("in a wrapped script: say that a stage begins, and wait until that is on record")
    .argument("<name>")
    .addHelpText("after", "\nExit codes: 0 do the stage, 3 leave it out (only with run --skips), 1 do not go on.")
    .action(async (name: string) => {
      process.exitCode = await (await import("./report-facts")).sayStage(name);
    });

  program
    .command("input")
    .description("in a run: say what was read")
    .argument("[id]", "the input's name; of a file, its time is taken too")
    .option("--rows <number>", "how many rows it has")
    .option("--modified-at <time>", "when it was last changed, such as 2026-10-02T09:00:00+09:00")
    .option("--empty-confirmed", "the job looked, and there is nothing to do")
    .action(async (id: string | undefined, flags: InputFlags) => {
      (await import("./report-facts")).sayInput(id, flags);
    });

  program
    .command("artifact")
    .description("in a run: say what was saved")
    .argument("<location>", "a path or a link; of a file, its hash is taken too")
    .addOption(new Option("--check <result>", "the result of the job's own check of it").choices(ARTIFACT_CHECKS))
    .option("--period <period>", "the period that its content is for")
    .option("--sha256 <hash>", "its hash, where it is not a file on this host")
    .action(async (location: string, flags: ArtifactFlags) => {
      await (await import("./report-facts")).sayArtifact(location, flags);
    });

  program
    .command("effect")
    .description("in a run: say what became of an external operation")
    .addArgument(new Argument("<state>", "confirmed: read back; not_done: plainly refused").choices(EFFECT_STATES))
    .option("--key <key>", "tells several operations of one stage apart")
    .option("--ref <link>", "the destination's ID or link")
    .action(async (state: EffectState, flags: { key?: string; ref?: string }) => {
      (await import("./report-facts")).sayEffect(state, flags);
    });

  program
    .command("note")
    .description("in a run: leave a line for whoever reads its record")
    .argument("<words...>")
    .action(async (words: string[]) => {
      (await import("./report-facts")).sayNote(words.join(" "));
    });
}
