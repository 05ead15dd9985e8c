import { namedStages, type RunFold } from "./fold";
import { allAfter, allBefore, isSameGraph, stageNamed as named, withDownstream, withUpstream } from "./stage-graph";
import { isSafeToRunAgain, isWriting, names, type Stage } from "./stages";
import type { JobRules, OrderFacts, PeriodFacts } from "./types";

// A run is judged by the stages that it ran with. What each of them may do is for the job's definition to say.

export interface StageKnowledge extends Pick<JobRules, "stages" | "catchUp"> {
  /** Stages that the job has had, and has no longer. */
  formerStages: Stage[];
  confirmed: boolean;
}

export type OrderOfRun = Pick<OrderFacts, "id" | "fromStage" | "run" | "stages" | "inherits">;

function vouchedStage(job: StageKnowledge, { name, kind }: Stage): Stage {
  const current = named(job.stages, name);
  const known = current ?? named(job.formerStages, name);
  if (!known) return { name, kind: job.confirmed && !isWriting({ name, kind }) ? "save" : kind };
  if (!isWriting(known)) return { name, kind };
  // The switch is the whole job's, so it outlasts a stage's new name.
  const mark = current ?? (isSafeToRunAgain(job) ? job.stages.find(isWriting) : undefined);
  return { name, kind: known.kind, ...(mark?.repeatSafe && { repeatSafe: mark.repeatSafe }) };
}

/** The stages as they count: each by the stricter of its own kind and the job's, with the job's marks alone, and with its own needs. */
export function vouchedStages(job: StageKnowledge, stages: Stage[]): Stage[] {
  const isSame = ({ name, kind }: Stage, at: number): boolean =>
    job.stages[at]?.kind === kind && named(job.stages, name) === job.stages[at];
  if (isSameGraph(stages, job.stages) && stages.every(isSame)) return job.stages;
  return stages.map((stage) => ({ ...vouchedStage(job, stage), ...(stage.needs && { needs: stage.needs }) }));
}

/** How many of the stages that a run's records name are missing from the list. */
export function unknownStages(fold: RunFold, stages: Stage[]): number {
  const all = new Set([...namedStages(fold), ...fold.effects.flatMap(({ stage }) => stage ?? [])]);
  return [...all].filter((name) => !named(stages, name)).length;
}

function reusedByOrder(stages: Stage[], { stages: ordered = stages, run }: OrderOfRun): string[] {
  return names(ordered).filter((name) => !run.includes(name));
}

/** The stages that an order reuses, by their names in this list. Null where the list does not open with them. */
function reusedAsOrdered(stages: Stage[], order: OrderOfRun): string[] | null {
  const reused = reusedByOrder(stages, order);
  const opening = withUpstream(stages, reused);
  const fits = opening.length === reused.length && reused.every((name) => named(stages, name));
  return fits && opening.length < stages.length ? opening : null;
}

/**
 * What the run of an order leaves out. If its stages have changed since the order, that is all that comes before those
 * at which it was to begin, and what was reused beside them. Null where it lacks one of those.
 */
export function reusedUnder(stages: Stage[], order: OrderOfRun): string[] | null {
  const asOrdered = reusedAsOrdered(stages, order);
  if (asOrdered) return asOrdered;
  const later = allAfter(order.stages ?? stages, order.run);
  const first = order.run.filter((name) => !later.includes(name));
  if (first.length === 0 || !first.every((name) => named(stages, name))) return null;
  const runs = withDownstream(stages, first);
  const reused = withUpstream(stages, [...allBefore(stages, first), ...reusedByOrder(stages, order)]);
  return reused.filter((name) => !runs.includes(name));
}

/**
 * A run that does not give its stages has those that were pinned for it, else the job's, else its order's. A later
 * list takes over only where it explains more of the records, which is how a correction cures a run.
 */
export function stagesRunWith(job: StageKnowledge, fold: RunFold, pinned?: Stage[], order?: OrderFacts): Stage[] {
  if (fold.details.stages) return vouchedStages(job, fold.details.stages.value);
  if (!pinned && !order) return job.stages;
  const misfit = (stages: Stage[]): number =>
    unknownStages(fold, stages) + Number(!!order && !reusedAsOrdered(stages, order));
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
