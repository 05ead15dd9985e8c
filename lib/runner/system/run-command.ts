import type { ChildProcess, StdioOptions } from "node:child_process";
import { once } from "node:events";
import type { Phrase, Statement } from "@/lib/base/statement";
import type { Report } from "@/lib/rules/decision/report";
import type { Environment } from "./environment";
import { LogTail } from "./log-tail";
import { pause } from "./pause";
import { groupIsAlive, groupSize, signalGroup, spawnGroup, whyNotStarted } from "./process-group";
import { runSays } from "./run-says";

const KILL_AFTER_MS = 5000;
const LAST_OUTPUT_MS = 1000;
const LOOK_EVERY_MS = 100;

export interface Command {
  /** A line for the shell, or a program and its arguments. */
  run: string | string[];
  directory: string;
  env: Environment;
  timeoutSeconds?: number;
  signal: AbortSignal;
  /** What collects all that it prints, or the streams that it is to have. */
  output: LogTail | StdioOptions;
  umask?: number;
  onStart?(group: number): void;
  /** Told how many processes it has left in the background, and 0 once those have ended. */
  onLeftRunning?(count: number): void;
}

/** `cause` completes a sentence that starts with the stage's name. */
export type CommandEnd =
  | { how: "exited"; code: number; cause?: Statement }
  | { how: "cut_short" | "never_started"; cause: Statement }
  | { how: "nothing_to_do"; cause: Statement; skippedBy?: Report["skippedBy"] };

export function notStartedBecause(why: Phrase): CommandEnd {
  return { how: "never_started", cause: runSays("notStarted", { why }) };
}

export const runnerStopped = ({ reason }: AbortSignal): Statement =>
  runSays("runnerStopped", { signal: String(reason) });

/** Runs a command as a process group of its own, and returns only when no process of that group is left. */
export async function runCommand(command: Command): Promise<CommandEnd> {
  if (command.signal.aborted) return notStartedBecause(runnerStopped(command.signal));
  let child: ChildProcess;
  try {
    child = start(command);
    if (!child.pid) await once(child, "spawn");
  } catch (error) {
    return { how: "never_started", cause: whyNotStarted(error, command.directory) };
  }
  return supervise(child, child.pid as number, command);
}

function start({ run, directory, env, output, umask }: Command): ChildProcess {
  const words = typeof run === "string" ? ["/bin/sh", "-c", run] : run;
  const isCollected = output instanceof LogTail;
  const stdio: StdioOptions = isCollected ? ["ignore", "pipe", "pipe"] : output;
  const child = spawnGroup(words, { cwd: directory, env: env as NodeJS.ProcessEnv, stdio }, umask);
  if (isCollected)
    for (const stream of [child.stdout, child.stderr]) stream?.on("data", (chunk: Buffer) => output.add(chunk));
  return child;
}

async function supervise(child: ChildProcess, group: number, command: Command): Promise<CommandEnd> {
  const { signal, timeoutSeconds } = command;
  const timers: NodeJS.Timeout[] = [];
  let cause: Statement | undefined;
  const endGroup = (why: Statement): void => {
    cause ??= why;
    signalGroup(group, "SIGTERM");
    timers.push(setTimeout(signalGroup, KILL_AFTER_MS, group, "SIGKILL"));
  };
  const interrupt = (): void => endGroup(runSays("ended", { why: runnerStopped(signal) }));

  signal.addEventListener("abort", interrupt);
  if (timeoutSeconds)
    timers.push(setTimeout(endGroup, timeoutSeconds * 1000, runSays("timedOut", { seconds: timeoutSeconds })));
  command.onStart?.(group);

  const outputEnded = new AbortController();
  child.once("close", () => outputEnded.abort());
  const [code, killedBy] = (await once(child, "exit")) as [number | null, string | null];
  // What it left in the background may still write.
  if (groupIsAlive(group)) await pause(LOOK_EVERY_MS);
  const left = cause ? 0 : groupSize(group);
  if (left) command.onLeftRunning?.(left);
  while (groupIsAlive(group)) await pause(LOOK_EVERY_MS);
  if (left) command.onLeftRunning?.(0);
  timers.forEach(clearTimeout);
  signal.removeEventListener("abort", interrupt);

  // A daemon that left the group can hold the pipes open for ever.
  await pause(LAST_OUTPUT_MS, outputEnded.signal);
  for (const stream of [child.stdout, child.stderr]) stream?.destroy();

  if (cause) return { how: "cut_short", cause };
  return code === null
    ? { how: "cut_short", cause: runSays("killed", { signal: String(killedBy) }) }
    : { how: "exited", code };
}

export interface Reply {
  /** Null unless it exited by itself. */
  code: number | null;
  lastLine: string;
  /** How it ended, to follow the command's name in a sentence. */
  ending: Statement;
}

export type Question = Pick<Command, "run" | "directory" | "env" | "signal"> & { timeoutSeconds: number };

/** Runs a short command for its exit code and the last line that it prints. */
export async function askCommand(question: Question): Promise<Reply> {
  const log = new LogTail();
  const end: CommandEnd = await runCommand({ ...question, output: log });
  const lastLine = (`${log}`.trim().split("\n").at(-1) ?? "").trim().slice(0, 500);
  if (end.how !== "exited") return { code: null, lastLine, ending: end.cause };
  return { code: end.code, lastLine, ending: runSays("exited", { code: end.code }) };
}
