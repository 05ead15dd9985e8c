import { hasSaid } from "./judge-run";
import { allAfter, readyStages } from "./stage-graph";
import { isWriting, names, type Stage } from "./stages";
import type { JudgedRun, StageMark, StageProgress, State } from "./types";

/** A run that gives no states is taken to be at whatever is next. */
function runningStages(stages: Stage[], run: JudgedRun): string[] {
  if (Object.keys(run.stageStates).length > 0) return run.atWork.filter((name) => hasSaid(run, name, "running"));
  return readyStages(stages, (name) => run.finished.includes(name) || run.notNeeded.includes(name)).filter((name) =>
    run.atWork.includes(name),
  );
}

function progressOf(stage: Stage, run: JudgedRun, running: string[]): StageProgress {
  const { name } = stage;
  const { state, reason } = run.verdict;
  if (run.reused.includes(name)) return "reused";
  if (run.notNeeded.includes(name)) return "not_needed";
  if (reason === "order_unproven" && isWriting(stage)) return "in_doubt";
  if (run.finished.includes(name)) {
    const badArtifact = stage.kind === "save" && run.contradictions.some(({ code }) => code.startsWith("artifact_"));
    return badArtifact || (stage.kind === "input" && run.emptyInput) ? "in_doubt" : "finished";
  }
  if (state === "running")
    return hasSaid(run, name, "failed") ? "failed" : running.includes(name) ? "running" : "not_begun";
  if (reason !== "failed" && run.mayHaveWritten.includes(name)) return "in_doubt";
  if (!run.atWork.includes(name) || state === "ok" || run.status === "refused") return "not_begun";
  if (hasSaid(run, name, "failed")) return "failed";
  const isBlind = state === "unknown" && reason !== "partial_write";
  return !isBlind && (run.atWork.length === 1 || run.failedStages.includes(name)) ? "failed" : "in_doubt";
}

/** How far a run came, stage by stage. */
export function stageMarks(stages: Stage[], run: JudgedRun | null): StageMark[] {
  const running = run?.verdict.state === "running" ? runningStages(stages, run) : [];
  return stages.map((stage) =>
    Object.assign({}, stage, { progress: run ? progressOf(stage, run, running) : "not_begun" }),
  );
}

const OVER: StageProgress[] = ["finished", "reused", "not_needed"];

/** The stage at which the work stands. Of several side by side, one that failed, else one that writes. */
export function stopStage(stages: StageMark[], among = stages): StageMark | undefined {
  const left = among.filter(({ progress }) => !OVER.includes(progress));
  const begun = left.filter(({ progress }) => progress !== "not_begun");
  const candidates = begun.length > 0 ? begun : left;
  const later = new Set(allAfter(stages, names(candidates)));
  const first = candidates.filter(({ name }) => !later.has(name));
  return first.find(({ progress }) => progress === "failed") ?? first.find(isWriting) ?? first[0];
}

/** The stage that the sentence on what happened names. */
export function sentenceStage(state: State, stages: StageMark[]): StageMark | undefined {
  const unsent = stages.filter(({ kind }) => kind === "external");
  return (state === "saved_not_notified" ? stopStage(stages, unsent) : undefined) ?? stopStage(stages) ?? stages.at(-1);
}
