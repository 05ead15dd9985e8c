import { asReason, joinPhrases, reasonOf, textOf, type Phrase } from "@/lib/base/statement";
import { isLine } from "@/lib/rules/decision/stage-graph";
import type { StageConfig } from "@/lib/runner/config/config-schema";
import type { Host } from "@/lib/runner/config/host";
import type { Ending } from "@/lib/runner/reporting/run-outcome";
import type { RunReporter } from "@/lib/runner/reporting/run-reporter";
import { keepNoWork } from "@/lib/runner/state/no-work";
import { LogTail } from "@/lib/runner/system/log-tail";
import { pause } from "@/lib/runner/system/pause";
import { runSays, stageDid } from "@/lib/runner/system/run-says";
import { RetryBudget } from "./retry-budget";
import { workFolderFacts, type RunPlan } from "./run-plan";
import { RunProgress } from "./run-progress";
import { withRunSocket } from "./run-socket";
import { neverStarted, runStage } from "./run-stage";
import { stopReason } from "./stage-outcome";
import type { StageReport } from "./stage-report";

const LONGEST_TIMER_SECONDS = 20 * 86_400;
/** Not the number of cores: stages mostly wait for other systems, and a job should behave alike on every host. */
const DEFAULT_STAGES_AT_ONCE = 4;
const MOST_REASONS = 3;

interface Failure {
  reason: Phrase;
  exitCode?: number;
}

/**
 * Runs each of the plan's stages once all that it needs has finished. A failure keeps back only what depends on it, so
 * what a run does is decided by the graph, and not by which stage was faster.
 */
export function runStages(host: Host, plan: RunPlan, reporter: RunReporter, log: LogTail): Promise<Ending> {
  return new StageRun(host, plan, reporter, log).toItsEnd();
}

class StageRun {
  private readonly progress: RunProgress<StageConfig>;
  private readonly retries: RetryBudget;
  private readonly isLine: boolean;
  private readonly atOnce: number;
  private readonly failures = new Map<StageConfig, Failure & { output: LogTail }>();
  private readonly leftRunning = new Map<string, number>();
  private readonly errors: unknown[] = [];
  private isBarred = false;
  private unfollowed: string | undefined;

  constructor(
    private readonly host: Host,
    private readonly plan: RunPlan,
    private readonly reporter: RunReporter,
    private readonly log: LogTail,
  ) {
    this.progress = new RunProgress(plan.job.stages, plan.reused, plan.noWork);
    this.retries = new RetryBudget(plan.retry);
    this.isLine = isLine(plan.job.stages);
    this.atOnce = this.isLine ? 1 : (plan.job.stagesAtOnce ?? DEFAULT_STAGES_AT_ONCE);
  }

  async toItsEnd(): Promise<Ending> {
    const running = new Set<Promise<unknown>>();
    this.keepNoWork();
    for (;;) {
      const before = running.size;
      for (let stage; running.size < this.atOnce && (stage = this.next());) {
        this.progress.beginTry(stage);
        // Even the runner's own fault waits for the other stages, whose processes may be writing.
        const ended: Promise<unknown> = this.runToEnd(stage)
          .catch((error: unknown) => this.errors.push(error))
          .finally(() => running.delete(ended));
        running.add(ended);
      }
      if (running.size === 0) break;
      // A stage's end goes on record with the next one's start, if there is one.
      if (running.size === before) this.reporter.offer();
      await Promise.race(running);
    }

    this.reporter.learn(this.progress.facts(true));
    const failures = this.progress.failed.flatMap((stage) => {
      const failure = this.failures.get(stage);
      return failure ? { ...failure, name: stage.name } : [];
    });
    for (const { name, output } of failures.toReversed()) this.keepOutput(name, output, failures.length);
    if (this.errors.length > 0) throw this.errors[0];

    const ending = endingOf(failures);
    if (!this.unfollowed) return ending;
    const reason = joinPhrases([reasonOf(ending), stageDid({ name: this.unfollowed }, runSays("unfollowed"))]);
    return { ...ending, status: "unknown", ...asReason(reason) };
  }

  private next(): StageConfig | undefined {
    // A runner that is stopped between two stages still comes to the next, whose failure then gives the reason.
    const isStopped = this.host.signal.aborted && this.failures.size > 0;
    return isStopped || this.isBarred || this.errors.length > 0 ? undefined : this.progress.nextReady();
  }

