import { storable } from "@/lib/fields";
import { maskSecrets } from "@/lib/records/mask-secrets";
import { readLine } from "./read-line";
import type { Execution, Node, NodeRun } from "./replies";
import type { NodeView } from "./views";

/** All that is kept of an execution's data: names, times and errors. */
export interface Summary {
  nodes: NodeView[];
  /** The names of the nodes that it was to run, where they were a straight line. */
  line: string[] | null;
  failedNode: string | null;
  error: string | null;
}

const ERROR_LENGTH = 500;
const MOST_NODES = 500;

const kept = (text: string): string => storable(maskSecrets(text.slice(0, 2 * ERROR_LENGTH)).slice(0, ERROR_LENGTH));

/** A node that is set to continue on error passes it on as an item, and n8n calls that a success. */
function passedOn(node: Node | undefined, { data }: NodeRun): string | null {
  const outputs = data?.main ?? [];
  const diverted = node?.onError === "continueErrorOutput" && outputs.length > 1 && !!outputs.at(-1)?.length;
  const continues = node?.continueOnFail === true || node?.onError === "continueRegularOutput";
  // An item's own words are business data, even in a field named `error`.
  const marked = continues && outputs.flat().some((item) => item?.error ?? item?.json.error);
  return diverted || marked ? "It passed an error on." : null;
}

function nodeViews({ data, workflowData }: Execution): NodeView[] {
  const views = Object.entries(data?.resultData.runData ?? {}).flatMap(([name, all]): NodeView[] => {
    const node = workflowData?.nodes.find((each) => each.name === name);
    const runs = all.filter((run) => run !== null);
    if (node?.disabled || runs.length === 0) return [];
    const errors = runs.map((run) => (run.error ? kept(run.error.message || "It failed.") : passedOn(node, run)));
    const cutOff = runs.some(({ executionStatus }) => ["crashed", "canceled"].includes(executionStatus ?? ""));
    const error = errors.findLast((text) => text !== null) ?? null;
    const [startTime] = runs.flatMap((run) => run.startTime || []);
    return [
      {
        name: storable(name),
        state: cutOff ? "cut_off" : error === null ? "finished" : "failed",
        startedAt: startTime ? new Date(startTime).toISOString() : null,
        milliseconds: runs.reduce((sum, run) => sum + (run.executionTime ?? 0), 0),
        times: runs.length,
        error,
      },
    ];
  });
  return views.sort((a, b) => (a.startedAt ?? "~").localeCompare(b.startedAt ?? "~", "en")).slice(0, MOST_NODES);
}

/** Null where n8n gave no data. */
export function summarize(execution: Execution): Summary | null {
  const { data, workflowData, status } = execution;
  if (!data) return null;
  const { lastNodeExecuted, error } = data.resultData;
  return {
    nodes: nodeViews(execution),
    line: (workflowData && readLine(workflowData).nodes?.map(({ name }) => name)) ?? null,
    // On a failure this is the node that failed, not the last that finished.
    failedNode: status === "error" && lastNodeExecuted ? storable(lastNodeExecuted) : null,
    error: error?.message ? kept(error.message) : null,
  };
}
