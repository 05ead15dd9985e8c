// Which stages a resume runs. Every safe choice lies between the least that has to run and all that may.
import { resultInDoubt, stagesLeft, type Checklist } from "./checklist";
import type { PeriodJudgement } from "./judge-period";
import { allAfter, allBefore, inWorkingOrder, stageNamed, withDownstream, withUpstream } from "./stage-graph";
import { isWriting, names, type Stage } from "./stages";
import type { JudgedRun, Start } from "./types";

/** Each is in the job's order, and has all that depends on its stages. They differ only in what wrote nothing. */
export interface Bounds {
  least: string[];
  most: string[];
}

const without = (list: string[], others: string[]): string[] => {
  const left = new Set(others);
  return list.filter((name) => !left.has(name));
};

/** Work that wrote nothing can be reused where each of `runs` finished it. Both are empty where nothing is left to do. */
export function boundsOf(
  stages: Stage[],
  judgement: PeriodJudgement,
  checklist: Checklist,
  runs: JudgedRun[] = judgement.counted,
): Bounds {
  const left = stagesLeft(stages, judgement, checklist);
  const mayReuse = runs.length > 0 && !resultInDoubt(judgement);
  const needed = left.filter(
    (stage) => isWriting(stage) || !mayReuse || runs.some((run) => !run.finished.includes(stage.name)),
  );
  const most = withDownstream(stages, names(left));
  return { least: needed.length > 0 ? withDownstream(stages, names(needed)) : most, most };
}

/** It makes anew what leads up to the stages that stopped, as their input may have been fixed, but spares a done sibling. */
function usualRun(stages: Stage[], { least, most }: Bounds): string[] {
  const leadUp = allBefore(stages, without(least, allAfter(stages, least)));
  const siblings = without(most, [...least, ...leadUp]);
  return withDownstream(stages, without(most, withUpstream(stages, siblings)));
}

const startOf = (run: string[]): Start[] => (run[0] === undefined ? [] : [{ fromStage: run[0], run }]);

/** The usual start, then those that reuse one more stage each, then the one that reuses least. Of two that begin alike, one is kept. */
export function startsWithin(stages: Stage[], bounds: Bounds): Start[] {
  const usual = usualRun(stages, bounds);
  const optional = new Set(without(usual, bounds.least));
  const later = new Map<string | undefined, string[]>();
  let run = usual;
  for (const { name } of inWorkingOrder(stages).filter((stage) => optional.has(stage.name))) {
    run = run.filter((each) => each !== name);
    later.set(run[0], run);
  }
  later.delete(usual[0]);
  const widest = bounds.most[0] === usual[0] || later.has(bounds.most[0]) ? [] : bounds.most;
  return [usual, ...later.values(), widest].flatMap(startOf);
}

/** The bounds of the resumes that run all of these stages. Null where no safe one does. */
export function boundsIncluding(stages: Stage[], { least, most }: Bounds, included: string[]): Bounds | null {
  if (!included.every((name) => stageNamed(stages, name))) return null;
  const widened = withDownstream(stages, [...least, ...included]);
  return without(widened, most).length === 0 ? { least: widened, most } : null;
}

/** The start that runs exactly these stages, if that is safe. */
export function exactStart(stages: Stage[], bounds: Bounds, run: string[]): Start[] {
  const { least } = boundsIncluding(stages, bounds, run) ?? {};
  return least?.length === new Set(run).size ? startOf(least) : [];
}
