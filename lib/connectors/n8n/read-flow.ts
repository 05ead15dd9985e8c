import { groupBy } from "@/lib/base/collections";
import { circleIn, inWorkingOrder } from "@/lib/rules/decision/stage-graph";
import type { Graph, Node } from "./replies";

/** A `main` connection, from one of a node's outputs to one of another's inputs. */
export interface Wire {
  from: string;
  output: number;
  to: string;
  input: number;
}

export interface FlowNode extends Node {
  wiresIn: Wire[];
  /** The nodes that those come from. */
  needs: string[];
}

/** All that a trigger leads to. */
export interface Flow {
  /** The trigger first, and each node after those that it needs. Disabled ones pass their items on, so they are here too. */
  nodes: FlowNode[];
  forks: boolean;
}

/** With one output wired these look straight, yet to stop at them is no failure. */
const CHOOSES = /\.(if|switch)$/;
const LOOPS = /\.splitInBatches$/;

export const chooses = ({ type, disabled }: Node): boolean => CHOOSES.test(type) && !disabled;

function wiresOut({ connections }: Graph, from: string): Wire[] {
  return (connections[from]?.main ?? []).flatMap((targets, output) =>
    (targets ?? []).map(({ node, index }) => ({ from, output, to: node, input: index ?? 0 })),
  );
}

/** To fill a Merge's other input, n8n's legacy order runs nodes that nothing has led to, even on a branch not taken. */
function pullsNodesIn(graph: Graph): boolean {
  const hasMerge = graph.nodes.some(({ name }) => wiresOut(graph, name).some(({ input }) => input > 0));
  return hasMerge && graph.settings?.executionOrder !== "v1";
}

/** Null where the wires do not tell what runs after what, as in a loop. */
export function readFlow(graph: Graph, trigger: Node): Flow | null {
  const byName = new Map(graph.nodes.map((node) => [node.name, node]));
  const [reached, wires] = [new Set([trigger]), [] as Wire[]];
  let forks = false;
  for (const node of reached) {
    const out = wiresOut(graph, node.name);
    for (const wire of out) {
      const next = byName.get(wire.to);
      if (!next || (LOOPS.test(node.type) && !node.disabled)) return null;
      forks ||= out.length > 1 || wire.output > 0 || chooses(node);
      reached.add(next);
      wires.push(wire);
    }
  }
  const into = groupBy(wires, ({ to }) => to);
  const nodes = [...reached].map((node) => {
    const wiresIn = into.get(node.name) ?? [];
    return { ...node, wiresIn, needs: wiresIn.map(({ from }) => from) };
  });
  return circleIn(nodes) || (forks && pullsNodesIn(graph)) ? null : { nodes: inWorkingOrder(nodes), forks };
}

/** For each node, the nearest enabled nodes that lead to it, other than the trigger. */
export function enabledNeeds({ nodes: [, ...nodes] }: Flow): Map<string, string[]> {
  const [found, standsFor] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const { name, needs, disabled } of nodes) {
    const enabled = [...new Set(needs.flatMap((each) => standsFor.get(each) ?? []))];
    found.set(name, enabled);
    standsFor.set(name, disabled ? enabled : [name]);
  }
  return found;
}
