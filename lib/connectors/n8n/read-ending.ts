import { isDeepStrictEqual } from "node:util";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { isWriting, names, type Stage } from "@/lib/rules/decision/stages";
import { judgeOutcome, type ClaimedTimes, type Sign } from "@/lib/rules/decision/success";
import type { Summary } from "./summarize";
import type { NodeView } from "./views";

export type Ending = Pick<RunRecord, "status" | "lastStage" | "failedStage" | "input" | "reason">;

/** Our own status for an execution that was under way, and that n8n no longer has. */
export const GONE = "gone";

const CUT_OFF = new Map([
  ["crashed", "n8n crashed during the execution."],
  ["canceled", "The execution was cancelled, or ran out of time."],
  [GONE, "n8n no longer has the execution: it was pruned, deleted or not saved."],
]);

/** n8n ends a line, as a success, at the first node that puts out no items. */
function endedEarly(finished: Stage[], emptyIsFine: boolean): Ending {
  const lastStage = finished.at(-1)?.name;
  const reason = `${lastStage ? `"${lastStage}"` : "The trigger"} gave no items, so the nodes after it did not run.`;
  const wrote = finished.some(isWriting);
  // After a write it is no empty input: the later stages are simply left.
  if (wrote && finished.length > 1) return { status: "succeeded", lastStage, reason };
  const input = { rows: 0, ...(emptyIsFine && !wrote && { emptyConfirmed: true }) };
  return { status: "succeeded", lastStage, reason, input };
}

const NODE_DOUBTS: Record<NodeView["state"], string | null> = {
  finished: null,
  failed: "failed, and the workflow went on.",
  cut_off: "was cut off.",
  withheld: "goes on after an error, and n8n has redacted its items, so it may have failed.",
};

function signsOf(status: string, summary: Summary | null): Sign[] {
  const unknown = (reason: string): Sign => ({ means: "unknown", reason });
  if (status === "error") {
    const words = [summary?.failedNode && `"${summary.failedNode}" failed.`, summary?.error];
    return [{ means: "failure", reason: words.filter(Boolean).join(" ") || "It failed in n8n." }];
  }
  if (status !== "success") return [unknown(CUT_OFF.get(status) ?? `n8n gives its status as "${status}".`)];
  if (!summary) return [unknown("n8n says that it succeeded, but its nodes could not be read.")];
  const doubts = summary.nodes.flatMap(({ name, state }) =>
    NODE_DOUBTS[state] ? `"${name}" ${NODE_DOUBTS[state]}` : [],
  );
  if (summary.error) doubts.push(`n8n says that it succeeded, and gives an error: ${summary.error}`);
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

  const { status, reason } = judgeOutcome(signsOf(word, summary), times);
  if (status === "succeeded") return next ? endedEarly(finished, emptyIsFine) : { status, lastStage };
  if (status !== "failed") return { status, lastStage, reason };
  if (!next || !failedNode || !names(line).includes(failedNode)) return { status, reason };
  if (next.name === failedNode) return { status, failedStage: failedNode, reason };
  const doubt = NODE_DOUBTS[nodes.find(({ name }) => name === next.name)?.state ?? "failed"];
  return { status: "unknown", lastStage, reason: `"${next.name}" ${doubt} Then ${reason}` };
}
