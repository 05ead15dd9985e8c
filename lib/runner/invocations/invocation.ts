import { createHash } from "node:crypto";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { folderName } from "@/lib/runner/config/names";
import type { Wrapping } from "@/lib/runner/config/wrapped-job";
import { jobFolder, type StoredJob } from "@/lib/runner/state/period-folder";
import { streamsSignature, type KeptStreams } from "@/lib/runner/streams/streams";
import type { Environment } from "@/lib/runner/system/environment";
import { bestEffort, ifThere, listIfThere, readLines, replaceFile } from "@/lib/runner/system/files";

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

export function mayAffectWork(variable: string): boolean {
  return !SET_ANEW.test(variable);
}

/** Names only. A variable that one of them lacks counts too. */
export function changedVariables(one: Invocation["env"], other: Invocation["env"]): string[] {
  const names = new Set([...Object.keys(one), ...Object.keys(other)]);
  return [...names].filter((name) => one[name] !== other[name] && mayAffectWork(name)).sort();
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

// One file for each start, which only this user can read. It is written before the start knows its period, so that a
// runner which is killed after its lease has left it. Its number gives the order, whatever the clock did. Every start
// lists that folder, so all but the latest move to another, where they are found by their run's ID.

const FILE_NAME = /^(\d{10})-(.+)\.json$/;
const MOST_LATEST = 100;
const MOVED_AT_A_START = 5;
const MOST_COMPARED = 20;
const MOST_VARIABLES = 50;

export class InvocationStore {
  private readonly folder: string;
  private readonly olderFolder: string;

  constructor(job: StoredJob) {
    this.folder = path.join(jobFolder(job), "invocations");
    this.olderFolder = path.join(jobFolder(job), "older-invocations");
  }

  latest(): Invocation | null {
    return this.read(this.list().at(-1)?.name);
  }

  /** That of the first of these runs that has one. */
  find(runIds: string[]): Invocation | null {
    const names = new Map(this.list().map(({ runId, name }) => [runId, name]));
    for (const runId of runIds) {
      const found = this.read(names.get(runId)) ?? readLines<Invocation>(this.olderFile(runId))[0];
      if (found) return found;
    }
    return null;
  }

  /** Adds a start, or brings its input and output up to date. It throws if the disk does not take it. */
  keep(start: Omit<Invocation, "recent">): void {
    const [older] = readLines<Invocation>(this.olderFile(start.runId));
    if (older) return replaceFile(this.olderFile(start.runId), JSON.stringify({ ...older, ...start }));
    const files = this.list();
    const known = files.find(({ runId }) => runId === start.runId)?.name;
    const name = known ?? `${String((files.at(-1)?.number ?? 0) + 1).padStart(10, "0")}-${start.runId}.json`;
    const kept = this.read(known);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const invocation = kept ? { ...kept, ...start } : withHistory(start, this.read(files.at(-1)?.name));
    replaceFile(path.join(this.folder, name), JSON.stringify(invocation));
    this.putAwayOlder(MOVED_AT_A_START, files);
  }

  /** Moves up to `most` of those that are not among the latest. */
  putAwayOlder(most: number, files = this.list()): void {
    bestEffort(() => {
      for (const { name, runId } of files.slice(0, -MOST_LATEST).slice(0, most)) {
        mkdirSync(this.olderFolder, { recursive: true, mode: 0o700 });
        ifThere(() => renameSync(path.join(this.folder, name), this.olderFile(runId)));
      }
    });
  }

  /** The latest other starts that are kept. The last few come with the names of the variables that differ in this one. */
  compareWith({ runId: ownId, env }: Pick<Invocation, "runId" | "env">): [runId: string, changed: string[]][] {
    const others = this.list().filter(({ runId }) => runId !== ownId);
    return others.slice(-MOST_LATEST).map(({ runId, name }, index, { length }) => {
      const other = index < length - MOST_COMPARED ? null : this.read(name);
      const changed = other ? changedVariables(other.env, env) : [];
      return [runId, changed.filter((variable) => /^[\w.-]{1,200}$/.test(variable)).slice(0, MOST_VARIABLES)];
    });
  }

  /** The latest start stays: a period that never started borrows it. */
  forget(runIds: string[]): void {
    bestEffort(() => {
      for (const { runId, name } of this.list().slice(0, -1))
        if (runIds.includes(runId)) rmSync(path.join(this.folder, name), { force: true });
      for (const runId of runIds) rmSync(this.olderFile(runId), { force: true });
    });
  }

  /** For a start that came to nothing, and that no period will borrow. */
  discard(ownId: string): void {
    bestEffort(() => {
      for (const { runId, name } of this.list()) if (runId === ownId) rmSync(path.join(this.folder, name));
    });
  }

  private olderFile(runId: string): string {
    return path.join(this.olderFolder, `${folderName(runId)}.json`);
  }

  private list(): { name: string; number: number; runId: string }[] {
    return listIfThere(this.folder).flatMap((name) => {
      const [, number, runId] = FILE_NAME.exec(name) ?? [];
      return runId ? { name, number: Number(number), runId } : [];
    });
  }

  private read(name: string | undefined): Invocation | null {
    return (name && readLines<Invocation>(path.join(this.folder, name))[0]) || null;
  }
}
