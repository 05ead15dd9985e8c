import path from "node:path";
import { causeOf } from "./cause-of";
import type { StageConfig } from "./config-schema";
import { followReport } from "./follow-report";
import type { Host } from "./host";
import { markProcess } from "./live-stages";
import type { LogTail } from "./log-tail";
import { folderName } from "./period-folder";
import { runCommand, type CommandEnd } from "./run-command";
import type { RunPlan } from "./run-plan";
import { stageEnvironment } from "./stage-environment";
import type { StageReport } from "./stage-report";

export interface StageResult {
  report: StageReport;
  end: CommandEnd;
}

export function neverStarted(why: string): StageResult {
  return { report: { effects: [] }, end: { how: "never_started", cause: `was not started: ${why}` } };
}

export async function runStage(
  host: Host,
  plan: RunPlan,
  stage: StageConfig,
  { log, onNews }: { log: LogTail | null; onNews(report: StageReport): void },
): Promise<StageResult> {
  const { folder, runId } = plan;
  const reportFile = path.join(folder.reports, `${runId}-${folderName(stage.name)}.jsonl`);
  let finishReport: () => StageReport;
  try {
    finishReport = followReport(reportFile, onNews);
  } catch (error) {
    return neverStarted(`its report file could not be made (${causeOf(error)})`);
  }

  host.say(`Running ${stage.name} (${plan.job.name}, ${plan.period})`);
  const end = await runCommand({
    run: stage.run,
    directory: plan.job.directory,
    env: stageEnvironment(host, plan, stage, reportFile),
    timeoutSeconds: stage.timeoutSeconds,
    signal: host.signal,
    showOutput: host.showOutput,
    log,
    onStart: (group) => markProcess(folder, { runId, stage: stage.name, pid: group }),
  });
  const report = finishReport();
  return { report, end };
}
