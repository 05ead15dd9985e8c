import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { causeOf } from "./cause-of";
import type { Environment } from "./host";
import type { LogTail } from "./log-tail";
import { pause } from "./pause";
import { groupIsAlive, signalGroup } from "./process-group";

const KILL_AFTER_MS = 5000;
const LAST_OUTPUT_MS = 1000;
const OUTPUTS = ["stdout", "stderr"] as const;

export interface Command {
  /** A line for the shell, or a program and its arguments. */
  run: string | string[];
  directory: string;
  env: Environment;
  timeoutSeconds?: number;
  signal: AbortSignal;
  showOutput: boolean;
  log: LogTail | null;
  onStart(group: number): void;
  /** Sees the output as it passes. */
  readers?: Partial<Record<"stdout" | "stderr", { add(chunk: Buffer): void } | null>>;
}

/** `cause` completes a sentence that starts with the stage's name. */
export type CommandEnd =
  { how: "exited"; code: number } | { how: "cut_short"; cause: string } | { how: "never_started"; cause: string };

/** Runs a command as a process group of its own, and returns only when no process of that group is left. */
export async function runCommand(command: Command): Promise<CommandEnd> {
  if (command.signal.aborted) {
    return { how: "never_started", cause: `was not started: the runner was stopped (${command.signal.reason})` };
  }
  const groupEnded = new AbortController();
  let child: ChildProcess;
  try {
    child = start(command, groupEnded.signal);
    if (!child.pid) await once(child, "spawn");
  } catch (error) {
    return { how: "never_started", cause: `could not be started in ${command.directory}: ${causeOf(error)}` };
  }
  return supervise(child, child.pid as number, command, groupEnded);
}

function start({ run, directory, env, showOutput, log, readers = {} }: Command, groupEnded: AbortSignal): ChildProcess {
  const [program = "", ...args] = typeof run === "string" ? ["/bin/sh", "-c", run] : run;
  const outputs = OUTPUTS.map((name) => (log || readers[name] ? "pipe" : showOutput ? "inherit" : "ignore"));
  const child = spawn(program, args, {
    cwd: directory,
    env: env as NodeJS.ProcessEnv,
    detached: true,
    stdio: ["ignore", ...outputs],
  });
  for (const name of OUTPUTS) {
    const output = child[name];
    // Little is left by then, and a slow reader of our own output must not cost the end of it.
    groupEnded.addEventListener("abort", () => output?.resume());
    output?.on("data", (chunk: Buffer) => {
      log?.add(chunk);
      readers[name]?.add(chunk);
      if (!showOutput) return;
      const hasRoom = process[name].write(chunk, () => output.resume());
      if (!hasRoom && !groupEnded.aborted) output.pause();
    });
  }
  return child;
}

async function supervise(
  child: ChildProcess,
  group: number,
  command: Command,
  groupEnded: AbortController,
): Promise<CommandEnd> {
  const { signal, timeoutSeconds } = command;
  const timers: NodeJS.Timeout[] = [];
  let cause: string | undefined;
  const endGroup = (why: string): void => {
    cause ??= why;
    signalGroup(group, "SIGTERM");
    timers.push(setTimeout(signalGroup, KILL_AFTER_MS, group, "SIGKILL"));
  };
  const interrupt = (): void => endGroup(`was ended: the runner was stopped (${signal.reason})`);

  signal.addEventListener("abort", interrupt);
  if (timeoutSeconds) timers.push(setTimeout(endGroup, timeoutSeconds * 1000, `timed out after ${timeoutSeconds} s`));
  try {
    command.onStart(group);
  } catch (error) {
    endGroup(`was ended: the runner could not keep track of it (${causeOf(error)})`);
  }

  const outputEnded = new AbortController();
  child.once("close", () => outputEnded.abort());
  const [code, killedBy] = (await once(child, "exit")) as [number | null, string | null];
  // What it left in the background may still write.
  while (groupIsAlive(group)) await pause(100);
  groupEnded.abort();
  timers.forEach(clearTimeout);
  signal.removeEventListener("abort", interrupt);

  // A daemon that left the group can hold the pipes open for ever.
  await pause(LAST_OUTPUT_MS, outputEnded.signal);
  for (const stream of [child.stdout, child.stderr]) stream?.destroy();

  if (cause) return { how: "cut_short", cause };
  return code === null ? { how: "cut_short", cause: `was killed by ${killedBy}` } : { how: "exited", code };
}
