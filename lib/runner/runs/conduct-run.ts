import { asReason } from "@/lib/base/statement";
import type { Host } from "@/lib/runner/config/host";
import type { Ending, RunOutcome } from "@/lib/runner/reporting/run-outcome";
import type { RunReporter } from "@/lib/runner/reporting/run-reporter";
import { workFolderFacts, type RunPlan } from "@/lib/runner/stages/run-plan";
import { withRunSocket } from "@/lib/runner/stages/run-socket";
import { keepOutput } from "@/lib/runner/state/kept-output";
import { markProcess } from "@/lib/runner/state/process-markers";
import { phraseOf } from "@/lib/runner/system/cause-of";
import { bestEffort } from "@/lib/runner/system/files";
import { LogTail } from "@/lib/runner/system/log-tail";
import { runSays } from "@/lib/runner/system/run-says";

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
  const connected = await withRunSocket(host, plan, reporter.items, "run");
  reporter.startHeartbeat(plan.silenceSeconds);
  const log = new LogTail();
  const ending = await runCommands(host, connected, reporter, log).catch((error: unknown): Ending => ({
    status: "unknown",
    ...asReason(runSays("runnerFailed", { why: phraseOf(error) })),
  }));
  connected.socket?.close();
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
  if (plan.job.wrapped) return (await import("@/lib/runner/wrap/run-wrapped")).runWrapped(host, plan, reporter, log);
  return (await import("@/lib/runner/stages/run-stages")).runStages(host, plan, reporter, log);
}
