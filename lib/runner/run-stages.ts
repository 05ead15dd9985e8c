import type { Report } from "@/lib/decision/report";
import { isWriting } from "@/lib/decision/stages";
import { causeOf } from "./cause-of";
import type { Host } from "./host";
import { LogTail } from "./log-tail";
import { runFacts, type StageFacts } from "./run-facts";
import type { RunPlan } from "./run-plan";
import { RunReporter } from "./run-reporter";
import { neverStarted, runStage, type StageResult } from "./run-stage";
import type { StageReport } from "./stage-report";
import { stopReason } from "./stop-reason";

export interface RunOutcome {
  job: string;
  period: string;
  runId: string;
  /** Why it stopped; null if it finished. */
  stop: string | null;
  /** Why the server does not have its last record; null if it does. */
  unreported: string | null;
}

/** Runs the plan's stages in order until one does not finish, and reports them. */
export async function runStages(host: Host, plan: RunPlan): Promise<RunOutcome> {
  const name = { job: plan.job.name, period: plan.period, runId: plan.runId };
  const reporter = new RunReporter(host, { ...name, orderId: plan.orderId });
  const log = plan.job.sendLog ? new LogTail() : null;

  reporter.startHeartbeat(plan.silenceSeconds);
  const ending = await runUntilStop(host, plan, reporter, log).finally(() => reporter.stopHeartbeat());
  reporter.learn(ending);
  const unreported = await reporter.record({ log: log?.toString() }).then(() => null, causeOf);
  return { ...name, stop: ending.reason ?? null, unreported };
}

async function runUntilStop(host: Host, plan: RunPlan, reporter: RunReporter, log: LogTail | null): Promise<Report> {
  const ended: StageFacts[] = [];
  for (const stage of plan.job.stages.slice(plan.firstStage)) {
    const learn = (report: StageReport): void => reporter.learn(runFacts([...ended, { stage, report, end: null }]));
    const onNews = (report: StageReport): void => {
      learn(report);
      reporter.offer();
    };
    const run = (): Promise<StageResult> => runStage(host, plan, stage, { log, onNews });
    const holdBack = (error: unknown): StageResult =>
      neverStarted(`the record before it was not taken. ${causeOf(error)}`);

    // For an external stage, this is what sets its effect to unknown.
    learn({ effects: [] });
    const mustRecordFirst = ended.length === 0 || isWriting(stage);
    if (!mustRecordFirst) reporter.offer();
    const { report, end } = await (mustRecordFirst ? reporter.record().then(run, holdBack) : run());

    ended.push({ stage, report, end });
    reporter.learn(runFacts(ended));
    const reason = stopReason(stage, plan.period, report, end);
    const exitCode = end.how === "exited" ? end.code : undefined;
    if (reason) return { status: "failed", failedStage: stage.name, reason, exitCode };

    reporter.learn({ lastStage: stage.name });
    if (report.input?.emptyConfirmed) break;
  }
  return { status: "succeeded", exitCode: 0 };
}
