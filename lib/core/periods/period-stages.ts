import { isDeepStrictEqual } from "node:util";
import { stagesRunWith, unknownStages, vouchedStages, type StageKnowledge } from "@/lib/rules/decision/run-stages";
import { isSameGraph } from "@/lib/rules/decision/stage-graph";
import { DEFAULT_STAGES, names, type Stage } from "@/lib/rules/decision/stages";
import type { OrderFacts, PeriodFacts } from "@/lib/rules/decision/types";
import type { Period } from "./period";

/** By run ID. Null stands for the period itself, while it has no run. */
type Pins = [runId: string | null, stages: Stage[]][];

type Staged = Pick<PeriodFacts, "runs"> & { stages: Stage[] };

function knowledgeOf({ job, row }: Period): StageKnowledge {
  const stages = row.frozenStages ? (JSON.parse(row.frozenStages) as Stage[]) : job.definition.stages;
  return { stages, catchUp: job.definition.catchUp, formerStages: job.formerStages, confirmed: job.confirmed };
}

/** Each run with its stages, and the period's own: those of its latest run, which a resume is most like. */
export function withStages(period: Period, orders: OrderFacts[]): Staged {
  const job = knowledgeOf(period);
  const pins = new Map(JSON.parse(period.row.pinnedStages ?? "[]") as Pins);
  // A run whose records are all void is no run.
  const runs = period.runs
    .filter(({ fold }) => fold.seen ?? fold.refusal)
    .map(({ runId, fold }) => {
      const order = orders.find((each) => each.runId === runId);
      return { runId, fold, stages: stagesRunWith(job, fold, pins.get(runId), order) };
    });
  const replaced = new Map(orders.findLast(({ runId }) => runs.some((run) => run.runId === runId))?.replaces);
  const [latest] = runs
    .flatMap(({ runId, fold: { seen, started }, stages }) =>
      seen && !replaced.has(runId) ? { runId, beganAt: started?.first ?? seen.first, stages } : [],
    )
    .sort((a, b) => b.beganAt - a.beganAt || (a.runId < b.runId ? 1 : -1));
  return { runs, stages: latest?.stages ?? vouchedStages(job, pins.get(null) ?? job.stages) };
}

/**
 * What keeps a period's stages as they are when its job's change. `correction` is the new list of a job that nobody had
 * confirmed: where the old one was only the default, or only its kinds change, the runs had the new one all along.
 */
export function pinsOf({ job, runs }: PeriodFacts, isOpenStop: boolean, correction?: Stage[]): string | null {
  const isCorrected = (stages: Stage[]): boolean =>
    !!correction &&
    (isDeepStrictEqual(stages, DEFAULT_STAGES) ||
      (isDeepStrictEqual(names(stages), names(correction)) && isSameGraph(stages, correction)));
  const worked = runs.filter(({ fold }) => fold.seen);
  const pins: Pins = worked.flatMap(({ runId, fold, stages = job.stages }): Pins => {
    const corrected = correction && isCorrected(stages) && unknownStages(fold, correction) === 0;
    return fold.details.stages || corrected ? [] : [[runId, stages]];
  });
  if (worked.length === 0 && isOpenStop && !isCorrected(job.stages)) pins.push([null, job.stages]);
  return pins.length > 0 ? JSON.stringify(pins) : null;
}
