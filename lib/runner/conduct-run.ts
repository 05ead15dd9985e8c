import { causeOf } from "./cause-of";
import { bestEffort } from "./durable-files";
import type { Host } from "./host";
import { markProcess } from "./live-stages";
import type { Ending, RunOutcome } from "./run-outcome";
import type { RunPlan } from "./run-plan";
import type { RunReporter } from "./run-reporter";
import { openRunSocket } from "./run-socket";

/** Without the marker, a probe says that it cannot tell. */
export function markRunner({ folder, runId }: RunPlan, ended?: true): void {
  bestEffort(() => markProcess(folder, { runId, pid: process.pid, ended }));
}

/** Takes a run that has been allowed to its last record. `release` frees this host's locks. */
export async function conductRun(
  host: Host,
  plan: RunPlan,
  reporter: RunReporter,
  release: () => void,
): Promise<RunOutcome> {
  const socket = await openRunSocket(host, plan.job.name);
  reporter.startHeartbeat(plan.silenceSeconds);
  const ending = await runCommands(host, { ...plan, socket }, reporter).catch((error: unknown): Ending => ({
    status: "unknown",
    reason: `The runner itself failed: ${causeOf(error)}`,
  }));
  socket?.close();
  // Before the server hears of the end, or a probe or a next start could find the run still here.
  return reporter.finish(ending, () => {
    markRunner(plan, true);
    release();
  });
}

async function runCommands(host: Host, plan: RunPlan, reporter: RunReporter): Promise<Ending> {
  if (plan.job.wrapped) return (await import("./wrap/run-wrapped")).runWrapped(host, plan, reporter);
  return (await import("./run-stages")).runStages(host, plan, reporter);
}
