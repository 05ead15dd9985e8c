import { spawn, type StdioOptions } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { causeOf } from "@/lib/runner/cause-of";
import type { Environment } from "@/lib/runner/host";
import { pause } from "@/lib/runner/pause";
import { groupIsAlive, signalGroup } from "@/lib/runner/process-group";
import type { CommandEnd } from "@/lib/runner/run-command";

const KILL_AFTER_MS = 5000;
/** As a terminal sends them. */
const TO_THE_GROUP: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGWINCH"];
/** A script's own `sleep` would die of these. */
const TO_THE_COMMAND: NodeJS.Signals[] = ["SIGUSR1", "SIGUSR2", "SIGALRM"];

/** The codes that a shell and `timeout` give. */
const CODES = { timedOut: 124, notExecutable: 126, notFound: 127 };

export interface Child {
  command: string[];
  directory: string;
  env: Environment;
  stdio: StdioOptions;
  timeoutSeconds?: number;
  /** Ends the command when it aborts. Null passes this process's signals on instead, for the command to decide. */
  stop: AbortSignal | null;
  onStart(group: number): void;
}

export interface ChildEnd {
  end: CommandEnd;
  exitCode?: number;
  signal?: NodeJS.Signals;
}

/** Runs a command as a process group of its own, and returns only when no process of that group is left. */
export async function runChild(child: Child): Promise<ChildEnd> {
  const [program = "", ...args] = child.command;
  const { directory, stdio, timeoutSeconds, stop } = child;
  let started: ReturnType<typeof spawn>;
  try {
    started = spawn(program, args, { cwd: directory, env: child.env as NodeJS.ProcessEnv, stdio, detached: true });
    if (!started.pid) await once(started, "spawn");
  } catch (error) {
    return notStarted(child, error);
  }

  const group = started.pid as number;
  const undo: (() => void)[] = [];
  let cut: ChildEnd | undefined;
  const after = (milliseconds: number, act: () => void): void => {
    const timer = setTimeout(act, milliseconds);
    undo.push(() => clearTimeout(timer));
  };
  const cutShort = (cause: string, exitCode?: number): void => {
    cut ??= { end: { how: "cut_short", cause }, exitCode };
    signalGroup(group, "SIGTERM");
    after(KILL_AFTER_MS, () => signalGroup(group, "SIGKILL"));
  };
  const interrupt = (): void => cutShort(`was ended: the runner was stopped (${stop?.reason})`);

  stop?.addEventListener("abort", interrupt);
  for (const signal of stop ? [] : [...TO_THE_GROUP, ...TO_THE_COMMAND]) {
    const passOn = (): unknown => (TO_THE_GROUP.includes(signal) ? signalGroup(group, signal) : started.kill(signal));
    process.on(signal, passOn);
    undo.push(() => process.off(signal, passOn));
  }
  if (timeoutSeconds)
    after(timeoutSeconds * 1000, () => cutShort(`timed out after ${timeoutSeconds} s`, CODES.timedOut));
  try {
    child.onStart(group);
  } catch (error) {
    cutShort(`was ended: the runner could not keep track of it (${causeOf(error)})`);
  }

  const [exitCode, signal] = (await once(started, "exit")) as [number, null] | [null, NodeJS.Signals];
  // What it left in the background may still write.
  while (groupIsAlive(group)) await pause(100);
  stop?.removeEventListener("abort", interrupt);
  for (const step of undo) step();
  if (cut) return cut;
  if (signal) return { end: { how: "cut_short", cause: `was killed by ${signal}` }, signal };
  return { end: { how: "exited", code: exitCode }, exitCode };
}

function notStarted({ command: [program], directory }: Child, error: unknown): ChildEnd {
  const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
  const missing = existsSync(directory) ? `"${program}" was not found` : `the folder ${directory} is gone`;
  const cause = `could not be started: ${isMissing ? missing : causeOf(error)}`;
  return { end: { how: "never_started", cause }, exitCode: isMissing ? CODES.notFound : CODES.notExecutable };
}
