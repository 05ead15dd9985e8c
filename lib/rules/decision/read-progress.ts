// How far a run came in its graph of stages, from `lastStage`, `failedStage`, `stageStates` and its order.
import { compareStamps, isBegun, mergeStageStates, type ReportedStage, type RunFold } from "./fold";
import type { StageState } from "./report";
import { reusedUnder, type OrderOfRun } from "./run-stages";
import {
  allAfter,
  allBefore,
  dependantsOf,
  readyStages,
  stageNamed,
  withDownstream,
  withUpstream,
} from "./stage-graph";
import { isOnceOnly, isWriting, names, type Stage } from "./stages";
import type { Contradiction } from "./types";

/** What the earlier runs of the period have left of each stage. One that is missing has no result to reuse. */
export type Results = ReadonlyMap<string, "succeeded" | "not_needed">;

export interface RunSource {
  stages: Stage[];
  period: string;
  runId: string;
  fold: RunFold;
  /** The order that this run carries out. */
  order?: OrderOfRun;
  /** Without it, a run is believed in what it says that it reused. */
  earlier?: Results;
}

export interface Progress {
  /** The run's own word on each stage of which it has one. */
  said: Map<string, StageState>;
  /** What it has itself reported as finished, in so many words or not. */
  succeeded: Set<string>;
  failed: string[];
  /** Taken over by its order, and by its own word. */
  inherited: string[];
  borrowed: string[];
  notNeeded: Set<string>;
  orderUnproven: boolean;
  /** The stages that are known to have held it up. Null where its states are from before its end, and name none since. */
  heldUpBy: string[] | null;
  contradictions: Contradiction[];
}

const known = (stages: Stage[], list: string[]): string[] =>
  list.map((name) => stageNamed(stages, name)?.name).filter((name) => name !== undefined);

function wordsOf(stages: Stage[], { stageStates }: RunFold): ReportedStage[] {
  if (!stageStates) return [];
  return mergeStageStates(
    stageStates.flatMap((word) => known(stages, [word.stage]).map((stage) => ({ ...word, stage }))),
  );
}

/** A write that has run is not undone by a later word that it did not. One may begin and find nothing to do, though. */
function hidesWrite(stage: Stage | undefined, { state, begun = [] }: ReportedStage, fold: RunFold): boolean {
  if (isBegun(state.value) || !stage || !isWriting(stage)) return false;
  const foundNothing = state.value === "not_needed" || (state.value === "skipped" && fold.end?.value === "succeeded");
  return begun.some((earlier) => earlier !== "running" || !foundNothing);
}

/** `lastStage` speaks for all that it needs, so it too can be the later word on a stage. */
function statesOf(stages: Stage[], fold: RunFold, words: ReportedStage[]): Map<string, StageState> {
  if (words.length === 0) return new Map();
  const { latestStage } = fold;
  const passed = new Set(withUpstream(stages, fold.lastStages));
  const passedLast = new Set(withUpstream(stages, latestStage ? [latestStage.value] : []));
  const stateOf = (word: ReportedStage): StageState => {
    const { stage, state } = word;
    const age = latestStage ? compareStamps(latestStage, state) : -1;
    if (hidesWrite(stageNamed(stages, stage), word, fold)) return "running";
    if (state.value === "failed") return age > 0 && passedLast.has(stage) ? "succeeded" : "failed";
    if (!passed.has(stage)) return state.value;
    if (state.value === "skipped") return "not_needed";
    const hasEnded = age > 0 || (age === 0 && known(stages, fold.lastStages).includes(stage));
    return state.value === "running" && hasEnded ? "succeeded" : state.value;
  };
  return new Map(words.map((word) => [word.stage, stateOf(word)]));
}

export const saying = (said: Map<string, StageState>, ...states: StageState[]): string[] =>
  said.size === 0 ? [] : [...said].filter(([, state]) => states.includes(state)).map(([stage]) => stage);

/** What `lastStage` and `failedStage` imply counts only where the run has no word of its own against it. */
function succeededStages(stages: Stage[], fold: RunFold, said: Map<string, StageState>): Set<string> {
  const implied = withUpstream(stages, fold.lastStages);
  if (fold.failedStages.length > 0) {
    const halted = new Set(withDownstream(stages, saying(said, "failed", "skipped")));
    implied.push(...allBefore(stages, fold.failedStages).filter((name) => !halted.has(name)));
  }
  return new Set(
    said.size === 0 ? implied : [...implied.filter((name) => !said.has(name)), ...saying(said, "succeeded")],
  );
}

/**
 * The stages that the order said to reuse, and that the run says it ran. A run that names its order and has no word for
 * reusing may call such a stage `succeeded`, as it may give it as its `lastStage`.
 */
function ranAgain({ fold, order }: RunSource, words: ReportedStage[], reused: string[]): string[] {
  const meansDone = fold.details.orderId?.value === order?.id && !words.some(({ state }) => state.value === "reused");
  return words
    .filter(({ stage, begun }) => reused.includes(stage) && begun?.some((state) => state !== "succeeded" || !meansDone))
    .map(({ stage }) => stage);
}

