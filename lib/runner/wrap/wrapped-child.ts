import type { ChildProcess, StdioOptions } from "node:child_process";
import { once } from "node:events";
import type { Statement } from "@/lib/base/statement";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";
import { pause } from "@/lib/runner/system/pause";
import { groupIsAlive, groupSize, signalGroup, spawnGroup, whyNotStarted } from "@/lib/runner/system/process-group";
import { runnerStopped, type CommandEnd } from "@/lib/runner/system/run-command";
import { runSays } from "@/lib/runner/system/run-says";

const KILL_AFTER_MS = 5000;
/** For what only finishes the output, as does the `tee` of `exec > >(tee log)`. */
const SETTLE_MS = 200;
const LOOK_EVERY_MS = 20;
/** As a terminal sends them. */
const TO_THE_GROUP: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGWINCH"];
/** A script's own `sleep` would die of these. */
const TO_THE_COMMAND: NodeJS.Signals[] = ["SIGUSR1", "SIGUSR2", "SIGALRM"];

/** The codes that a shell and `timeout` give. */
const CODES = { timedOut: 124, notExecutable: 126, notFound: 127 };

interface Child {
  command: string[];
  directory: string;
  env: Environment;
  stdio: StdioOptions;
  umask?: number;
  timeoutSeconds?: number;
  /** Ends the command when it aborts. Null passes this process's signals on instead, for the command to decide. */
  stop: AbortSignal | null;
  say(message: string): void;
  /** If it throws, the command is ended. */
  onStart(started: ChildProcess, group: number): void;
}

export interface ChildEnd {
  end: CommandEnd;
  exitCode?: number;
  signal?: NodeJS.Signals;
  leftRunning?: number;
}

/** Runs a command as a process group of its own, until it exits. Only a command that is ended takes its group along. */
export async function runChild(child: Child): Promise<ChildEnd> {
  const { directory, stdio, timeoutSeconds, stop } = child;
  let started: ChildProcess;
  try {
    started = spawnGroup(child.command, { cwd: directory, env: child.env as NodeJS.ProcessEnv, stdio }, child.umask);
    if (!started.pid) await once(started, "spawn");
  } catch (error) {
    return notStarted(child, error);
  }

  const group = started.pid as number;
  const undo: (() => void)[] = [];
  let cut: ChildEnd | undefined;
  let wasToldToEnd = false;
  const endGroup = (): void => {
    signalGroup(group, "SIGTERM");
    const timer = setTimeout(signalGroup, KILL_AFTER_MS, group, "SIGKILL");
    undo.push(() => clearTimeout(timer));
  };
  const cutShort = (cause: Statement, exitCode?: number): void => {
    cut ??= { end: { how: "cut_short", cause }, exitCode };
    endGroup();
  };
  const interrupt = (): void => cutShort(runSays("ended", { why: stop ? runnerStopped(stop) : "" }));

  stop?.addEventListener("abort", interrupt);
  for (const signal of stop ? [] : [...TO_THE_GROUP, ...TO_THE_COMMAND]) {
    const passOn = (): void => {
      if (TO_THE_COMMAND.includes(signal)) return void started.kill(signal);
      wasToldToEnd ||= signal !== "SIGWINCH";
      signalGroup(group, signal);
    };
    process.on(signal, passOn);
    undo.push(() => process.off(signal, passOn));
  }
  const timeOut = (): void => cutShort(runSays("timedOut", { seconds: timeoutSeconds ?? 0 }), CODES.timedOut);
  const timeLimit = timeoutSeconds ? setTimeout(timeOut, timeoutSeconds * 1000) : undefined;
  try {
    child.onStart(started, group);
  } catch (error) {
    cutShort(runSays("ended", { why: causeOf(error) }));
  }

  const [exitCode, signal] = (await once(started, "exit")) as [number, null] | [null, NodeJS.Signals];
  stop?.removeEventListener("abort", interrupt);
  clearTimeout(timeLimit);
  const isEnded = !!cut || (wasToldToEnd && exitCode !== 0);
  // A shell's background processes ignore Ctrl-C.
  if (isEnded && !cut) endGroup();
  const until = isEnded ? Infinity : performance.now() + SETTLE_MS;
  while (performance.now() < until && groupIsAlive(group)) await pause(LOOK_EVERY_MS);
  for (const step of undo) step();
  if (cut) return cut;
  const leftRunning = groupSize(group) || undefined;
  if (signal) return { end: { how: "cut_short", cause: runSays("killed", { signal }) }, signal, leftRunning };
  return { end: { how: "exited", code: exitCode }, exitCode, leftRunning };
}

function notStarted({ command: [program], directory, say }: Child, error: unknown): ChildEnd {
  const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
  // As a shell would. This stays on the host, while the cause goes into the record.
  say(`Could not start "${program}".`);
  const cause = whyNotStarted(error, directory);
  return { end: { how: "never_started", cause }, exitCode: isMissing ? CODES.notFound : CODES.notExecutable };
}
