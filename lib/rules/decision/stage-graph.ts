// The stages of a job as a graph. A line is the one in which no stage says what it needs.
import { stageKey } from "./stages";

export interface GraphStage {
  name: string;
  needs?: string[];
}

type Stages = readonly GraphStage[];

interface Walk {
  order: number[];
  circle?: number[];
}

/** Each stage is its position in the list. */
interface Graph {
  positions: Map<string, number>;
  /** By `stageKey`. It is made at the first miss, because normalising is slow. */
  byKey?: Map<string, number>;
  needs: number[][];
  neededBy: number[][];
  walked?: Walk;
}

/** A list of stages is never changed, only replaced. */
const graphs = new WeakMap<Stages, Graph>();

function positionIn(graph: Graph, name: string): number {
  const exact = graph.positions.get(name);
  if (exact !== undefined) return exact;
  graph.byKey ??= new Map([...graph.positions].reverse().map(([each, at]) => [stageKey(each), at]));
  return graph.byKey.get(stageKey(name)) ?? -1;
}

function graphOf(stages: Stages): Graph {
  const known = graphs.get(stages);
  if (known) return known;
  const graph: Graph = { positions: new Map(), needs: [], neededBy: stages.map(() => []) };
  stages.forEach(({ name }, at) => graph.positions.has(name) || graph.positions.set(name, at));
  stages.forEach(({ needs }, at) => {
    const given = needs ? [...new Set(needs.map((name) => positionIn(graph, name)))] : [at - 1];
    const needed = given.filter((each) => each >= 0).sort((a, b) => a - b);
    graph.needs.push(needed);
    for (const each of needed) graph.neededBy[each]?.push(at);
  });
  graphs.set(stages, graph);
  return graph;
}

/** The stage of this name, or of another spelling of it. */
export function stageNamed<Each extends GraphStage>(stages: readonly Each[], name: string): Each | undefined {
  return stages[positionIn(graphOf(stages), name)];
}

function neighbours(stages: Stages, name: string, way: "needs" | "neededBy"): string[] {
  const graph = graphOf(stages);
  return (graph[way][positionIn(graph, name)] ?? []).flatMap((at) => stages[at]?.name ?? []);
}

/** What a stage needs directly, in the job's order. */
export const needsOf = (stages: Stages, name: string): string[] => neighbours(stages, name, "needs");

/** The stages that need it directly, in the job's order. */
export const dependantsOf = (stages: Stages, name: string): string[] => neighbours(stages, name, "neededBy");

function reach(stages: Stages, from: Iterable<string>, way: "needs" | "neededBy", withOwn: boolean): string[] {
  const graph = graphOf(stages);
  const reached = new Array<boolean>(stages.length);
  const waiting: number[] = [];
  for (const name of from) {
    const at = positionIn(graph, name);
    if (withOwn) waiting.push(at);
    else waiting.push(...(graph[way][at] ?? []));
  }
  if (waiting.length === 0) return [];
  for (let at = waiting.pop(); at !== undefined; at = waiting.pop()) {
    if (at < 0 || reached[at]) continue;
    reached[at] = true;
    for (const next of graph[way][at] ?? []) if (!reached[next]) waiting.push(next);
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

/** Whether each stage needs the one that is listed before it, and no other. */
export function isLine(stages: Stages): boolean {
  return graphOf(stages).needs.every((needed, at) => needed.length === Math.min(at, 1) && (needed[0] ?? -1) === at - 1);
}

/** Whether the stages at the same places need the same, however that is written. */
export function isSameGraph(one: Stages, other: Stages): boolean {
  if (one.length !== other.length) return false;
  const saysNeeds = ({ needs }: GraphStage): boolean => !!needs;
  if (!one.some(saysNeeds) && !other.some(saysNeeds)) return true;
  const others = graphOf(other).needs;
  return graphOf(one).needs.every((needed, at) => String(needed) === String(others[at]));
}

/** Stops at the first circle, and gives the way round it. */
function walk(stages: Stages): Walk {
  const graph = graphOf(stages);
  if (graph.walked) return graph.walked;
  const { needs } = graph;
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
  const circle = stages.reduce<number[] | undefined>((found, _, at) => found ?? visit(at), undefined);
  return (graph.walked = { order: [...order], circle });
}

/** Each stage after all that it needs. A list that is in such an order already stays as it is. */
export function inWorkingOrder<Each extends GraphStage>(stages: readonly Each[]): Each[] {
  return walk(stages).order.flatMap((at) => stages[at] ?? []);
}

/** Stages that need each other, with the first again at the end. Null where there are none. */
export function circleIn(stages: Stages): string[] | null {
  return walk(stages).circle?.flatMap((at) => stages[at]?.name ?? []) ?? null;
}
