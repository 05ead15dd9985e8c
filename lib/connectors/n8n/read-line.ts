import { digest } from "@/lib/base/digest";
import { stageName } from "@/lib/base/fields";
import { stageKey } from "@/lib/rules/decision/stages";
import type { Graph, Node } from "./replies";

export interface LineNode {
  name: string;
  type: string;
  /** Changes with what the node or one of its sub-nodes is set to do. The settings themselves can hold secrets. */
  digest: string;
}

export interface Line {
  /** All but the editor's own. */
  triggers: Node[];
  /** The nodes that do the work, in order. Null where they are no straight line. */
  nodes: LineNode[] | null;
}

const MOST_STAGES = 100;
const TRIGGER = /(trigger|\.webhook|\.cron|\.interval|\.emailReadImap)$/i;
const BY_HAND = /\.(manualTrigger|evaluationTrigger)$/;
/** With one output wired these look straight, yet to stop at them is no failure. */
const CHOOSES = /\.(if|switch|splitInBatches)$/;

/** A model or a tool is wired into its node by a connection that is not `main`, and runs as part of it. */
function withSubNodes({ nodes, connections }: Graph, node: Node): Node[] {
  const family = new Set([node]);
  for (const member of family) {
    for (const other of nodes) {
      const links = Object.entries(connections[other.name] ?? {}).filter(([type]) => type !== "main");
      if (links.some(([, outputs]) => outputs.flat().some((to) => to?.node === member.name))) family.add(other);
    }
  }
  return [...family];
}

function walk({ nodes, connections }: Graph, trigger: Node): Node[] | null {
  const path = [trigger];
  for (let node = trigger; ;) {
    const outputs = connections[node.name]?.main ?? [];
    const [first, ...others] = outputs.flatMap((targets) => targets ?? []);
    if (!first) return path.slice(1).filter(({ disabled }) => !disabled);
    const next = nodes.find(({ name }) => name === first.node);
    const forks = others.length > 0 || !outputs[0]?.length || (CHOOSES.test(node.type) && !node.disabled);
    if (!next || forks || path.includes(next)) return null;
    path.push((node = next));
  }
}

function canBeStages(nodes: Node[]): boolean {
  const keys = new Set(nodes.map(({ name }) => stageKey(name)));
  const named = nodes.every(({ name }) => stageName.safeParse(name).data === name);
  return named && keys.size === nodes.length && nodes.length > 0 && nodes.length <= MOST_STAGES;
}

/** Triggers, disabled nodes, notes and nodes that nothing leads to are no stages. */
export function readLine(graph: Graph): Line {
  const triggers = graph.nodes.filter(({ type, disabled }) => TRIGGER.test(type) && !BY_HAND.test(type) && !disabled);
  const path = triggers[0] && triggers.length === 1 ? walk(graph, triggers[0]) : null;
  if (!path || !canBeStages(path)) return { triggers, nodes: null };
  const settingsOf = (node: Node): unknown[] =>
    withSubNodes(graph, node).map(({ type, disabled, parameters }) => [type, !!disabled, parameters]);
  return {
    triggers,
    nodes: path.map((node) => ({ name: node.name, type: node.type, digest: digest(JSON.stringify(settingsOf(node))) })),
  };
}
