import { asReason, joinPhrases, reasonOf, type Statement } from "@/lib/base/statement";
import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import type { StageConfig } from "@/lib/runner/config/config-schema";
import type { Host } from "@/lib/runner/config/host";
import type { Ending } from "@/lib/runner/reporting/run-outcome";
import type { RunReporter } from "@/lib/runner/reporting/run-reporter";
import type { LogTail } from "@/lib/runner/system/log-tail";
import { pause } from "@/lib/runner/system/pause";
import { runSays, stageDid } from "@/lib/runner/system/run-says";
import { workFolderFacts, type RunPlan } from "./run-plan";
import { neverStarted, runStage, type StageResult } from "./run-stage";
import { runFacts, stopReason, type StageFacts } from "./stage-outcome";
import type { StageReport } from "./stage-report";

const LONGEST_TIMER_SECONDS = 20 * 86_400;
const FINISHED: Ending = { status: "succeeded", exitCode: 0 };

/** Runs the plan's stages in order until one does not finish. */
export async function runStages(host: Host, plan: RunPlan, reporter: RunReporter, log: LogTail): Promise<Ending> {
  const retries = new RetryBudget(plan.retry);
  const ended: StageFacts[] = [];
  let unfollowed: string | undefined;
  const onLeftRunning = (leftRunning: number): void => {
    reporter.learn({ leftRunning });
    reporter.offer();
  };

  /** Gives the run's end, if this stage is it. */
  async function runWithRetries(stage: StageConfig, number = 1, limitSeconds?: number): Promise<Ending | null> {
    const learn = (report: StageReport): void => reporter.learn(runFacts([...ended, { stage, report, end: null }]));
    const onNews = (report: StageReport): void => {
      // The server keeps what it has been told, and this try's input may turn out not to be the run's.
      learn(retries.covers(stage) ? { ...report, input: undefined } : report);
      reporter.offer();
    };
    // For an external stage, this is what sets its effect to unknown.
    learn({ effects: [] });
    const barred = await reporter.mayStart(stage);
    const timeoutSeconds = limitSeconds
      ? Math.min(limitSeconds, stage.timeoutSeconds ?? LONGEST_TIMER_SECONDS)
      : stage.timeoutSeconds;
    const attempt = { number, mayBeRetried: retries.covers(stage), log, onNews, onLeftRunning };
    const result = barred ? neverStarted(barred) : await runStage(host, plan, { ...stage, timeoutSeconds }, attempt);

    const { report, end, faults } = result;
    const facts = { ...runFacts([...ended, { stage, report, end }]), ...workFolderFacts(plan) };
    if (result.isUnfollowed) unfollowed ??= stage.name;
    const reason = stopReason(stage, plan.period, report, end, faults);
    const retry = reason && !host.signal.aborted ? retries.take(stage, result, facts.costUsd ?? 0) : { no: null };
    if ("no" in retry) {
      ended.push({ stage, report, end });
      const hasFinished = !reason && end.how !== "nothing_to_do";
      reporter.learn(hasFinished ? { ...facts, lastStage: stage.name } : facts);
      if (hasFinished && !report.input?.emptyConfirmed) return null;
      if (!reason) return FINISHED;
      const { exitCode } = result;
      return { status: "failed", failedStage: stage.name, ...asReason(joinPhrases([reason, retry.no])), exitCode };
    }

    // Of a failed try, only its cost and its notes count.
    const note = runSays("retried", { number, why: reason ?? "" });
    ended.push({
      stage,
      end,
      report: { effects: [], costUsd: report.costUsd, notes: [...(report.notes ?? []), note] },
    });
    host.say(note.text);
    await pause(retry.waitSeconds * 1000, host.signal);
    return runWithRetries(stage, number + 1, retry.limitSeconds);
  }

  let ending: Ending | null = null;
  for (const stage of plan.job.stages.slice(plan.firstStage)) ending ??= await runWithRetries(stage);
  if (!unfollowed) return ending ?? FINISHED;
  const reason = joinPhrases([ending && reasonOf(ending), stageDid({ name: unfollowed }, runSays("unfollowed"))]);
  return { ...ending, status: "unknown", ...asReason(reason) };
}

const FIRST_WAIT_SECONDS = 0.25;
const LONGEST_WAIT_SECONDS = 30;

/** `no` is a sentence to add to the stop's reason, or null where no retry was to be expected. */
type RetryAnswer = { no: Statement | null } | { waitSeconds: number; limitSeconds: number };

/** The job's three caps, each for the run as a whole. */
class RetryBudget {
  private readonly began = performance.now();
  private used = 0;

  constructor(private readonly caps: RunPlan["retry"]) {}

  covers(stage: Stage): boolean {
    return !!this.caps?.count && !isWriting(stage);
  }

  /** Takes one retry for a stage that did not finish, if it may have one. */
  take(stage: Stage, { report, end, denied }: StageResult, runCostUsd: number): RetryAnswer {
    const { caps } = this;
    if (!caps || !this.covers(stage) || end.how === "never_started") return { no: null };
    if (denied) return { no: runSays("noRetryDenied") };
    // A line that cannot be read may have told of an effect.
    if (report.effects.length > 0 || report.flaw) return { no: runSays("noRetryWrote") };
    if (this.used >= caps.count) return { no: runSays("noRetryCount", { count: caps.count }) };
    if (runCostUsd > 0 && runCostUsd >= caps.costUsd) {
      return { no: runSays("noRetryCost", { cost: caps.costUsd }) };
    }
    const waitSeconds = Math.min(FIRST_WAIT_SECONDS * 2 ** this.used, LONGEST_WAIT_SECONDS);
    const limitSeconds = Math.floor((caps.seconds - waitSeconds) * 10 - (performance.now() - this.began) / 100) / 10;
    if (limitSeconds <= 0) return { no: runSays("noRetryTime", { seconds: caps.seconds }) };
    this.used += 1;
    return { waitSeconds, limitSeconds };
  }
}
