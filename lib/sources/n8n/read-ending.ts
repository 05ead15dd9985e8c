import { isDeepStrictEqual } from "node:util";
import { type Stage, isWriting, names } from "@/lib/decision/stages";
import type { RunRecord } from "@/lib/records/record-schema";
import type { Summary } from "./summarize";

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

/** What an execution that has ended says of the job's stages. It names one only if it ran that very line. */
export function readEnding(status: string, summary: Summary | null, stages: Stage[], emptyIsFine: boolean): Ending {
  const { nodes = [], failedNode = null, error = null } = summary ?? {};
  const line = isDeepStrictEqual(summary?.line, names(stages)) ? stages : [];
  const next = line.find((stage) => nodes.find(({ name }) => name === stage.name)?.state !== "finished");
  const finished = next ? line.slice(0, line.indexOf(next)) : line;
  const lastStage = finished.at(-1)?.name;

  if (status !== "success" && status !== "error")
    return { status: "unknown", lastStage, reason: CUT_OFF.get(status) ?? `n8n gives its status as "${status}".` };
  if (status === "error") {
    const reason = [failedNode && `"${failedNode}" failed.`, error].filter(Boolean).join(" ") || "It failed in n8n.";
    if (!next || !failedNode || !names(line).includes(failedNode)) return { status: "failed", reason };
    if (next.name === failedNode) return { status: "failed", failedStage: failedNode, reason };
    return { status: "unknown", lastStage, reason: `"${next.name}" failed, and the workflow went on. Then ${reason}` };
  }
  if (!summary) return { status: "unknown", reason: "n8n says that it succeeded, but its nodes could not be read." };
  const passed = nodes.find(({ state }) => state === "failed");
  if (passed) return { status: "unknown", lastStage, reason: `"${passed.name}" failed, and the workflow went on.` };
  return next ? endedEarly(finished, emptyIsFine) : { status: "succeeded", lastStage };
}
