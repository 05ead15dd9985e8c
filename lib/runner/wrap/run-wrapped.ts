import path from "node:path";
import { outputReader } from "@/lib/runner/ai/output-reader";
import { causeOf } from "@/lib/runner/cause-of";
import type { StageConfig } from "@/lib/runner/config-schema";
import type { Host } from "@/lib/runner/host";
import { markProcess } from "@/lib/runner/live-stages";
import { LogTail } from "@/lib/runner/log-tail";
import { folderName } from "@/lib/runner/period-folder";
import { signalGroup } from "@/lib/runner/process-group";
import type { Ending } from "@/lib/runner/run-outcome";
import type { RunPlan } from "@/lib/runner/run-plan";
import type { RunReporter } from "@/lib/runner/run-reporter";
import { stageEnvironment } from "@/lib/runner/stage-environment";
import { childStreams } from "./child-streams";
import { MarkedReport } from "./marked-report";
import { openStageSocket, type StageSocket } from "./stage-socket";
import { StageWalk } from "./stage-walk";
import { runChild, type ChildEnd } from "./wrapped-child";

const LOOK_EVERY_MS = 200;

/** Runs a wrapped job's one command. A first run stands in for the command; a resume has no input to pass on. */
export async function runWrapped(host: Host, plan: RunPlan, reporter: RunReporter): Promise<Ending> {
  const { job, folder, runId } = plan;
  const settings = job.stages[0] as StageConfig;
  const isFirstRun = plan.orderId === undefined;
  const [command, { directory, env }] = [job.wrapped?.command ?? [], job];
  const log = job.sendLog ? new LogTail() : null;
  const reader = outputReader({ run: command, output: settings.output });
  const report = new MarkedReport(path.join(folder.reports, `${runId}-${folderName(settings.name)}.jsonl`));
  const walk = new StageWalk(plan, reporter, report, reader);
  const inTurn = oneAtATime();

  let group = 0;
  let isEndedByUs = false;
  const answer = async (name: string): ReturnType<StageWalk["mark"]> => {
    const word = await inTurn(() => walk.mark(name));
    // Not SIGTERM: a script that traps it would go on to the write that was just refused.
    if (!word && group) signalGroup(group, "SIGKILL");
    isEndedByUs ||= !word;
    return word;
  };

  let socket: StageSocket | undefined;
  let streams: ReturnType<typeof childStreams> | undefined;
  const start = async (): Promise<ChildEnd> => {
    try {
      report.create();
      if (job.stages.length > 1) socket = await openStageSocket(answer);
      streams = childStreams({ passInput: isFirstRun, showOutput: host.showOutput, log, reader });
    } catch (error) {
      return notStarted(`the runner could not make its files (${causeOf(error)})`);
    }
    if (!(await walk.begin())) return notStarted("it was held back");
    if (host.signal.aborted) return notStarted(`the runner was stopped (${host.signal.reason})`);

    const variables = stageEnvironment(host, { ...plan, job: { ...job, env } }, walk.stage, report.file);
    return runChild({
      command,
      directory,
      env: { ...variables, RESUMEGATE_STAGE_SOCKET: socket?.path },
      stdio: streams.stdio,
      timeoutSeconds: settings.timeoutSeconds,
      stop: isFirstRun ? null : host.signal,
      onStart(pid): void {
        group = pid;
        markProcess(folder, { runId, stage: walk.stage.name, pid });
        socket?.serves(pid);
      },
    });
  };

  const looking = setInterval(() => void inTurn(() => walk.passOnNews()), LOOK_EVERY_MS);
  const { end, ...exit } = await start().finally(() => {
    clearInterval(looking);
    socket?.close();
    return streams?.drain();
  });
  const ending = await inTurn(() => walk.finish(end));
  return { ...ending, ...(!isEndedByUs && exit), log: log?.toString() };
}

function notStarted(why: string): ChildEnd {
  return { end: { how: "never_started", cause: `was not started: ${why}` } };
}

function oneAtATime(): <Result>(step: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => {
    const result = last.then(step);
    last = result.catch(() => undefined);
    return result;
  };
}
