import path from "node:path";
import { outputReader } from "./ai/output-reader";
import { causeOf } from "./cause-of";
import type { StageConfig } from "./config-schema";
import type { Host } from "./host";
import { markProcess } from "./live-stages";
import type { LogTail } from "./log-tail";
import { folderName } from "./period-folder";
import { PermissionWatch } from "./permission-errors";
import { runCommand, type CommandEnd } from "./run-command";
import type { RunPlan } from "./run-plan";
import { stageEnvironment } from "./stage-environment";
import type { StageReport } from "./stage-report";

export interface StageResult {
  report: StageReport;
  end: CommandEnd;
  /** What an AI agent's output shows to have gone wrong, whatever its exit code. */
  fault?: string;
  /** It was refused a permission. */
  denied?: boolean;
}

interface Attempt {
  /** From 1. */
  number: number;
  mayBeRetried: boolean;
  log: LogTail | null;
  onNews(report: StageReport): void;
}

export function neverStarted(why: string): StageResult {
  return { report: { effects: [] }, end: { how: "never_started", cause: `was not started: ${why}` } };
}

export async function runStage(
  host: Host,
  plan: RunPlan,
  stage: StageConfig,
  { number, mayBeRetried, log, onNews }: Attempt,
): Promise<StageResult> {
  const { folder, runId } = plan;
  const reportFile = path.join(
    folder.reports,
    `${runId}-${folderName(stage.name)}${number > 1 ? `.${number}` : ""}.jsonl`,
  );
  // Loaded here, because it loads the schema library, which a wrapped command may never need.
  const { followReport } = await import("./follow-report");
  let finishReport: () => StageReport;
  try {
    finishReport = followReport(reportFile, onNews);
  } catch (error) {
    return neverStarted(`its report file could not be made (${causeOf(error)})`);
  }

  host.say(`Running ${stage.name} (${plan.job.name}, ${plan.period})`);
  const [agent, errors] = [outputReader(stage), mayBeRetried ? new PermissionWatch() : null];
  const end = await runCommand({
    run: stage.run,
    directory: plan.job.directory,
    env: stageEnvironment(host, plan, stage, reportFile),
    timeoutSeconds: stage.timeoutSeconds,
    signal: host.signal,
    showOutput: host.showOutput,
    log,
    readers: { stdout: agent, stderr: errors },
    onStart: (group) => markProcess(folder, { runId, stage: stage.name, pid: group }),
  });
  const report = finishReport();
  const said = end.how === "never_started" ? undefined : agent?.finish();
  if (said?.costUsd !== undefined) report.costUsd = Math.max(said.costUsd, report.costUsd ?? 0);
  return { report, end, fault: said?.fault, denied: said?.denied || errors?.saw(end, report.reason) };
}
