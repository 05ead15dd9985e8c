import type { EffectState, StageState } from "./report";
import { allAfter, allBefore } from "./stage-graph";
import { isSafeToRunAgain, isWriting, names, type Stage } from "./stages";
import type { JobRules, Reason, Run, Verdict } from "./types";

interface RunJudgement {
  verdict: Verdict;
  mayHaveWritten: string[];
}

export function hasEffect(run: Run, stage: string, ...states: EffectState[]): boolean {
  return run.effects.some((effect) => effect.stage === stage && states.includes(effect.state));
}

export function hasSaid(run: Run, stage: string, ...states: StageState[]): boolean {
  return states.some((state) => run.stageStates[stage] === state);
}

function unfinished(stages: Stage[], run: Run): Stage[] {
  const over = new Set([...run.finished, ...run.notNeeded]);
  return stages.filter(({ name }) => !over.has(name));
}

/** Where the run stands or has stopped: the stages that failed, then the others that it was at, then those that were next. */
function nextStages(stages: Stage[], run: Run): Stage[] {
  const left = unfinished(stages, run);
  const waiting = new Set(allAfter(stages, names(left)));
  const rank = ({ name }: Stage): number => (run.failedStages.includes(name) ? 0 : run.atWork.includes(name) ? 1 : 2);
  return left.filter(({ name }) => run.atWork.includes(name) || !waiting.has(name)).sort((a, b) => rank(a) - rank(b));
}

/** Stages that ran although one that they need had failed or was skipped, as a clean-up does. */
export function ranRegardless(stages: Stage[], run: Run, past: (stage: string) => boolean = () => true): string[] {
  const halted = Object.keys(run.stageStates).filter(
    (name) => hasSaid(run, name, "failed", "skipped") && !run.notNeeded.includes(name) && past(name),
  );
  return allAfter(stages, halted).filter((name) => hasSaid(run, name, "running", "succeeded", "failed"));
}

/** The last moments at which a run with no end still counts as running. */
export function runDeadlines(job: JobRules, run: Run): Record<"silent" | "overdue" | "unsynced", number> {
  const staleAt = job.sourceTimes?.staleAt ?? -Infinity;
  return {
    // A run that was heard of after its source went stale reports by some other way.
    unsynced: run.heardAt <= staleAt ? staleAt : Infinity,
    silent: run.heardAt + job.silenceSeconds * 1000,
    overdue: run.beganAt + job.maxDurationSeconds * 1000,
  };
}

/** Why the records cannot say how far the run came, if they cannot. */
function blindSpot(job: JobRules, run: Run, now: number): Reason | null {
  if (run.status === "running") {
    const { silent, overdue, unsynced } = runDeadlines(job, run);
    if (now > unsynced) return "source_silent";
    return now > silent ? "silent" : now > overdue ? "overdue" : null;
  }
  if (run.status === "unknown") return "reported_unknown";
  if (run.contradictions.length > 0) return "contradiction";
  if (run.orderUnproven) return "order_unproven";
  const namesNothing =
    !run.lastStage &&
    !run.failedStage &&
    job.stages.some(
      ({ name }) =>
        !Object.hasOwn(run.stageStates, name) && !run.reused.includes(name) && !run.notNeeded.includes(name),
    ) &&
    run.effects.every(({ stage }) => run.reused.includes(stage));
  return run.status === "failed" && job.stages.length > 1 && namesNothing ? "no_detail" : null;
}

function success(stages: Stage[], run: Run): Reason | null {
  if (run.status !== "succeeded" || run.emptyInput) return null;
  const isInDoubt =
    run.effects.some((effect) => effect.state === "unknown") ||
    run.atWork.some((name) => hasSaid(run, name, "failed", "running"));
  if (run.input.emptyConfirmed && !isInDoubt) return "nothing_to_do";
  if (run.finished.length + run.notNeeded.length < stages.length) return null;
  const writes = stages.filter((stage) => isWriting(stage) && !run.notNeeded.includes(stage.name));
  const proved = writes.every(({ kind, name }) =>
    kind === "save" ? run.artifact.check === "passed" : hasEffect(run, name, "confirmed"),
  );
  return proved && (writes.length > 0 || run.notNeeded.length === 0) ? "verified" : "reported";
}

