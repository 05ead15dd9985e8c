import type { RunFold } from "./fold";
import { isSafeToRunAgain, isWriting, stageIndex, type Stage } from "./stages";
import type { JobRules, OrderFacts, PeriodFacts } from "./types";

// A run is judged by the stages that it ran with. What each of them may do is for the job's definition to say.

export interface StageKnowledge extends Pick<JobRules, "stages" | "catchUp"> {
  /** Stages that the job has had, and has no longer. */
  formerStages: Stage[];
  confirmed: boolean;
}

const named = (stages: Stage[], name: string): Stage | undefined => stages[stageIndex(stages, name)];

function vouchedStage(job: StageKnowledge, { name, kind }: Stage): Stage {
  const current = named(job.stages, name);
  const known = current ?? named(job.formerStages, name);
  if (!known) return { name, kind: job.confirmed && !isWriting({ name, kind }) ? "save" : kind };
  if (!isWriting(known)) return { name, kind };
  // The switch is the whole job's, so it outlasts a stage's new name.
  const mark = current ?? (isSafeToRunAgain(job) ? job.stages.find(isWriting) : undefined);
  return { name, kind: known.kind, ...(mark?.repeatSafe && { repeatSafe: mark.repeatSafe }) };
}

/** The stages as they count: each by the stricter of its own kind and the job's, and with the job's marks alone. */
export function vouchedStages(job: StageKnowledge, stages: Stage[]): Stage[] {
  const isSame = ({ name, kind }: Stage, at: number): boolean =>
    stageIndex(job.stages, name) === at && job.stages[at]?.kind === kind;
  if (stages.length === job.stages.length && stages.every(isSame)) return job.stages;
  return stages.map((stage) => vouchedStage(job, stage));
}

/** How many of the stages that a run's records name are missing from the list. */
export function unknownStages({ lastStages, failedStages, effects }: RunFold, stages: Stage[]): number {
  const all = new Set([...lastStages, ...failedStages, ...effects.flatMap(({ stage }) => stage ?? [])]);
  return [...all].filter((name) => !named(stages, name)).length;
}

/** Where the run of an order begins: after the stages that the order reuses. -1 where its list does not open with them. */
export function startAfterReused(stages: Stage[], order: Pick<OrderFacts, "fromStage" | "stages">): number {
  const ordered = order.stages ?? stages;
  const start = stageIndex(ordered, order.fromStage);
  const unchanged = ordered.slice(0, start).every(({ name }, at) => stageIndex(stages, name) === at);
  return unchanged && start < stages.length ? start : -1;
}

/**
 * A run that does not give its stages has those that were pinned for it, else the job's, else its order's. A later
 * list takes over only where it explains more of the records, which is how a correction cures a run.
 */
export function stagesRunWith(job: StageKnowledge, fold: RunFold, pinned?: Stage[], order?: OrderFacts): Stage[] {
  if (fold.details.stages) return vouchedStages(job, fold.details.stages.value);
  if (!pinned && !order) return job.stages;
  const misfit = (stages: Stage[]): number =>
    unknownStages(fold, stages) + Number(!!order && startAfterReused(stages, order) < 0);
  const best = [pinned ?? job.stages, job.stages, order?.stages ?? job.stages].reduce((kept, next) =>
    misfit(next) < misfit(kept) ? next : kept,
  );
  return vouchedStages(job, best);
}

export function stagesOfRun({ job, runs }: Pick<PeriodFacts, "job" | "runs">, runId: string): Stage[] {
  return runs.find((run) => run.runId === runId)?.stages ?? job.stages;
}

/** The same, for asking of every run. */
export function stagesByRun({ job, runs }: Pick<PeriodFacts, "job" | "runs">): (runId: string) => Stage[] {
  const byRun = new Map(runs.map(({ runId, stages }) => [runId, stages]));
  return (runId) => byRun.get(runId) ?? job.stages;
}

/** What a stage of one list is called in another. One that is gone may be any writing stage that is new there. */
export function namesIn(to: Stage[], from: Stage[], name: string): string[] {
  const same = named(to, name);
  if (same) return [same.name];
  const newcomers = to.filter((stage) => isWriting(stage) && !named(from, stage.name));
  return newcomers.length > 0 ? newcomers.map((stage) => stage.name) : [name];
}
