import type { EffectState } from "./report";
import { isSafeToRunAgain, isWriting, names, type Stage } from "./stages";
import type { JobRules, Reason, Run, Verdict } from "./types";

interface RunJudgement {
  verdict: Verdict;
  mayHaveWritten: string[];
}

export function hasEffect(run: Run, stage: string, ...states: EffectState[]): boolean {
  return run.effects.some((effect) => effect.stage === stage && states.includes(effect.state));
}

export function nextStage(stages: Stage[], run: Run): Stage | undefined {
  return stages.find((stage) => !run.finished.includes(stage.name));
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
    !run.lastStage && !run.failedStage && run.effects.every(({ stage }) => run.reused.includes(stage));
  return run.status === "failed" && job.stages.length > 1 && namesNothing ? "no_detail" : null;
}

function success(stages: Stage[], run: Run): Reason | null {
  if (run.status !== "succeeded" || run.emptyInput) return null;
  if (run.input.emptyConfirmed && !run.effects.some((effect) => effect.state === "unknown")) return "nothing_to_do";
  if (nextStage(stages, run)) return null;
  const proved = stages.every(({ kind, name }) =>
    kind === "save" ? run.artifact.check === "passed" : kind !== "external" || hasEffect(run, name, "confirmed"),
  );
  return proved ? "verified" : "reported";
}

function delivery(run: Run, stage: string): Reason {
  if (hasEffect(run, stage, "unknown")) return "delivery_unknown";
  if (hasEffect(run, stage, "confirmed")) return "delivered";
  return hasEffect(run, stage, "not_done") ? "not_delivered" : "delivery_unknown";
}

function stop(stages: Stage[], run: Run, mayHaveWritten: string[]): Verdict {
  if (run.emptyInput) return { state: "stopped_at_input", reason: "empty_input" };
  const next = nextStage(stages, run);
  if (!next) return { state: "unknown", reason: "failed_after_last_stage" };

  const saved = stages.some(({ kind, name }) => kind === "save" && run.finished.includes(name));
  const unsent = stages.find(({ kind, name }) => kind === "external" && !run.finished.includes(name));
  if (saved && next.kind !== "save" && unsent)
    return { state: "saved_not_notified", reason: delivery(run, unsent.name) };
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

  const stoppedIn = nextStage(job.stages, run)?.name;
  const mayHaveWritten = writing.filter(
    (stage) => wrote(stage) || (stage === stoppedIn && !hasEffect(run, stage, "not_done")),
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
