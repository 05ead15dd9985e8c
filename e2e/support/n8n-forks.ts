// How the stand-in for n8n runs a workflow that forks: from a stack, as n8n 2.8 does in its present execution order.

export interface ForkPlay {
  /** The node that fails, and how many times it runs well before that. */
  fails?: string;
  failsAfter?: number;
  /** The outputs on which a node gives items. Its first, unless given. */
  outputs?: Record<string, number[]>;
}

/** `before` is the data of the execution that it retries. `ran` is told of each node that finishes. */
export function runFork(
  { nodes, connections }: any,
  { fails, failsAfter = 0, outputs = {} }: ForkPlay,
  startTime: number,
  before: any,
  ran: (name: string) => void,
) {
  const entryOf = (name: string) => ({ node: { name } });
  const data = structuredClone(before) ?? {
    resultData: { runData: {} },
    executionData: { nodeExecutionStack: [entryOf(nodes[0].name)], waitingExecution: {} },
  };
  const { resultData } = data;
  const { nodeExecutionStack: stack, waitingExecution: waiting } = data.executionData;
  if (resultData.error) resultData.runData[resultData.lastNodeExecuted].pop();
  delete resultData.error;
  const wiresOf = (name: string): any[][] => connections[name]?.main ?? [];
  const isMerge = (name: string) => nodes.some((node: any) => node.name === name && node.type.endsWith(".merge"));

  while (stack.length > 0) {
    const { name } = stack[0].node;
    const runs = (resultData.runData[name] ??= []);
    resultData.lastNodeExecuted = name;
    if (name === fails && runs.length === failsAfter) {
      resultData.error = { message: "Service unavailable" };
      runs.push({ startTime, executionStatus: "error", error: resultData.error });
      break;
    }
    stack.shift();
    ran(name);
    const taken = outputs[name] ?? [0];
    const main = [0, 1].map((output) => (taken.includes(output) ? [{ json: {} }] : []));
    runs.push({ startTime, executionStatus: "success", data: { main } });
    for (const { node, index } of taken.flatMap((output) => wiresOf(name)[output] ?? []).reverse()) {
      if (isMerge(node)) waiting[node] = { ...waiting[node], [index]: {} };
      if (isMerge(node) && Object.keys(waiting[node]).length < 2) continue;
      Reflect.deleteProperty(waiting, node);
      stack.unshift(entryOf(node));
    }
    // Once nothing else is left, a Merge runs with the inputs that it has.
    const [merge] = stack.length === 0 ? Object.keys(waiting) : [];
    if (merge && Reflect.deleteProperty(waiting, merge)) stack.push(entryOf(merge));
  }
  return data;
}
