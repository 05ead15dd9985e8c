import type { Effect, EffectState } from "@/lib/rules/decision/report";
import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import type { CommandEnd } from "@/lib/runner/system/run-command";
import type { StageReport } from "./stage-report";

/** The effect that stands for a stage as a whole, and the key of one that names none. */
export const DEFAULT_KEY = "default";

/** The effects to record for a stage, from what it has said. `end` is null until it has ended. */
export function stageEffects(stage: Stage, report: StageReport, end: CommandEnd | null): Effect[] {
  const whole = (state: EffectState): Effect => ({ key: DEFAULT_KEY, stage: stage.name, state });
  if (end?.how === "never_started" || end?.how === "nothing_to_do") return isWriting(stage) ? [whole("not_done")] : [];

  // A stage that was refused may have tried again, so "not done" counts only as its last word. Over 128 is how a shell
  // tells of a killed child, and 124 is how `timeout` does.
  const hadLastWord = end?.how === "exited" && end.code <= 128 && end.code !== 124 && !report.flaw;
  const effects = report.effects.map((effect): Effect => ({
    ...effect,
    stage: stage.name,
    state: effect.state === "not_done" && !hadLastWord ? "unknown" : effect.state,
  }));
  const allAre = (state: EffectState): boolean =>
    effects.length > 0 && effects.every((effect) => effect.state === state);

  // A confirmed save could never be taken back, not even by a person who has removed a bad file.
  if (stage.kind === "save") return allAre("not_done") ? effects : [];
  if (stage.kind !== "external") return end ? effects : [];

  if (effects.some((effect) => effect.key === DEFAULT_KEY)) return effects;
  // Where the stage names its own effects, only its clean end shows that it made no others.
  if (hadLastWord && end.code === 0 && allAre("confirmed")) return [whole("confirmed"), ...effects];
  return [whole(allAre("not_done") ? "not_done" : "unknown"), ...effects];
}