/** Started by hand from the top, a run tells of a place from which only reused stages lead on. */
function passedAgain({ stages, fold }: RunSource, reused: string[]): string[] {
  const isInside = (name: string): boolean => dependantsOf(stages, name).every((next) => reused.includes(next));
  return [
    ...allAfter(stages, known(stages, fold.lastStages).filter(isInside)),
    ...withDownstream(stages, fold.failedStages),
  ].filter((name) => reused.includes(name));
}

/** A run shows where it began by opening with a reused stage as finished, as a ping of a stage's start does. */
function showsReuse({ stages, fold, order }: RunSource, said: Progress["said"], reused: string[]): boolean {
  if (fold.details.orderId?.value === order?.id) return true;
  const openings = known(stages, fold.opening ? [fold.opening.value] : fold.running ? fold.lastStages : []);
  const shown = [
    ...withUpstream(
      stages,
      openings.filter((name) => reused.includes(name)),
    ),
    ...saying(said, "reused", "skipped", "not_needed"),
  ];
  return stages.every((stage) => !isOnceOnly(stage) || !reused.includes(stage.name) || shown.includes(stage.name));
}

function applyOrder(source: RunSource, order: OrderOfRun, words: ReportedStage[], progress: Progress): void {
  const { stages } = source;
  const { said, contradictions } = progress;
  const reused = reusedUnder(stages, order);
  if (!reused) return void contradictions.push({ code: "unknown_stage", subject: order.fromStage });

  const leftOut = known(stages, order.inherits.notNeeded ?? []).filter((name) => reused.includes(name));
  const results = reused.filter((name) => !leftOut.includes(name));
  const again = ranAgain(source, words, reused);
  const repeated = [...again, ...passedAgain(source, reused)].filter((name) => results.includes(name));
  const twice = stages.find((stage) => isOnceOnly(stage) && repeated.includes(stage.name));
  if (twice) contradictions.push({ code: "order_not_followed", subject: twice.name });
  progress.orderUnproven = !showsReuse(source, said, results);

  for (const name of reused.filter((each) => !again.includes(each))) {
    said.delete(name);
    if (leftOut.includes(name)) progress.notNeeded.add(name);
    else progress.inherited.push(name);
  }
}

export function readProgress(source: RunSource): Progress {
  const { stages, fold, order, earlier } = source;
  const { end } = fold;
  const words = wordsOf(stages, fold);
  const said = statesOf(stages, fold, words);
  const succeeded = succeededStages(stages, fold, said);
  const named = known(stages, fold.failedStages).filter((name) => !succeeded.has(name));
  // `failedStage` tells how a stage ended that was only known to be running.
  for (const name of named) if (said.has(name)) said.set(name, "failed");
  const failed = named.concat(saying(said, "failed").filter((name) => !named.includes(name)));
  // A clean-up may have followed a failure, in a record that was lost.
  const isBehind = !!end && words.length > 0 && words.every(({ state }) => compareStamps(state, end) < 0);
  const progress: Progress = {
    said,
    succeeded,
    failed,
    inherited: [],
    borrowed: [],
    notNeeded: new Set(),
    orderUnproven: false,
    heldUpBy: !isBehind ? failed : named.length > 0 ? named : null,
    contradictions: [],
  };
  if (order) applyOrder(source, order, words, progress);

  const unproven: string[] = [];
  for (const name of saying(said, "reused")) {
    const result = earlier ? earlier.get(name) : "succeeded";
    if (result === "not_needed") progress.notNeeded.add(name);
    else (result ? progress.borrowed : unproven).push(name);
  }
  if (unproven[0]) progress.contradictions.push({ code: "reuse_unproven", subject: unproven[0] });
  for (const name of saying(said, "not_needed")) progress.notNeeded.add(name);
  return progress;
}

/**
 * The stages that are not `passed`, and that the run may have begun. One `lastStage` cannot tell of two branches, so a
 * branch of which nothing is said may have come any distance, up to a stage that is known to have held the run up.
 */
export function stagesAtWork(stages: Stage[], progress: Progress, passed: Set<string>): string[] {
  const { said, succeeded, heldUpBy } = progress;
  const left = names(stages).filter((name) => !passed.has(name));
  const ready = readyStages(stages, (name) => passed.has(name));
  const followsAll = (name: string): boolean =>
    succeeded.size === 0 || allBefore(stages, [name]).filter((each) => succeeded.has(each)).length === succeeded.size;
  const failures = heldUpBy?.filter((name) => !passed.has(name));
  // Had such a stage finished, it would be the last that succeeded.
  const stops = failures?.length === 0 ? ready.filter(followsAll) : (failures ?? []);
  const behind = allAfter(stages, stops);
  return left.filter((name) => {
    const state = said.get(name);
    return state ? state !== "skipped" : !behind.includes(name) || ready.includes(name);
  });
}