function delivery(run: Run, stage: string): Reason {
  if (hasEffect(run, stage, "unknown")) return "delivery_unknown";
  if (hasEffect(run, stage, "confirmed")) return "delivered";
  return hasEffect(run, stage, "not_done") || hasSaid(run, stage, "skipped") ? "not_delivered" : "delivery_unknown";
}

/** It has saved, has not stopped in a save, and has no branch beside that one which has yet to save. */
function hasSaved(stages: Stage[], run: Run, stoppedAt: Stage[]): boolean {
  const isSave = ({ kind }: Stage): boolean => kind === "save";
  const saved = names(stages.filter(isSave)).filter((name) => run.finished.includes(name));
  if (saved.length === 0 || stoppedAt.some(isSave)) return false;
  const inLine = [...allBefore(stages, saved), ...allAfter(stages, saved)];
  return unfinished(stages, run).every((stage) => !isSave(stage) || inLine.includes(stage.name));
}

function stop(stages: Stage[], run: Run, mayHaveWritten: string[]): Verdict {
  if (run.emptyInput) return { state: "stopped_at_input", reason: "empty_input" };
  const stoppedAt = nextStages(stages, run);
  const [next] = stoppedAt;
  if (!next) return { state: "unknown", reason: "failed_after_last_stage" };

  const isExternal = ({ kind }: Stage): boolean => kind === "external";
  const unsent = stoppedAt.find(isExternal) ?? unfinished(stages, run).find(isExternal);
  if (unsent && hasSaved(stages, run, stoppedAt)) {
    const isOpen = stoppedAt.some((stage) => isExternal(stage) && delivery(run, stage.name) === "delivery_unknown");
    return { state: "saved_not_notified", reason: isOpen ? "delivery_unknown" : delivery(run, unsent.name) };
  }
  if (mayHaveWritten.length > 0) return { state: "unknown", reason: "partial_write" };

  const reason = isWriting(next) ? "write_refused" : next.kind === "input" ? "input_failed" : "compute_failed";
  return { state: "stopped_at_input", reason };
}

function judgeStrictly(job: JobRules, run: Run, now: number): RunJudgement {
  if (run.status === "refused")
    return { verdict: { state: "not_started", reason: "start_refused" }, mayHaveWritten: [] };

  const writing = names(job.stages.filter(isWriting));
  const blind = blindSpot(job, run, now);
  if (blind) return { verdict: { state: "unknown", reason: blind }, mayHaveWritten: writing };

  const wrote = (stage: string): boolean =>
    run.finished.includes(stage) || hasEffect(run, stage, "confirmed", "unknown");
  if (run.status === "running")
    return { verdict: { state: "running", reason: "running" }, mayHaveWritten: writing.filter(wrote) };

  const succeeded = success(job.stages, run);
  if (succeeded) return { verdict: { state: "ok", reason: succeeded }, mayHaveWritten: writing.filter(wrote) };

  const mayHaveWritten = writing.filter(
    (stage) => wrote(stage) || (run.atWork.includes(stage) && !hasEffect(run, stage, "not_done")),
  );
  return { verdict: stop(job.stages, run, mayHaveWritten), mayHaveWritten };
}

/** Where a job is safe to run again, it makes no difference how far a failed run came. */
export function judgeRun(job: JobRules, run: Run, now: number): RunJudgement {
  const judged = judgeStrictly(job, run, now);
  const plainFailure = run.status === "failed" && !run.emptyInput && run.contradictions.length === 0;
  return plainFailure && isSafeToRunAgain(job)
    ? { ...judged, verdict: { state: "stopped_at_input", reason: "failed" } }
    : judged;
}
