import { isDeepStrictEqual } from "node:util";
import { storable } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { asReason, joinPhrases, reasonOf, type Phrase, type Statement } from "@/lib/base/statement";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { sourceSays } from "@/lib/protocol/source-says";
import { isWriting, names, type Stage } from "@/lib/rules/decision/stages";
import { judgeOutcome, type ClaimedTimes, type Sign } from "@/lib/rules/decision/success";
import { readLine } from "./read-workflow";
import type { Execution, Item, Node, NodeRun } from "./replies";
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

function errorOf({ error, redactedError }: Pick<NodeRun, "error" | "redactedError">): string | null {
  if (error) return kept(error.message || "It failed.");
  if (!redactedError) return null;
  const { type, httpCode } = redactedError;
  return kept(`${type ?? "An error"}${httpCode ? ` (HTTP ${httpCode})` : ""}. n8n has redacted its message.`);
}

const continuesOnError = (node: Node | undefined): boolean =>
  node?.continueOnFail === true || node?.onError === "continueRegularOutput";

const itemsOf = ({ data }: NodeRun): Item[] => (data?.main ?? []).flat().filter((item) => item !== null);

/** A node that is set to continue on error passes it on as an item, and n8n calls that a success. */
function passedOn(node: Node | undefined, run: NodeRun): string | null {
  const outputs = run.data?.main ?? [];
  const diverted = node?.onError === "continueErrorOutput" && outputs.length > 1 && !!outputs.at(-1)?.length;
  // An item's own words are business data, even in a field named `error`.
  const marked =
    continuesOnError(node) &&
    itemsOf(run).some(({ error, json, redaction }) => error ?? json.error ?? redaction?.error);
  return diverted || marked ? "It passed an error on." : null;
}

function stateOf(node: Node | undefined, runs: NodeRun[], error: string | null, redacted: boolean): NodeView["state"] {
  if (runs.some(({ executionStatus }) => ["crashed", "canceled"].includes(executionStatus ?? ""))) return "cut_off";
  if (error !== null || runs.some(({ executionStatus }) => executionStatus === "error")) return "failed";
  const hidden = runs.flatMap(itemsOf).some(({ redaction }) => redacted || redaction);
  return hidden && (!node || continuesOnError(node)) ? "withheld" : "finished";
}

function nodeViews({ data, workflowData }: Execution): NodeView[] {
  const views = Object.entries(data?.resultData.runData ?? {}).flatMap(([name, all]): NodeView[] => {
    const node = workflowData?.nodes.find((each) => each.name === name);
    const runs = all.filter((run) => run !== null);
    if (node?.disabled || runs.length === 0) return [];
    const error = runs.map((run) => errorOf(run) ?? passedOn(node, run)).findLast((text) => text !== null) ?? null;
    const [startTime] = runs.flatMap((run) => run.startTime || []);
    return [
      {
        name: storable(name),
        state: stateOf(node, runs, error, !!data?.redactionInfo?.isRedacted),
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
  const { data, workflowData, status, dataTooLargeToDisplay } = execution;
  if (!data || dataTooLargeToDisplay) return null;
  const { lastNodeExecuted, runData } = data.resultData;
  // Even a trigger that gives no items has run.
  if (status === "success" && Object.keys(runData).length === 0) return null;
  return {
    nodes: nodeViews(execution),
    line: (workflowData && readLine(workflowData).nodes?.map(({ name }) => name)) ?? null,
    // On a failure this is the node that failed, not the last that finished.
    failedNode: status === "error" && lastNodeExecuted ? storable(lastNodeExecuted) : null,
    error: errorOf(data.resultData),
  };
}

export type Ending = Pick<RunRecord, "status" | "lastStage" | "failedStage" | "input" | "reason" | "reasonStatement">;

/** Our own status for an execution that was under way, and that n8n no longer has. */
export const GONE = "gone";

const CUT_OFF = new Map([
  ["crashed", sourceSays("n8nCrashed")],
  ["canceled", sourceSays("n8nCancelled")],
  [GONE, sourceSays("n8nGone")],
]);

/** n8n ends a line, as a success, at the first node that puts out no items. */
function endedEarly(finished: Stage[], emptyIsFine: boolean): Ending {
  const lastStage = finished.at(-1)?.name;
  const why = asReason(lastStage ? sourceSays("n8nNoItems", { node: lastStage }) : sourceSays("n8nTriggerNoItems"));
  const wrote = finished.some(isWriting);
  // After a write it is no empty input: the later stages are simply left.
  if (wrote && finished.length > 1) return { status: "succeeded", lastStage, ...why };
  const input = { rows: 0, ...(emptyIsFine && !wrote && { emptyConfirmed: true }) };
  return { status: "succeeded", lastStage, ...why, input };
}

const NODE_DOUBTS = { failed: "n8nWentOn", cut_off: "n8nCutOff", withheld: "n8nWithheld" } as const;

function doubtsAbout(node: string, state: NodeView["state"]): Statement[] {
  return state === "finished" ? [] : [sourceSays(NODE_DOUBTS[state], { node })];
}

function signsOf(status: string, summary: Summary | null): Sign[] {
  const unknown = (reason: Phrase): Sign => ({ means: "unknown", ...asReason(reason) });
  if (status === "error") {
    const words = joinPhrases([
      summary?.failedNode && sourceSays("n8nNodeFailed", { node: summary.failedNode }),
      summary?.error,
    ]);
    return [{ means: "failure", ...asReason(words || sourceSays("n8nFailed")) }];
  }
  if (status !== "success") return [unknown(CUT_OFF.get(status) ?? sourceSays("n8nStatus", { status }))];
  if (!summary) return [unknown(sourceSays("n8nUnreadable"))];
  const doubts = summary.nodes.flatMap(({ name, state }) => doubtsAbout(name, state));
  if (summary.error) doubts.push(sourceSays("n8nSuccessWithError", { error: summary.error }));
  return [{ means: "success" }, ...doubts.map(unknown)];
}

/** What an execution that has ended says of the job's stages. It names one only if it ran that very line. */
export function readEnding(
  word: string,
  summary: Summary | null,
  stages: Stage[],
  emptyIsFine: boolean,
  times?: ClaimedTimes,
): Ending {
  const { nodes = [], failedNode = null } = summary ?? {};
  const line = isDeepStrictEqual(summary?.line, names(stages)) ? stages : [];
  const next = line.find((stage) => nodes.find(({ name }) => name === stage.name)?.state !== "finished");
  const finished = next ? line.slice(0, line.indexOf(next)) : line;
  const lastStage = finished.at(-1)?.name;

  const { status, ...why } = judgeOutcome(signsOf(word, summary), times);
  if (status === "succeeded") return next ? endedEarly(finished, emptyIsFine) : { status, lastStage };
  if (status !== "failed") return { status, lastStage, ...why };
  if (!next || !failedNode || !names(line).includes(failedNode)) return { status, ...why };
  if (next.name === failedNode) return { status, failedStage: failedNode, ...why };
  const [first = ""] = doubtsAbout(next.name, nodes.find(({ name }) => name === next.name)?.state ?? "failed");
  return { status: "unknown", lastStage, ...asReason(sourceSays("n8nThen", { first, second: reasonOf(why) })) };
}
