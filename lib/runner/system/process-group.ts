import { spawn, type ChildProcess, type SpawnOptions } from "node:child_process";
import { existsSync, readFileSync, readdirSync, readlinkSync } from "node:fs";
import type { Statement } from "@/lib/base/statement";
import { runSays } from "./run-says";

/** Starts a program as a process group of its own. */
export function spawnGroup([program = "", ...args]: string[], options: SpawnOptions, umask?: number): ChildProcess {
  // Node has no option for it, and the child takes ours as it is started.
  const ours = umask === undefined ? undefined : process.umask(umask);
  try {
    return spawn(program, args, { ...options, detached: true });
  } finally {
    if (ours !== undefined) process.umask(ours);
  }
}

/** Node's own message quotes the program, and a word that is no program may be a password, as in `DB_KEY=x ./job.sh`. */
export function whyNotStarted(error: unknown, directory: string): Statement {
  const { code = "?" } = error as NodeJS.ErrnoException;
  if (!existsSync(directory)) return runSays("folderGone", { folder: directory });
  if (code === "ENOENT") return runSays("programMissing");
  return code === "EACCES" ? runSays("programNotExecutable") : runSays("programFailed", { code });
}

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // It has ended already.
  }
}

export function groupIsAlive(group: number): boolean {
  return groupSize(group) > 0;
}

/** How many processes of a group live. It is 1 for any number, where the system does not say. */
export function groupSize(group: number): number {
  try {
    process.kill(-group, 0);
  } catch (error) {
    // EPERM: it lives, under another user.
    return (error as NodeJS.ErrnoException).code === "EPERM" ? 1 : 0;
  }
  if (!readStat(process.pid)) return 1;
  // In a container with no init, dead orphans are never reaped, and they still answer to `kill`.
  const members = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return members.map((pid) => readStat(Number(pid))).filter((stat) => stat?.group === group && stat.state !== "Z")
    .length;
}

export function processIsAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPERM") return false;
  }
  return readStat(pid)?.state !== "Z";
}

/** Null if it has ended, or where the system does not say. */
export function groupOf(pid: number): number | null {
  return readStat(pid)?.group ?? null;
}

/** Null for the first process, and where the system does not say. */
export function parentOf(pid: number): number | null {
  return readStat(pid)?.parent || null;
}

/** Tells a process from a later one with the same ID. Each part is null where the system does not say. */
export function identify(pid: number): { boot: string | null; pidSpace: string | null; startTime: string | null } {
  const startTime = readStat(pid)?.startTime ?? null;
  return { boot: readProc("sys/kernel/random/boot_id"), pidSpace: readProcLink("self/ns/pid"), startTime };
}

export function readProcLink(file: string): string | null {
  try {
    return readlinkSync(`/proc/${file}`);
  } catch {
    return null;
  }
}

function readStat(pid: number): { state?: string; parent: number; group: number; startTime?: string } | null {
  const stat = readProc(`${pid}/stat`);
  if (!stat) return null;
  // See proc_pid_stat(5). The fields are counted from after the name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { state: fields[0], parent: Number(fields[1]), group: Number(fields[2]), startTime: fields[19] };
}

export function readProc(file: string): string | null {
  try {
    return readFileSync(`/proc/${file}`, "utf8").trim();
  } catch {
    return null;
  }
}
