import { readFile, readdir } from "node:fs/promises";
import { hostname } from "node:os";
import path from "node:path";
import { appendLine, listIfThere, readLines } from "@/lib/runner/system/files";
import { groupIsAlive, groupOf, identify, processIsAlive } from "@/lib/runner/system/process-group";
import { Declined } from "./declined";
import type { PeriodFolder } from "./period-folder";

// A stage outlives a runner that is killed outright. Its marker lets a probe, and the next run of the period, see that.

export interface Identity extends ReturnType<typeof identify> {
  /** For a stage, also the ID of its process group. */
  pid: number;
  host: string;
}

interface Marker extends Identity {
  runId: string;
  /** Absent for the runner itself. */
  stage?: string;
  /** An agent outlives its runs, so its process says nothing about one that has ended. */
  ended?: boolean;
}

export interface RunProcess {
  runId: string;
  /** "runner", or a stage's name. */
  what: string;
  pid: number;
  /** Null where this host cannot tell, as with another host's process on shared storage. */
  alive: boolean | null;
}

export function identityOf(pid: number): Identity {
  return { pid, host: hostname(), ...identify(pid) };
}

export function markProcess(folder: PeriodFolder, process: Pick<Marker, "runId" | "stage" | "pid" | "ended">): void {
  appendLine(path.join(folder.running, `${process.runId}.jsonl`), { ...process, ...identityOf(process.pid) });
}

/** Every process that a run of this period has had on this host. */
export function readProcesses(folder: PeriodFolder): RunProcess[] {
  // A start that lives may be for any period.
  const deadStarts = [folder.starting, folder.dead].flatMap(readMarkers).filter((marker) => isAlive(marker) === false);
  return [...deadStarts, ...readMarkers(folder.running)].map((marker) => ({
    runId: marker.runId,
    what: marker.stage ?? "runner",
    pid: marker.pid,
    alive: !marker.ended && isAlive(marker, marker.stage !== undefined),
  }));
}

/** Why nothing may start for this period on this host; null if no stage of it lives. */
export function liveStage(folder: PeriodFolder): string | null {
  const live = readMarkers(folder.running).find(
    (marker) => marker.stage !== undefined && !marker.ended && isAlive(marker, true),
  );
  return live?.stage === undefined ? null : stillRunning(live.stage, live.runId, live.pid);
}

/** Whether a run of this period, or something that one has left in the background, is seen to live. */
export function hasLiveProcess(running: string): boolean {
  return readMarkers(running).some(
    (marker) => (marker.stage !== undefined || !marker.ended) && isAlive(marker, marker.stage !== undefined),
  );
}

export async function requireNoLiveStage(folder: PeriodFolder): Promise<void> {
  const cause = liveStage(folder) ?? (await unmarkedStage(folder));
  if (cause) throw new Declined({ code: "still_running" }, cause);
}

/** A runner can be killed between starting a stage and marking it. One that ended its run had waited for every stage. */
async function unmarkedStage(folder: PeriodFolder): Promise<string | null> {
  const unended = readMarkers(folder.running).filter((marker) => marker.stage === undefined && !marker.ended);
  for (const { what, runId, pid } of await findProcessesByRunId(unended.map((marker) => marker.runId))) {
    const group = groupOf(pid);
    if (group !== null) return stillRunning(what, runId, group);
  }
  return null;
}

function stillRunning(stage: string, runId: string, group: number): string {
  return (
    `Stage "${stage}" of run ${runId} is still running on this host, as process group ${group}. ` +
    "Wait for it or kill it, then check what it did."
  );
}

export function isAlive(identity: Identity, wholeGroup = false): boolean | null {
  const now = identify(identity.pid);
  if (now.boot !== identity.boot) return identity.host === hostname() ? false : null;
  // Containers share a boot, but not their process IDs.
  if (now.pidSpace !== identity.pidSpace) return null;
  if (now.startTime !== null && now.startTime !== identity.startTime) return false;
  return processIsAlive(identity.pid) || (wholeGroup && groupIsAlive(identity.pid));
}

/** The last word on each process. */
function readMarkers(directory: string): Marker[] {
  const markers = listIfThere(directory).flatMap((name) => readLines<Marker>(path.join(directory, name)));
  return [...new Map(markers.map((each) => [JSON.stringify([each.runId, each.stage, each.pid]), each])).values()];
}

/**
 * Live processes that were given one of these runs' IDs, found by their environment where the system shows it. No marker
 * names a child that left its stage's group, nor a stage whose runner died in the moment after starting it.
 */
export async function findProcessesByRunId(runIds: string[]): Promise<RunProcess[]> {
  const pids = (await readdir("/proc").catch(() => [])).filter((name) => /^\d+$/.test(name));
  const unmarked: RunProcess[] = [];
  for (const pid of pids) {
    const variables = (await readFile(`/proc/${pid}/environ`, "utf8").catch(() => "")).split("\0");
    const valueOf = (name: string): string | undefined =>
      variables.find((variable) => variable.startsWith(`${name}=`))?.slice(name.length + 1);
    const runId = valueOf("RESUMEGATE_RUN_ID");
    if (!runId || !runIds.includes(runId)) continue;
    unmarked.push({ runId, what: valueOf("RESUMEGATE_STAGE") ?? "child", pid: Number(pid), alive: true });
  }
  return unmarked;
}
