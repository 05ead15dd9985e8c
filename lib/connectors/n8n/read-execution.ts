import { isDeepStrictEqual } from "node:util";
import { storable } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { asReason, joinPhrases, reasonOf, type Phrase, type Statement } from "@/lib/base/statement";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { sourceSays } from "@/lib/protocol/source-says";
import { needsOf, type GraphStage } from "@/lib/rules/decision/stage-graph";
import { isWriting, names, type Stage } from "@/lib/rules/decision/stages";
import { judgeOutcome, type ClaimedTimes, type Sign, type Verdict } from "@/lib/rules/decision/success";
import { progressOf, readBranches, type Branches, type Terms } from "./read-branches";
import { readLine } from "./read-workflow";
import type { Execution, Item, Node, NodeRun } from "./replies";
import type { NodeView } from "./views";

/** All that is kept of an execution's data: names, times and errors. */
export interface Summary {
  nodes: NodeView[];
  /** The nodes that it was to run, where they could be stages. */
  line: GraphStage[] | null;
  /** Null unless they fork. */
  branches: Branches | null;
  failedNode: string | null;
  error: string | null;
}

const ERROR_LENGTH = 500;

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
  return views.sort((a, b) => (a.startedAt ?? "~").localeCompare(b.startedAt ?? "~", "en"));
}

/** Null where n8n gave no data. */
export function summarize(execution: Execution): Summary | null {
  const { data, workflowData, status, dataTooLargeToDisplay } = execution;
  if (!data || dataTooLargeToDisplay) return null;
  const { lastNodeExecuted, runData } = data.resultData;
  // Even a trigger that gives no items has run.
  if (status === "success" && Object.keys(runData).length === 0) return null;
  const { flow = null, nodes: line = null } = workflowData ? readLine(workflowData) : {};
  return {
    nodes: nodeViews(execution),
    line,
    branches: flow?.forks ? readBranches(flow, data) : null,
    // On a failure this is the node that failed, not the last that finished.
    failedNode: status === "error" && lastNodeExecuted ? storable(lastNodeExecuted) : null,
    error: errorOf(data.resultData),
  };
}

export interface Ending extends Pick<
  RunRecord,
  "status" | "lastStage" | "failedStage" | "stageStates" | "input" | "reason" | "reasonStatement"
> {
  retryRuns?: string[];
}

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

function endOfLine({ status, ...why }: Verdict, summary: Summary, { stages, emptyIsFine }: Terms): Ending {
  const { nodes, failedNode } = summary;
  const next = stages.find((stage) => nodes.find(({ name }) => name === stage.name)?.state !== "finished");
  const finished = next ? stages.slice(0, stages.indexOf(next)) : stages;
  const lastStage = finished.at(-1)?.name;

  if (status === "succeeded") return next ? endedEarly(finished, emptyIsFine) : { status, lastStage };
  if (status !== "failed") return { status, lastStage, ...why };
  if (!next || !failedNode || !names(stages).includes(failedNode)) return { status, ...why };
  if (next.name === failedNode) return { status, failedStage: failedNode, ...why };
  const [first = ""] = doubtsAbout(next.name, nodes.find(({ name }) => name === next.name)?.state ?? "failed");
  return { status: "unknown", lastStage, ...asReason(sourceSays("n8nThen", { first, second: reasonOf(why) })) };
}

function endOfFork(word: string, verdict: Verdict, summary: Summary, branches: Branches, terms: Terms): Ending {
  const { nodes, failedNode } = summary;
  const { stageStates, retryRuns, unrecorded, empty } = progressOf(branches, nodes, word, terms);
  const stageNames = names(terms.stages);
  const doubts = nodes
    .filter(({ name }) => name !== failedNode && stageNames.includes(name))
    .flatMap(({ name, state }) => doubtsAbout(name, state));
  const [doubt] = unrecorded ? [sourceSays("n8nNoRecord", { node: unrecorded })] : doubts;

  if (verdict.status === "failed") {
    if (doubt) {
      const reason = sourceSays("n8nThen", { first: doubt, second: reasonOf(verdict) });
      return { status: "unknown", stageStates, ...asReason(reason) };
    }
    const isPlaced = !!failedNode && !!branches.queued && stageNames.includes(failedNode);
    return isPlaced ? { ...verdict, stageStates, failedStage: failedNode, retryRuns } : verdict;
  }
  if (verdict.status !== "succeeded") return { ...verdict, stageStates };
  if (doubt) return { status: "unknown", stageStates, ...asReason(doubt) };
  if (!empty) return { ...verdict, stageStates };

  const { node, isFine } = empty;
  const why = asReason(
    stageNames.includes(node) ? sourceSays("n8nNoItems", { node }) : sourceSays("n8nTriggerNoItems"),
  );
  const wrote = terms.stages.some((stage) => isWriting(stage) && nodes.some(({ name }) => name === stage.name));
  if (wrote) return isFine ? { ...verdict, stageStates } : { status: "failed", stageStates, ...why };
  return { ...verdict, stageStates, ...why, input: { rows: 0, ...(isFine && { emptyConfirmed: true }) } };
}

const shapeOf = (stages: GraphStage[]): unknown[] => stages.map(({ name }) => [name, needsOf(stages, name)]);

/** What an execution that has ended says of the job's stages. It names one only if it ran those very nodes. */
export function readEnding(word: string, summary: Summary | null, terms: Terms, times?: ClaimedTimes): Ending {
  const verdict = judgeOutcome(signsOf(word, summary), times);
  if (!summary?.line || !isDeepStrictEqual(shapeOf(summary.line), shapeOf(terms.stages))) return verdict;
  const { branches } = summary;
  return branches ? endOfFork(word, verdict, summary, branches, terms) : endOfLine(verdict, summary, terms);
}
