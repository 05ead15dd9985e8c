import { nextStage } from "./judge-run";
import { isWriting, type Stage } from "./stages";
import type { JudgedRun, StageMark, StageProgress, State } from "./types";

function progressOf(stage: Stage, run: JudgedRun, isNext: boolean): StageProgress {
  const { state, reason } = run.verdict;
  if (run.reused.includes(stage.name)) return "reused";
  if (reason === "order_unproven" && isWriting(stage)) return "in_doubt";
  if (run.finished.includes(stage.name)) {
    const badArtifact = stage.kind === "save" && run.contradictions.some(({ code }) => code.startsWith("artifact_"));
    return badArtifact || (stage.kind === "input" && run.emptyInput) ? "in_doubt" : "finished";
  }
  if (state === "running") return isNext ? "running" : "not_begun";
  if (reason === "failed") return isNext ? "failed" : "not_begun";
  if (run.mayHaveWritten.includes(stage.name)) return "in_doubt";
  if (!isNext || state === "ok" || run.status === "refused") return "not_begun";
  return state === "unknown" && reason !== "partial_write" ? "in_doubt" : "failed";
}

/** How far a run came, stage by stage. */
export function stageMarks(stages: Stage[], run: JudgedRun | null): StageMark[] {
  const next = run && nextStage(stages, run);
  return stages.map((stage) =>
    Object.assign({}, stage, { progress: run ? progressOf(stage, run, stage === next) : "not_begun" }),
  );
}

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
