import { textOf, type Phrase } from "@/lib/base/statement";
import { outputReader } from "@/lib/runner/ai/output-reader";
import type { StageConfig } from "@/lib/runner/config/config-schema";
import type { Host } from "@/lib/runner/config/host";
import { childStreams } from "@/lib/runner/streams/child-streams";
import type { LogTail } from "@/lib/runner/system/log-tail";
import { notStartedBecause, runCommand, type CommandEnd } from "@/lib/runner/system/run-command";
import { readExit } from "./read-exit";
import { NO_REPORT_FILE, beginStageItems, makeReportFile, markStage, completeReport, type RunPlan } from "./run-plan";
import { stageEnvironment } from "./stage-environment";
import type { StageReport } from "./stage-report";

export interface StageResult {
  report: StageReport;
  end: CommandEnd;
  exitCode?: number;
  /** What an AI agent's output shows to have gone wrong, whatever its exit code. */
  faults?: Phrase[];
  /** It was refused a permission. */
  denied?: boolean;
  /** What it reported has been lost. */
  isUnfollowed?: boolean;
}

interface Attempt {
  /** From 1. */
  number: number;
  mayBeRetried: boolean;
  /** Other stages may run beside it. */
  hasSiblings: boolean;
  log: LogTail;
  onNews(report: StageReport): void;
  onLeftRunning(count: number): void;
}

export function neverStarted(why: Phrase): StageResult {
  return { report: { effects: [] }, end: notStartedBecause(why) };
}

export async function runStage(
  host: Host,
  plan: RunPlan,
  stage: StageConfig,
  { number, mayBeRetried, hasSiblings, log, onNews, onLeftRunning }: Attempt,
): Promise<StageResult> {
  const reportFile = makeReportFile(plan, stage.name, number);
  // Loaded here, because it loads the schema library, which a wrapped command may never need.
  const { followReport } = await import("./stage-report");
  const finishReport = followReport(reportFile, onNews);

  host.say(`Running ${stage.name} (${plan.job.name}, ${plan.period})`);
  const env = stageEnvironment(host, plan, stage, reportFile);
  const [agent, errors] = [outputReader(stage, env), mayBeRetried ? new PermissionWatch() : null];
  const readers = { output: [agent], errors: [errors, agent?.errors] };
  const streams = await childStreams(plan, { input: null, showOutput: host.showOutput, hasSiblings, log, readers });
  beginStageItems(plan, stage, reportFile);
  const ownEnd = await runCommand({
    run: stage.run,
    directory: plan.job.directory,
    env,
    timeoutSeconds: stage.timeoutSeconds,
    signal: host.signal,
    output: streams.stdio,
    umask: plan.umask,
    onStart: (pid) => markStage(plan, { stage: stage.name, pid }),
    onLeftRunning,
  });
  await streams.finish();
  const { report, end } = readExit(plan, stage, await completeReport(plan, finishReport(), ownEnd), ownEnd);
  const said = end.how === "exited" || end.how === "cut_short" ? agent?.finish() : undefined;
  if (said?.costUsd !== undefined) report.costUsd = Math.max(said.costUsd, report.costUsd ?? 0);
  return {
    report,
    end,
    exitCode: ownEnd.how === "exited" ? ownEnd.code : undefined,
    faults: said?.faults,
    denied: said?.denied || errors?.saw(end, textOf(report.reason ?? "")),
    isUnfollowed: reportFile === NO_REPORT_FILE && end.how !== "never_started",
  };
}

/** EX_NOPERM of sysexits.h, and the shell's "cannot execute". */
const PERMISSION_EXIT_CODES = [77, 126];
const PERMISSION_WORDS =
  /\bEACCES\b|\bEPERM\b|permission[ _]?(denied|error)|operation not permitted|access[ _]?(is )?denied|unauthori[sz]ed|not authori[sz]ed|forbidden|authentication failed|insufficient[ _](privilege|permission|scope)|(http(\/[\d.]+)?|status( code)?|error|code|answered)\W{1,3}40[13]\b|許可がありません|許可されていない|権限がありません|アクセスが拒否/i;
const OVERLAP_BYTES = 100;

/** Looks through a stage's standard error for a refused permission. A false alarm costs only a retry. */
class PermissionWatch {
  private seen = false;
  private last = Buffer.alloc(0);

  add(chunk: Buffer): void {
    if (this.seen) return;
    const bytes = Buffer.concat([this.last, chunk]);
    this.seen = PERMISSION_WORDS.test(bytes.toString());
    this.last = bytes.subarray(-OVERLAP_BYTES);
  }

  saw(end: CommandEnd, reportedReason = ""): boolean {
    return (
      this.seen ||
      PERMISSION_WORDS.test(reportedReason) ||
      (end.how === "exited" && PERMISSION_EXIT_CODES.includes(end.code))
    );
  }
}
