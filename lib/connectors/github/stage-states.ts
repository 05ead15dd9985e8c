import type { StageState } from "@/lib/rules/decision/report";
import { withDownstream } from "@/lib/rules/decision/stage-graph";
import type { Run, RunJob } from "./replies";
import type { FileJob } from "./workflow-file";

/** One attempt, with GitHub's jobs sorted into the stages that its file had. */
export interface StagedAttempt {
  run: Run;
  stages: FileJob[];
  jobs: Map<string, RunJob[]>;
}

export const hasSucceeded = ({ conclusion }: RunJob): boolean => conclusion === "success";
export const wasSkipped = ({ conclusion }: RunJob): boolean => conclusion === "skipped";
export const isOver = ({ status }: { status: string | null }): boolean => status === "completed";
/** Whatever else GitHub concludes, such as `neutral`, is no success either. */
export const hasStopped = (job: RunJob): boolean => isOver(job) && !hasSucceeded(job) && !wasSkipped(job);

/** A partial rerun lists the jobs that it left alone too, with new IDs and their old times. */
export function isCopy({ run_attempt, run_started_at }: Run, job: RunJob): boolean {
  const isEarlier = Date.parse(job.started_at ?? "") < Date.parse(run_started_at);
  return run_attempt > 1 && isOver(job) && !wasSkipped(job) && isEarlier;
}

/** A job that is cancelled while it waits for a runner has done nothing. */
export const neverBegan = (job: RunJob): boolean =>
  job.conclusion === "cancelled" && !job.runner_name && job.steps.length === 0;

export function stagesThatStopped({ stages, jobs }: StagedAttempt): string[] {
  return stages.flatMap(({ name }) => (jobs.get(name)?.some(hasStopped) ? name : []));
}

function stateOf(run: Run, jobs: RunJob[], isHeldBack: boolean): StageState | undefined {
  const own = jobs.filter((job) => !isCopy(run, job));
  if (jobs.length === 0) return undefined;
  if (jobs.every(wasSkipped)) return isHeldBack ? "skipped" : "not_needed";
  if (own.every(wasSkipped)) return "reused";
  if (!own.every(isOver)) {
    if (isOver(run)) return "failed";
    return own.some((job) => job.status === "in_progress" || isOver(job)) ? "running" : undefined;
  }
  if (own.some(neverBegan) && own.every((job) => neverBegan(job) || wasSkipped(job))) return "skipped";
  // A leg that failed earlier and was not run again leaves the stage unfinished.
  return jobs.some(hasStopped) ? "failed" : "succeeded";
}

export function stageStatesOf(attempt: StagedAttempt): Record<string, StageState> {
  const { run, stages, jobs } = attempt;
  // GitHub says `skipped` both where a job's condition was false and where something before it went wrong.
  const ranItsCourse = !isOver(run) || run.conclusion === "success" || run.conclusion === "failure";
  const afterTrouble = run.conclusion === "success" ? [] : withDownstream(stages, stagesThatStopped(attempt));
  return Object.fromEntries(
    stages.flatMap(({ name }) => {
      const state = stateOf(run, jobs.get(name) ?? [], !ranItsCourse || afterTrouble.includes(name));
      return state ? [[name, state]] : [];
    }),
  );
}
