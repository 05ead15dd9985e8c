import type { StageMark, State } from "./types";

/** The stage at which the work stands: the first that is neither finished nor reused. */
export function stopStage(stages: StageMark[]): StageMark | undefined {
  const left = stages.filter(({ progress }) => progress !== "finished" && progress !== "reused");
  return left.find(({ progress }) => progress !== "not_begun") ?? left[0];
}

/** The stage that the sentence on what happened names. */
export function sentenceStage(state: State, stages: StageMark[]): StageMark | undefined {
  const unsent = stages.filter(({ kind }) => kind === "external");
  return (state === "saved_not_notified" ? stopStage(unsent) : undefined) ?? stopStage(stages) ?? stages.at(-1);
}
