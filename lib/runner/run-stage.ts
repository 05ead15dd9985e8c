import path from "node:path";
import { causeOf } from "./cause-of";
import type { StageConfig } from "./config-schema";
import { followReport } from "./follow-report";
import type { Environment, Host } from "./host";
import { markStageEnded, markStageLive } from "./live-stages";
import type { LogTail } from "./log-tail";
import { folderName } from "./period-folder";
import { runCommand, type CommandEnd } from "./run-command";
import type { RunPlan } from "./run-plan";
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
    onStart: (group) => markStageLive(folder, { runId, stage: stage.name, group }),
  });
  const report = finishReport();
  markStageEnded(folder, runId);
  return { report, end };
}

/** The only way by which a name from the server reaches a command. */
function stageEnvironment(host: Host, plan: RunPlan, stage: StageConfig, reportFile: string): Environment {
  return {
    ...host.env,
    ...plan.job.env,
    ...stage.env,
    // These may be a person's, and a job must not be able to answer its own checklist.
    RESUMEGATE_TOKEN: undefined,
    RESUMEGATE_ADMIN_TOKEN: undefined,
    RESUMEGATE_JOB: plan.job.name,
    RESUMEGATE_PERIOD: plan.period,
    RESUMEGATE_STAGE: stage.name,
    RESUMEGATE_RUN_ID: plan.runId,
    RESUMEGATE_ORDER_ID: plan.orderId,
    RESUMEGATE_WORK_DIR: plan.folder.work,
    RESUMEGATE_REPORT_FILE: reportFile,
  };
}
