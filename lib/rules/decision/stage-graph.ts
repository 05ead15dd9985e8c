// The stages of a job as a graph. A line is the one in which no stage says what it needs.
import { stageKey } from "./stages";

export interface GraphStage {
  name: string;
  needs?: string[];
}

type Stages = readonly GraphStage[];
type Way = "needs" | "neededBy";

/** Each stage is its position in the list. */
interface Graph extends Record<Way, number[][]> {
  /** Each after all that it needs. It breaks off at a circle. */
  order: number[];
  circle?: number[];
}

// What is worked out for a list is kept, so a list of stages must never be changed, only replaced.
const graphs = new WeakMap<Stages, Graph>();
const positions = new WeakMap<Stages, Map<string, number>>();
/** Most jobs are lines that are read anew for each record, and all lines of one length are alike. */
const lines: Graph[] = [];
const SHORT_LIST = 16;

function exactPosition(stages: Stages, name: string): number {
  if (stages.length <= SHORT_LIST) return stages.findIndex((stage) => stage.name === name);
  let known = positions.get(stages);
  if (!known) positions.set(stages, (known = new Map(stages.map((stage, at) => [stage.name, at] as const).reverse())));
  return known.get(name) ?? -1;
}

/** The stage's position, or -1 where the job has no such stage. */
function positionOf(stages: Stages, name: string): number {
  const exact = exactPosition(stages, name);
  if (exact >= 0) return exact;
  const key = stageKey(name);
  return stages.findIndex((stage) => stageKey(stage.name) === key);
}

function putInOrder(needs: number[][]): Pick<Graph, "order" | "circle"> {
  const order = new Set<number>();
  const path: number[] = [];
  const visit = (at: number): number[] | undefined => {
    if (order.has(at)) return undefined;
    if (path.includes(at)) return [...path.slice(path.indexOf(at)), at];
    path.push(at);
    for (const needed of needs[at] ?? []) {
      const circle = visit(needed);
      if (circle) return circle;
    }
    path.pop();
    order.add(at);
    return undefined;
  };
  const circle = needs.reduce<number[] | undefined>((found, _, at) => found ?? visit(at), undefined);
  return { order: [...order], circle };
}

function buildGraph(stages: Stages): Graph {
  const neededBy = stages.map((): number[] => []);
  const needs = stages.map((stage, at) => {
    const given = stage.needs ? [...new Set(stage.needs.map((name) => positionOf(stages, name)))] : [at - 1];
    const needed = given.filter((each) => each >= 0).sort((a, b) => a - b);
    for (const each of needed) neededBy[each]?.push(at);
    return needed;
  });
  return { needs, neededBy, ...putInOrder(needs) };
}

function graphOf(stages: Stages): Graph {
  if (!stages.some(({ needs }) => needs)) return (lines[stages.length] ??= buildGraph(stages));
  let graph = graphs.get(stages);
  if (!graph) graphs.set(stages, (graph = buildGraph(stages)));
  return graph;
}

const stagesAt = <Each>(stages: readonly Each[], places: number[] = []): Each[] =>
  places.map((at) => stages[at] as Each);
const namesAt = (stages: Stages, places?: number[]): string[] => stagesAt(stages, places).map(({ name }) => name);

/** The stage of this name, or of another spelling of it. */
export function stageNamed<Each extends GraphStage>(stages: readonly Each[], name: string): Each | undefined {
  const at = positionOf(stages, name);
  return at < 0 ? undefined : stages[at];
}

/** What a stage needs directly, in the job's order. */
export const needsOf = (stages: Stages, name: string): string[] =>
  namesAt(stages, graphOf(stages).needs[positionOf(stages, name)]);

/** The stages that need it directly, in the job's order. */
export const dependantsOf = (stages: Stages, name: string): string[] =>
  namesAt(stages, graphOf(stages).neededBy[positionOf(stages, name)]);

function reach(stages: Stages, from: Iterable<string>, way: Way, withOwn: boolean): string[] {
  const waiting: number[] = [];
  for (const name of from) {
    const at = positionOf(stages, name);
    if (at >= 0) waiting.push(at);
  }
  if (waiting.length === 0) return [];
  const edges = graphOf(stages)[way];
  const reached = stages.map(() => false);
  if (withOwn) for (const at of waiting) reached[at] = true;
  for (let at = waiting.pop(); at !== undefined; at = waiting.pop()) {
    for (const next of edges[at] ?? []) {
      if (!reached[next]) waiting.push(next);
      reached[next] = true;
    }
  }
  return stages.filter((_, at) => reached[at]).map(({ name }) => name);
}

/** These stages and all that they need, in the job's order. A name that the job does not have is left out. */
export const withUpstream = (stages: Stages, from: Iterable<string>): string[] => reach(stages, from, "needs", true);

/** These stages and all that depends on them, in the job's order. A name that the job does not have is left out. */
export const withDownstream = (stages: Stages, from: Iterable<string>): string[] =>
  reach(stages, from, "neededBy", true);

/** All that any of these stages needs, directly or not, in the job's order. */
export const allBefore = (stages: Stages, from: Iterable<string>): string[] => reach(stages, from, "needs", false);

/** All that depends on any of these stages, in the job's order. */
export const allAfter = (stages: Stages, from: Iterable<string>): string[] => reach(stages, from, "neededBy", false);

/** The stages that are not over, and need only stages that are. */
export function readyStages(stages: Stages, isOver: (name: string) => boolean): string[] {
  const { needs } = graphOf(stages);
  const over = stages.map(({ name }) => isOver(name));
  return stages.filter((_, at) => !over[at] && needs[at]?.every((needed) => over[needed])).map(({ name }) => name);
}

/** Whether each stage needs the one that is listed before it, and no other. */
export function isLine(stages: Stages): boolean {
  return graphOf(stages).needs.every((needed, at) => needed.length === Math.min(at, 1) && (needed[0] ?? -1) === at - 1);
}

/** Whether the stages at the same places need the same, however that is written. */
export function isSameGraph(one: Stages, other: Stages): boolean {
  if (one.length !== other.length) return false;
  const [mine, theirs] = [graphOf(one).needs, graphOf(other).needs];
  return mine === theirs || mine.every((needed, at) => String(needed) === String(theirs[at]));
}

/** Each stage after all that it needs. A list that is in such an order already stays as it is. */
export const inWorkingOrder = <Each extends GraphStage>(stages: readonly Each[]): Each[] =>
  stagesAt(stages, graphOf(stages).order);

/** Stages that need each other, with the first again at the end. Null where there are none. */
export function circleIn(stages: Stages): string[] | null {
  const { circle } = graphOf(stages);
  return circle ? namesAt(stages, circle) : null;
}
