import path from "node:path";
import type { Statement } from "@/lib/base/statement";
import { outputReader } from "@/lib/runner/ai/output-reader";
import type { StageConfig } from "@/lib/runner/config/config-schema";
import type { Host } from "@/lib/runner/config/host";
import type { Ending } from "@/lib/runner/reporting/run-outcome";
import type { RunReporter } from "@/lib/runner/reporting/run-reporter";
import type { WatchedLine } from "@/lib/runner/shell/watch-line";
import { NO_REPORT_FILE, makeReportFile, markStage, type RunPlan } from "@/lib/runner/stages/run-plan";
import { stageEnvironment } from "@/lib/runner/stages/stage-environment";
import { childStreams } from "@/lib/runner/streams/child-streams";
import type { LogTail } from "@/lib/runner/system/log-tail";
import { signalGroup } from "@/lib/runner/system/process-group";
import { notStartedBecause, runnerStopped } from "@/lib/runner/system/run-command";
import { runSays } from "@/lib/runner/system/run-says";
import { openStageSocket } from "./stage-socket";
import { MarkedReport, StageTracker } from "./stage-tracker";
import { runChild, type ChildEnd } from "./wrapped-child";

const LOOK_EVERY_MS = 200;
/** Stands for the exit code of a line that has none. Only its output counts then. */
const KILLED = 128;

/** Runs a wrapped job's one command. Where the runner was started in its place, it passes every signal on. */
export async function runWrapped(host: Host, plan: RunPlan, reporter: RunReporter, log: LogTail): Promise<Ending> {
  const { job } = plan;
  const settings = job.stages[0] as StageConfig;
  const standsIn = plan.streams?.isOwn ?? plan.orderId === undefined;
  const command = job.wrapped?.command ?? [];
  const reader = outputReader({ run: command, output: settings.output }, { ...host.env, ...job.env });
  const report = new MarkedReport(makeReportFile(plan, settings.name));
  const tracker = new StageTracker(plan, reporter, report, reader);
  const marker = { stage: tracker.stage.name, pid: 0 };
  const inTurn = oneAtATime();

  let isEndedByUs = false;
  const answer = async (name: string): ReturnType<StageTracker["mark"]> => {
    const word = await inTurn(() => tracker.mark(name));
    // Not SIGTERM: a script that traps it would go on to the write that was just refused.
    if (!word && marker.pid) signalGroup(marker.pid, "SIGKILL");
    isEndedByUs ||= !word;
    return word;
  };
  const hasStages = job.stages.length > 1;
  const socket = hasStages ? await openStageSocket(plan.scratch, answer) : null;
  const isUnfollowed = hasStages && (!socket || report.file === NO_REPORT_FILE);

  // The pipes are made while the server answers.
  const input = plan.streams ? plan.streams.input : standsIn ? 0 : null;
  const [mayBegin, streams, line] = await Promise.all([
    tracker.begin(!!socket),
    childStreams(plan, {
      input,
      showOutput: host.showOutput,
      log,
      readers: { output: [reader], errors: [reader?.errors] },
    }),
    watchLine(command, plan.scratch, host.env),
  ]);
  const start = async (): Promise<ChildEnd> => {
    if (!mayBegin) return notStarted(runSays("heldBack"));
    if (host.signal.aborted) return notStarted(runnerStopped(host.signal));
    if (!socket && tracker.needsMarks) return notStarted(runSays("noSocket"));
    return runChild({
      command: line?.command ?? command,
      directory: job.directory,
      env: { ...stageEnvironment(host, plan, tracker.stage, report.file), RESUMEGATE_STAGE_SOCKET: socket?.path },
      stdio: streams.stdio,
      umask: plan.umask,
      say: host.say,
      timeoutSeconds: settings.timeoutSeconds,
      stop: standsIn ? null : host.signal,
      onStart(child, pid): void {
        marker.pid = pid;
        streams.started(child);
        markStage(plan, marker);
        socket?.serves(pid);
      },
    });
  };

  const looking = setInterval(() => void inTurn(() => tracker.passOnNews()), LOOK_EVERY_MS);
  const { end, leftRunning, ...exit } = await start().finally(() => {
    clearInterval(looking);
    socket?.close();
    return streams.finish();
  });
  const found = end.how === "never_started" ? undefined : line?.finish(exit.exitCode ?? KILLED, settings.okExit);
  log.addLines(found?.output ?? "");
  const notes = leftRunning ? [leftRunningNote(leftRunning)] : [];
  const unfollowed = isUnfollowed ? runSays("unfollowed") : undefined;
  const ending = await inTurn(() => tracker.finish(end, { line: found, notes, unfollowed }));
  // What a failed command left may still be at the period's work, so that keeps its marker and holds a resume back.
  if (leftRunning && ending.status === "succeeded") markStage(plan, { ...marker, ended: true });
  if (isEndedByUs) return ending;

  const inner = end.how === "exited" && ending.status === "failed" ? found?.failed?.exitCode : undefined;
  const codes = inner && !settings.okExit?.includes(inner) ? { exitCode: inner, ownExitCode: exit.exitCode } : {};
  return { ...ending, ...exit, ...codes, leftRunning };
}

/** The shell parser is loaded only for a command that may hold a shell's line or a lock. */
async function watchLine(command: string[], scratch: string | null, env: Host["env"]): Promise<WatchedLine | null> {
  const isLine = command.some((word) => word.endsWith("sh")) && command.some((word) => /^-\w*c/.test(word));
  if (!isLine && !command.some((word) => path.basename(word) === "flock")) return null;
  try {
    return (await import("@/lib/runner/shell/watch-line")).watchShellLine(command, scratch, env);
  } catch {
    return null;
  }
}

function leftRunningNote(count: number): Statement {
  return count === 1 ? runSays("leftOneRunning") : runSays("leftRunning", { count });
}

function notStarted(why: Statement): ChildEnd {
  return { end: notStartedBecause(why) };
}

function oneAtATime(): <Result>(step: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => {
    const result = last.then(step);
    last = result.catch(() => undefined);
    return result;
  };
}
