import { createHash } from "node:crypto";
import type { Environment } from "@/lib/runner/config/host";
import type { Wrapping } from "@/lib/runner/config/wrapped-job";
import { streamsSignature, type KeptStreams } from "@/lib/runner/streams/streams";

/** How a job was started once: all that a resume needs to do the same work. It never leaves the host. */
export interface Invocation {
  runId: string;
  startedAt: number;
  atTerminal: boolean;
  /** Null for a job of resumegate.yaml, whose commands are read afresh so that a repair takes effect. */
  wrapping: Wrapping | null;
  env: Record<string, string>;
  umask: number;
  streams: KeptStreams;
  /** The job's latest starts, oldest first, ending with this one. */
  recent: RecentStart[];
}

export interface RecentStart {
  /** A digest of the arguments, the folder, the input and the output files. */
  work: string;
  /** The host's date. */
  day: string;
  /** The variables whose values differed from those of the start before. */
  changed: string[];
}

const RECENT_STARTS = 10;
const TOKENS = /^RESUMEGATE_(\w+_)?(TOKEN|SECRET)$/;
/** A shell, a login or a scheduler sets these anew each time. They are kept, but say nothing of the work. */
const SET_ANEW =
  /^(_|SHLVL|PWD|OLDPWD|HOSTNAME|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|MAINPID|TRIGGER_\w+|XDG_SESSION_\w+|SSH_(CLIENT|CONNECTION|TTY|AUTH_SOCK)|SUDO_COMMAND)$/;

export function withoutTokens(env: Environment): Invocation["env"] {
  const token = env.RESUMEGATE_TOKEN?.trim();
  // A unit file or a wrapper script often has the same token under a second name.
  const isToken = (name: string, value: string): boolean => TOKENS.test(name) || (!!token && value.trim() === token);
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value === undefined || isToken(name, value) ? [] : [[name, value]],
    ),
  );
}

export function tellsOfWork(variable: string): boolean {
  return !SET_ANEW.test(variable);
}

/** Names only. A variable that one of them lacks counts too. */
export function changedVariables(one: Invocation["env"], other: Invocation["env"]): string[] {
  const names = new Set([...Object.keys(one), ...Object.keys(other)]);
  return [...names].filter((name) => one[name] !== other[name] && tellsOfWork(name)).sort();
}

export function localDay(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function withHistory(start: Omit<Invocation, "recent">, before: Invocation | null): Invocation {
  const { wrapping, streams, env, startedAt } = start;
  const work = JSON.stringify([wrapping?.command, wrapping?.directory, streamsSignature(streams)]);
  const own = {
    work: createHash("sha256").update(work).digest("hex").slice(0, 16),
    day: localDay(startedAt),
    changed: before ? changedVariables(before.env, env) : [],
  };
  return { ...start, recent: [...(before?.recent ?? []), own].slice(-RECENT_STARTS) };
}
