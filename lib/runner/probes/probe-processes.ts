import type { Finding } from "@/lib/rules/decision/findings";
import { findStrays } from "@/lib/runner/state/find-strays";
import type { RunProcess } from "@/lib/runner/state/live-stages";

const MOST_NAMED = 20;

/** One finding for each run that the server names, and for any other that lives here. */
export async function probeProcesses(marked: RunProcess[], runIds: string[]): Promise<Finding[]> {
  const strays = await findStrays([...runIds, ...marked.map(({ runId }) => runId)]);
  const processes = [...marked, ...strays.filter(({ pid }) => !marked.some((each) => each.alive && each.pid === pid))];
  const live = processes.filter(({ alive }) => alive).map(({ runId }) => runId);
  const runs = [...new Set([...runIds, ...live])];
  if (runs.length === 0) {
    const detail = "No run of this period is on record. One that was started without the runner would not show.";
    return [{ probe: "process", result: "cannot_tell", detail }];
  }
  return runs.map((runId) => ({ probe: "process", runId, ...judge(processes.filter((each) => each.runId === runId)) }));
}

function judge(processes: RunProcess[]): Pick<Finding, "result" | "detail" | "pids"> {
  if (processes.length === 0) return { result: "cannot_tell", detail: "This host has no trace of that run." };
  const live = processes.filter(({ alive }) => alive).slice(0, MOST_NAMED);
  if (live.length > 0) {
    const detail = `Still running: ${live.map(({ what, pid }) => `${what} (${pid})`).join(", ")}.`;
    return { result: "found", detail, pids: live.map(({ pid }) => pid) };
  }
  if (processes.every(({ alive }) => alive === false)) return { result: "absent" };
  return { result: "cannot_tell", detail: "It ran on another host or in another container." };
}
