import { mkdirSync, realpathSync } from "node:fs";
import path from "node:path";
import { groupBy } from "@/lib/base/collections";
import { listIfThere, readLines, replaceFile, syncFolderOf } from "@/lib/runner/system/files";
import { addToFilter, createFilter, mayBeInFilter } from "./name-filter";

// What a host remembers of the periods whose folders it has removed. The highest names are kept one by one, and the rest
// as the range that they lie in, with a filter that tells most new names in that range from them. So a removed period is
// never taken for a new one, and the memory has a fixed size.

/**
 * How this host's last run of it ended: it was `done`, it `stopped`, or it was `killed` before its last record. With the
 * other two, this host only had a start refused for that cause.
 */
type Outcome = "done" | "stopped" | "killed" | "done_elsewhere" | "closed";

export type RemovedPeriod = [period: string, lastRunId: string, outcome: Outcome, usedWorkFolder?: 1];

/** One for each kind of name, because a job can change from one to another. */
export interface Memory {
  kind: ReturnType<typeof kindOf>;
  /** By name, lowest first. */
  periods: RemovedPeriod[];
  older?: { from: string; to: string; usedWorkFolder: boolean };
}

export interface Recollection {
  removed?: RemovedPeriod;
  /** It lies among those that are no longer kept one by one, so this host cannot tell whether it has done it. */
  isTooOld: boolean;
  /** The job's names rise with time, so one among the old is no new period. Random names lie there too. */
  namesRise: boolean;
  /** Files of its work folder have been removed, or may have been. */
  lostWork: boolean;
}

const MOST_REMEMBERED = 1000;
const RISING_SHARE = 0.9;

function kindOf(period: string): "date" | "run" | "other" {
  return /^\d{4}-/.test(period) ? "date" : /^\d{8}T\d{6}Z-/.test(period) ? "run" : "other";
}

/** Puts "batch 9" before "batch 10". */
const sortKey = (period: string): string => period.replace(/\d+/g, (digits) => digits.padStart(20, "0"));

export function withRemoved(memories: Memory[], removed: RemovedPeriod[], most = MOST_REMEMBERED): Memory[] {
  const byKind = new Map(memories.map((memory) => [memory.kind, memory]));
  for (const [kind, added] of groupBy(removed, ([period]) => kindOf(period))) {
    const { periods = [], older } = byKind.get(kind) ?? {};
    const all = [...new Map([...periods, ...added].map((each) => [each[0], each])).values()]
      .map((each) => ({ each, key: sortKey(each[0]) }))
      .sort((one, other) => (one.key < other.key ? -1 : 1))
      .map(({ each }) => each);
    // Not the oldest: a name from a clock that was fast would stretch the range over periods that are yet to come.
    const dropped = all.splice(0, Math.max(0, all.length - most));
    byKind.set(kind, { kind, periods: all, older: dropped.reduce(widen, older) });
  }
  return [...byKind.values()];
}

function widen(older: Memory["older"], [period, , , usedWorkFolder]: RemovedPeriod): Memory["older"] {
  return {
    from: older && sortKey(older.from) <= sortKey(period) ? older.from : period,
    to: older && sortKey(older.to) >= sortKey(period) ? older.to : period,
    usedWorkFolder: !!older?.usedWorkFolder || !!usedWorkFolder,
  };
}

export function recollect(memories: Memory[], period: string): Recollection {
  const ofKind = memories.filter(({ kind }) => kind === kindOf(period));
  const [removed] = ofKind
    .flatMap(({ periods }) => periods.filter(([name]) => name === period))
    .sort(([, one], [, other]) => (one > other ? -1 : 1));
  const key = sortKey(period);
  const around = ofKind.find(({ older }) => older && sortKey(older.from) <= key && key <= sortKey(older.to));
  if (removed || !around) return { removed, isTooOld: false, namesRise: false, lostWork: !!removed?.[3] };

  // A run's ID begins with its time.
  const seconds = around.periods.map(([, runId]) => runId.split("-")[0] ?? "");
  const rising = seconds.filter((second, index) => second >= (seconds[index - 1] ?? "")).length;
  const namesRise = rising >= seconds.length * RISING_SHARE;
  return { isTooOld: true, namesRise, lostWork: !!around.older?.usedWorkFolder };
}

const folderOf = (jobFolder: string): string => path.join(jobFolder, "removed");
const ENDING = ".jsonl";
const filterOf = (file: string): string => `${file.slice(0, -ENDING.length)}.filter`;

function filesOf(jobFolder: string): string[] {
  return listIfThere(folderOf(jobFolder))
    .filter((name) => name.endsWith(ENDING))
    .map((name) => path.join(folderOf(jobFolder), name));
}

export function readMemories(jobFolder: string): Memory[] {
  return filesOf(jobFolder).flatMap((file) => readLines<Memory>(file));
}

/** Ask after reading the period's folder: a period is noted here before its folder goes. */
export function recollectPeriod(jobFolder: string, period: string): Recollection {
  const memories = filesOf(jobFolder).flatMap((file) =>
    readLines<Memory>(file).map((memory) =>
      memory.older && mayBeInFilter(filterOf(file), period) ? memory : { ...memory, older: undefined },
    ),
  );
  return recollect(memories, period);
}

/** Returns once they are on disk. Only one process may call it at a time. */
export function noteRemoved(jobFolder: string, removed: RemovedPeriod[]): void {
  if (removed.length === 0) return;
  // Named after the job's folder, so that both files stay when a rename joins two folders.
  const file = path.join(folderOf(jobFolder), `${path.basename(realpathSync(jobFolder))}${ENDING}`);
  const isNew = mkdirSync(folderOf(jobFolder), { recursive: true });
  const before = readLines<Memory>(file);
  const memories = withRemoved(before, removed);
  const kept = new Set(memories.flatMap(({ periods }) => periods.map(([name]) => name)));
  const dropped = [...before.flatMap(({ periods }) => periods), ...removed]
    .map(([name]) => name)
    .filter((name) => !kept.has(name));
  if (dropped.length > 0) {
    if (!before.some(({ older }) => older)) createFilter(filterOf(file));
    addToFilter(filterOf(file), dropped);
  }
  replaceFile(file, memories.map((memory) => `${JSON.stringify(memory)}\n`).join(""));
  syncFolderOf(file);
  if (isNew) syncFolderOf(folderOf(jobFolder));
}
