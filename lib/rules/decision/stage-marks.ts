import { nextStage } from "./judge-run";
import { type Stage, isWriting } from "./stages";
import type { JudgedRun, StageMark, StageProgress } from "./types";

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
