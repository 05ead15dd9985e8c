// What became of each node in an execution of a workflow that forks. n8n runs one node at a time, from a stack. At a
// failure it puts that node back on top and stops, and its retry goes on with the stack and the nodes that wait for an
// input. So a retry also runs the branches that had not had their turn.
import type { StageState } from "@/lib/rules/decision/report";
import { withDownstream, withUpstream, type GraphStage } from "@/lib/rules/decision/stage-graph";
import { isWriting, names, type Stage } from "@/lib/rules/decision/stages";
import { chooses, type Flow, type FlowNode, type Wire } from "./read-flow";
import type { Execution, NodeRun } from "./replies";
import type { NodeView } from "./views";

/** What went along a wire whose node has run. */
type Load = "items" | "not_taken" | "no_items";

interface BranchNode extends GraphStage {
  wiresIn: (Wire & { load?: Load })[];
  /** When it last began. Undefined if it has not run. */
  ranAt?: number;
}

/** An execution's way through the workflow, without any of its data. */
export interface Branches {
  nodes: BranchNode[];
  /** The nodes that a retry begins with. Null where n8n did not tell. */
  queued: string[] | null;
}

/** Conditions that have only one output. */
const FILTERS = /\.(filter|removeDuplicates)$/;

function loadOn({ output }: Wire, from: FlowNode, runs: NodeRun[]): Load {
  const outputs = runs.map(({ data }) => data?.main ?? []);
  if (outputs.some((each) => each[output]?.length)) return "items";
  const wentElsewhere = outputs.flat().some((items) => items?.length);
  return wentElsewhere || output > 0 || chooses(from) || FILTERS.test(from.type) ? "not_taken" : "no_items";
}

export function readBranches({ nodes }: Flow, { resultData, executionData }: NonNullable<Execution["data"]>): Branches {
  const runData = new Map(Object.entries(resultData.runData));
  const runsOf = (name: string): NodeRun[] => (runData.get(name) ?? []).filter((run) => run !== null);
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const withLoad = (wire: Wire): BranchNode["wiresIn"][number] => {
    const [from, runs] = [byName.get(wire.from), runsOf(wire.from)];
    return from && runs.length > 0 ? { ...wire, load: loadOn(wire, from, runs) } : wire;
  };
  const stack = executionData?.nodeExecutionStack.map(({ node }) => node.name) ?? [];
  const queued = [...stack, ...Object.keys(executionData?.waitingExecution ?? {})];
  // An AI agent's tools go on the stack too, and their place in its work cannot be told.
  const isKnown = stack[0] === resultData.lastNodeExecuted && queued.every((name) => byName.has(name));
  return {
    nodes: nodes.map(({ name, needs, wiresIn }) => {
      const last = runsOf(name).at(-1);
      return { name, needs, wiresIn: wiresIn.map(withLoad), ranAt: last && (last.startTime ?? Infinity) };
    }),
    queued: stack.length > 0 && isKnown ? queued : null,
  };
}

/** Why a node has not run. With `no_record` it was given items, so it may have. */
type Absence = Exclude<Load, "items"> | "pending" | "no_record";

function absences(nodes: BranchNode[], pending: string[], mayBeEmpty: (name: string) => boolean): Map<string, Absence> {
  const found = new Map<string, Absence>();
  for (const { name, wiresIn, ranAt } of nodes) {
    if (ranAt !== undefined) continue;
    const loads = wiresIn.map(({ from, load }) =>
      load === "no_items" && mayBeEmpty(from) ? "not_taken" : (load ?? found.get(from)),
    );
    // A Merge may insist on all of its inputs.
    const isFed = wiresIn.every(({ input }) =>
      wiresIn.some((each, at) => each.input === input && loads[at] === "items"),
    );
    if (pending.includes(name)) found.set(name, "pending");
    else if (isFed || loads.includes("no_record")) found.set(name, "no_record");
    else found.set(name, loads.includes("no_items") ? "no_items" : "not_taken");
  }
  return found;
}

const STATE_OF_ABSENT = {
  not_taken: "not_needed",
  no_items: "skipped",
  pending: "skipped",
  no_record: "running",
} as const;

export interface Terms {
  stages: Stage[];
  emptyIsFine: boolean;
  /** In a retry, what began up to this time was taken over from the execution before. */
  reusedUntil?: number;
}

export interface Progress {
  stageStates: Record<string, StageState>;
  /** The stages that a retry runs. Only given where all the others are done or not needed, and none of these is half done. */
  retryRuns?: string[];
  /** A stage that was given items, and of which n8n has no record. */
  unrecorded?: string;
  /** A node that gave no items and so ended its branch, and whether a person has accepted that. */
  empty?: { node: string; isFine: boolean };
}

/** `word` is n8n's status of the execution. A stage that is in doubt, or only partly done, is left `running`. */
export function progressOf({ nodes, queued }: Branches, views: NodeView[], word: string, terms: Terms): Progress {
  const { stages, emptyIsFine, reusedUntil = -Infinity } = terms;
  const isWhole = word === "success" || (word === "error" && queued !== null);
  // A node runs once for each wire that brings items to the same input.
  const joins = nodes.filter(({ wiresIn }) => new Set(wiresIn.map(({ input }) => input)).size < wiresIn.length);
  const ahead = word === "success" ? [] : isWhole ? (queued ?? []) : joins.map(({ name }) => name);
  const pending = withDownstream(nodes, ahead);

  const writing = names(stages.filter(isWriting));
  const mayBeEmpty = (name: string): boolean =>
    emptyIsFine && !withUpstream(nodes, [name]).some((each) => writing.includes(each));
  const absent = isWhole ? absences(nodes, pending, mayBeEmpty) : new Map<string, Absence>();
  const ranAt = new Map(nodes.map((node) => [node.name, node.ranAt]));
  const viewOf = new Map(views.map((view) => [view.name, view]));

  function stateOf(name: string): StageState {
    const [view, absence] = [viewOf.get(name), absent.get(name)];
    if (absence) return STATE_OF_ABSENT[absence];
    if (view?.state === "failed") return "failed";
    if (view?.state !== "finished" || pending.includes(name)) return "running";
    return (ranAt.get(name) ?? Infinity) <= reusedUntil ? "reused" : "succeeded";
  }

  const all = names(stages);
  const told = all.filter((name) => isWhole || viewOf.has(name));
  const retryRuns = all.filter((name) => pending.includes(name));
  const isSettled = (name: string): boolean =>
    retryRuns.includes(name)
      ? (viewOf.get(name)?.times ?? 0) <= Number(name === queued?.[0])
      : ["succeeded", "reused", "not_needed"].includes(stateOf(name));
  const emptyNodes = nodes
    .filter(({ name }) => (absent.get(name) ?? "pending") !== "pending")
    .filter(({ name }) => withDownstream(nodes, [name]).some((each) => all.includes(each) && absent.has(each)))
    .flatMap(({ wiresIn }) => wiresIn.filter(({ load }) => load === "no_items"))
    .map(({ from }) => ({ node: from, isFine: mayBeEmpty(from) }));
  return {
    stageStates: Object.fromEntries(told.map((name) => [name, stateOf(name)])),
    retryRuns: word === "error" && isWhole && all.every(isSettled) ? retryRuns : undefined,
    unrecorded: all.find((name) => absent.get(name) === "no_record"),
    empty: emptyNodes.find(({ isFine }) => !isFine) ?? emptyNodes[0],
  };
}
