import { withDownstream, withUpstream } from "@/lib/rules/decision/stage-graph";
import { names } from "@/lib/rules/decision/stages";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import type { Run, RunJob } from "./replies";
import { hasStopped, hasSucceeded, stagesThatStopped, wasSkipped, type StagedAttempt } from "./stage-states";
import { stagesOf, type FileJob } from "./workflow-file";

export const RERUN_WINDOW_MS = 30 * DAY;
export const MOST_RERUNS = 50;
/** Each job's own rerun lists all that follows it, so their size grows with the square. */
const MOST_STAGES_FOR_SINGLE_RERUNS = 50;

/** One of GitHub's ways to run a run again. */
export interface RerunCall {
  /** Exactly the stages that it runs. */
  run: string[];
  /** Under the repository's `actions`. */
  path: string;
}

export const rerunOfAll = (run: Run, stages: FileJob[]): RerunCall => ({
  run: names(stagesOf(stages)),
  path: `runs/${run.id}/rerun`,
});

/** Some of its legs, or of the jobs that it calls, have succeeded. A person answers for the others only. */
export function isPartlyDone(jobs: RunJob[] = []): boolean {
  return jobs.some(hasSucceeded) && jobs.some(hasStopped);
}

/** What a called workflow's jobs need is not known. One that began after another had failed may need it, and run again. */
export function mayRepeatCalledJob({ callsWorkflow }: FileJob, jobs: RunJob[] = []): boolean {
  const firstFailure = Math.min(...jobs.filter(hasStopped).map((job) => Date.parse(job.completed_at ?? "") || 0));
  return callsWorkflow && jobs.some((job) => hasSucceeded(job) && !(Date.parse(job.started_at ?? "") < firstFailure));
}

/** The reruns that repeat no part of a stage that is partly done. Of two that run the same stages, the first is kept. */
export function rerunsOf(attempt: StagedAttempt): RerunCall[] {
  const { run, stages, jobs } = attempt;
  const stopped = stagesThatStopped(attempt);
  const partlyDone = stopped.filter((name) => isPartlyDone(jobs.get(name)));
  const calls: RerunCall[] = [];

  const isRunInFull = (stage: string): boolean =>
    withUpstream(stages, [stage]).some((each) => each !== stage && stopped.includes(each));
  const repeatsPart = stages.some(
    (stage) =>
      partlyDone.includes(stage.name) && (isRunInFull(stage.name) || mayRepeatCalledJob(stage, jobs.get(stage.name))),
  );
  if (stopped.length > 0 && run.conclusion !== "success" && !repeatsPart)
    calls.push({ run: withDownstream(stages, stopped), path: `runs/${run.id}/rerun-failed-jobs` });

  for (const { name } of stages.length <= MOST_STAGES_FOR_SINGLE_RERUNS ? stages : []) {
    const [job, ...others] = jobs.get(name) ?? [];
    if (!job || others.length > 0 || wasSkipped(job)) continue;
    const again = withDownstream(stages, [name]);
    // GitHub would skip whatever needs a job that is still failed.
    const isHeldBack = withUpstream(stages, again).some((each) => stopped.includes(each) && !again.includes(each));
    if (!isHeldBack && !again.some((each) => partlyDone.includes(each)))
      calls.push({ run: again, path: `jobs/${job.id}/rerun` });
  }

  if (partlyDone.length === 0) calls.push(rerunOfAll(run, stages));
  return calls.filter((call, at) => calls.findIndex((each) => each.run.join() === call.run.join()) === at);
}