  private async runToEnd(stage: StageConfig): Promise<void> {
    const { host, plan, reporter, progress } = this;
    // Only its own socket tells whose items a process speaks of, where several stages run.
    const own = this.isLine ? null : await withRunSocket(host, plan, reporter.items, plan.job.stages.indexOf(stage));
    const output = new LogTail();
    const failure = await this.runWithRetries(own ?? plan, stage, output).finally(() => own?.socket?.close());
    progress.end(stage, !!failure);
    this.keepNoWork();
    reporter.learn({ ...progress.facts(), ...workFolderFacts(plan) });
    if (!failure) return this.keepOutput(stage.name, output);
    this.failures.set(stage, { ...failure, output });
    if (!this.isLine) host.say(`Failed: ${textOf(failure.reason)}`);
  }

  /** Null if the stage has ended well. */
  private async runWithRetries(
    plan: RunPlan,
    stage: StageConfig,
    log: LogTail,
    number = 1,
    limitSeconds?: number,
  ): Promise<Failure | null> {
    const { host, reporter, progress, retries } = this;
    const mayBeRetried = retries.covers(stage);
    const onNews = (report: StageReport): void => {
      // The server keeps what it has been told, and this try's input may turn out not to be the run's.
      progress.update({ stage, report: mayBeRetried ? { ...report, input: undefined } : report, end: null });
      reporter.learn(progress.facts());
      reporter.offer();
    };
    const onLeftRunning = (count: number): void => {
      this.leftRunning.set(stage.name, count);
      reporter.learn({ leftRunning: [...this.leftRunning.values()].reduce((sum, each) => sum + each) });
      reporter.offer();
    };
    // For an external stage, this is what sets its effect to unknown.
    reporter.learn(progress.facts());
    const barred = await reporter.mayStart(stage);
    this.isBarred ||= !!barred;
    const timeoutSeconds = limitSeconds
      ? Math.min(limitSeconds, stage.timeoutSeconds ?? LONGEST_TIMER_SECONDS)
      : stage.timeoutSeconds;
    const attempt = { number, mayBeRetried, hasSiblings: this.atOnce > 1, log, onNews, onLeftRunning };
    const result = barred ? neverStarted(barred) : await runStage(host, plan, { ...stage, timeoutSeconds }, attempt);

    const { report, end, faults, exitCode } = result;
    progress.update({ stage, report, end });
    if (result.isUnfollowed) this.unfollowed ??= stage.name;
    const reason = stopReason(stage, plan.period, report, end, faults);
    if (!reason) return null;
    const retry = host.signal.aborted ? { no: null } : retries.take(stage, result, progress.facts().costUsd ?? 0);
    if ("no" in retry) return { reason: joinPhrases([reason, retry.no]), exitCode };

    // Of a failed try, only its cost and its notes count.
    const note = runSays("retried", { number, why: reason });
    const notes = [...(report.notes ?? []), note];
    progress.update({ stage, end, report: { effects: [], costUsd: report.costUsd, notes } });
    host.say(note.text);
    await pause(retry.waitSeconds * 1000, host.signal);
    progress.beginTry(stage);
    return this.runWithRetries(plan, stage, log, number + 1, retry.limitSeconds);
  }

  /** A line ends where it finds nothing to do, and so has no resume after that. */
  private keepNoWork(): void {
    if (!this.isLine) keepNoWork(this.plan.folder, this.plan.runId, this.progress.noWork);
  }

  /** Each stage's lines stay together. Those of failed stages come last, and share the room. */
  private keepOutput(stage: string, output: LogTail, sharers = 1): void {
    this.log.addPart(this.isLine ? "" : `--- ${stage} ---\n`, output, sharers);
  }
}

function endingOf(failures: (Failure & { name: string })[]): Ending {
  const [first] = failures;
  if (!first) return { status: "succeeded", exitCode: 0 };
  const reasons = failures.slice(0, MOST_REASONS).map(({ reason }) => reason);
  const more = failures.length > MOST_REASONS && runSays("failedInAll", { count: failures.length });
  const { name: failedStage, exitCode } = first;
  return { status: "failed", failedStage, ...asReason(joinPhrases([...reasons, more])), exitCode };
}
