import { causeOf } from "./cause-of";
import { bestEffort } from "./durable-files";
import type { Host } from "./host";
import { markProcess } from "./live-stages";
import { LogTail } from "./log-tail";
import { workFolderFacts } from "./run-files";
import type { Ending, RunOutcome } from "./run-outcome";
import type { RunPlan } from "./run-plan";
import type { RunReporter } from "./run-reporter";
import { openRunSocket } from "./run-socket";
import { keepOutput } from "./streams/kept-output";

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
  const socket = await openRunSocket(host, plan.job.name, plan.scratch);
  reporter.startHeartbeat(plan.silenceSeconds);
  const log = new LogTail();
  const ending = await runCommands(host, { ...plan, socket }, reporter, log).catch((error: unknown): Ending => ({
    status: "unknown",
    reason: `The runner itself failed: ${causeOf(error)}`,
  }));
  socket?.close();
  plan.streams?.close();
  if (ending.status !== "succeeded") keepOutput(plan.job, { period: plan.period, runId: plan.runId, text: `${log}` });
  reporter.learn({ ...workFolderFacts(plan), ...(plan.job.sendLog && { log: `${log}` }) });
  // Before the server hears of the end, or a probe or a next start could find the run still here.
  return reporter.finish(ending, () => {
    markRunner(plan, true);
    release();
  });
}

async function runCommands(host: Host, plan: RunPlan, reporter: RunReporter, log: LogTail): Promise<Ending> {
  if (plan.job.wrapped) return (await import("./wrap/run-wrapped")).runWrapped(host, plan, reporter, log);
  return (await import("./run-stages")).runStages(host, plan, reporter, log);
}
