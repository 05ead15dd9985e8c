import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { asReason } from "@/lib/base/statement";
import type { KnownRun } from "@/lib/protocol/leases";
import type { Report, RefusalCause } from "@/lib/rules/decision/report";
import { folderName } from "@/lib/runner/config/names";
import { causeOf } from "@/lib/runner/system/cause-of";
import { listIfThere, readLines, appendLine, bestEffort, replaceFile, syncFolderOf } from "@/lib/runner/system/files";
import { runSays } from "@/lib/runner/system/run-says";
import { periodRoot, jobFolder, type StoredJob } from "./period-folder";
import { identityOf, type Identity } from "./process-markers";
import { recollectPeriod, type RemovedPeriod } from "./removed-periods";

// Each run has one file in its period's folder, which is only added to. While the server lacks some of it, the job's
// outbox holds a pointer to it.

export interface RunName {
  job: string;
  period: string;
  runId: string;
  orderId?: string;
}

export type RunRecord = RunName & Report;

/** A record, under a number that counts from 1 in its run. */
export interface Entry {
  number: number;
  record: RunRecord;
}

export interface Refusal {
  cause: RefusalCause;
  message: string;
  /** The one to look at: the start's own, or another that holds it up. */
  period: string;
}

export type JournalLine = Partial<Entry> & {
  /** Entries that need no more sending: the server has them, or has rejected them for good. */
  settled?: number[];
  /** Why the server rejected them. */
  rejected?: string;
  /** What the server said when it refused this start. */
  refusal?: Refusal;
};

export interface OutboxPointer extends RunName {
  runner: Identity;
}

export function outboxOf(jobFolder: string): string {
  return path.join(jobFolder, "outbox");
}

export function pointerFileOf(jobFolder: string, runId: string): string {
  return path.join(outboxOf(jobFolder), `${runId}.jsonl`);
}

export function journalFile(jobFolder: string, { period, runId }: RunName): string {
  return path.join(jobFolder, folderName(period), "journal", `${runId}.jsonl`);
}

export interface RunJournal {
  runId: string;
  file: string;
  entries: Entry[];
  unsent: Entry[];
  refusal?: Refusal;
  /** The server would not take one of its records. */
  hasRejected?: boolean;
  /** Set where this only stands in for the journals of a folder that has been removed. */
  removed?: RemovedPeriod;
}

export function readJournal(file: string): RunJournal {
  const lines = readLines<JournalLine>(file);
  const entries = lines.filter((line): line is Entry => !!line.record);
  const settled = new Set(lines.flatMap((line) => line.settled ?? []));
  const unsent = entries.filter(({ number }) => !settled.has(number));
  const refusal = lines.find((line) => line.refusal)?.refusal;
  const hasRejected = lines.some((line) => line.rejected !== undefined);
  return { runId: path.basename(file, ".jsonl"), file, entries, unsent, refusal, hasRejected };
}

/** Those in a period's folder, oldest first. */
export function readJournalsIn(periodRoot: string): RunJournal[] {
  const folder = path.join(periodRoot, "journal");
  return listIfThere(folder).map((name) => readJournal(path.join(folder, name)));
}

/** Oldest first, after the one that stands in for those which have been removed. */
export function readPeriodJournals(job: StoredJob, period: string): RunJournal[] {
  const journals = readJournalsIn(periodRoot(job, period));
  return withStandIn(journals, job.name, recollectPeriod(jobFolder(job), period).removed);
}

/**
 * Its one record is for a server that has lost the run. How far the run came is no longer known here, so the record
 * says `unknown` even of a success, and a person decides.
 */
export function withStandIn(journals: RunJournal[], job: string, removed: RemovedPeriod | undefined): RunJournal[] {
  // A kill can come between the note and the removal.
  if (!removed || journals.some(({ runId, entries }) => runId === removed[1] && entries.length > 0)) return journals;
  const [period, runId, outcome, usedWorkFolder] = removed;
  const standIn = { runId, file: "", unsent: [], removed };
  if (outcome !== "done_elsewhere" && outcome !== "closed") {
    const reason = asReason(runSays(outcome === "done" ? "removedDone" : "removedTried"));
    const record = { job, period, runId, status: "unknown" as const, ...reason, usedWorkFolder: !!usedWorkFolder };
    return [{ ...standIn, entries: [{ number: 1, record }] }, ...journals];
  }
  const cause = outcome === "closed" ? "closed" : "done";
  return [{ ...standIn, entries: [], refusal: { cause, period, message: `${period} is ${cause}.` } }, ...journals];
}

/** What has to be remembered of a settled period's journals. Null if nothing in them speaks against another start. */
export function toRemember(journals: RunJournal[], period: string, usedWorkFolder: boolean): RemovedPeriod | null {
  const used = usedWorkFolder || journals.some(({ removed }) => removed?.[3]) ? ([1] as const) : ([] as const);
  const worked = journals.filter((journal) => hasWorked(journal) && !wasSkipped(journal));
  // Not by their IDs, which cannot order two runs of one second, or those of a clock that was set back.
  const endOf = ({ entries }: RunJournal): number => Date.parse(entries.at(-1)?.record.lastSeenAt ?? "") || 0;
  const last = worked.toSorted((a, b) => endOf(a) - endOf(b)).at(-1);
  if (last) {
    const isDone = last.entries.at(-1)?.record.status === "succeeded";
    return [
      period,
      last.runId,
      last.removed?.[2] ?? (isDone ? "done" : hasEnded(last) ? "stopped" : "killed"),
      ...used,
    ];
  }
  const refused = journals.findLast(({ refusal }) => refusal?.cause === "done" || refusal?.cause === "closed");
  return refused ? [period, refused.runId, refused.refusal?.cause === "done" ? "done_elsewhere" : "closed"] : null;
}

export function wasSkipped({ entries }: RunJournal): boolean {
  return !!entries.at(-1)?.record.skippedBy;
}

export function hasEnded({ entries }: Pick<RunJournal, "entries">): boolean {
  return entries.some(({ record }) => record.status !== "running");
}

export function hasWorked({ entries }: Pick<RunJournal, "entries">): boolean {
  return entries.some(({ record }) => record.status !== "refused");
}

/** The runs of which the server knows less than this host: they were never sent, or a restore has wiped them out. */
export function lackedByServer(journals: RunJournal[], known: KnownRun[]): RunJournal[] {
  return journals.filter(hasWorked).filter((journal) => {
    const run = known.find(({ runId }) => runId === journal.runId);
    const hadEnded = hasEnded(journal) && journal.removed?.[2] !== "killed";
    return !run || journal.unsent.length > 0 || (run.status === "running" && hadEnded);
  });
}

/** Room for the folders and files of one run's journal. A run that left none would be taken for a missed one. */
const RESERVE_BYTES = 48 * 1024;

/** Writes one run's journal. */
export class Journal {
  readonly file: string;
  private readonly pointerFile: string;
  private readonly reserveFile: string;

  constructor(
    job: StoredJob,
    private readonly name: RunName,
  ) {
    this.file = journalFile(jobFolder(job), name);
    this.pointerFile = pointerFileOf(jobFolder(job), name.runId);
    this.reserveFile = path.join(jobFolder(job), "reserve");
  }

  /** Null once the line is on disk and will be found by whoever sends; else why it is not. */
  write(line: JournalLine): string | null {
    try {
      // A full disk leaves an empty pointer.
      if (line.record && !statSync(this.pointerFile, { throwIfNoEntry: false })?.size) {
        add(this.pointerFile, { ...this.name, runner: identityOf(process.pid) } satisfies OutboxPointer);
      }
      add(this.file, line);
      return null;
    } catch (error) {
      const isFull = ["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException).code ?? "");
      return isFull && bestEffort(() => rmSync(this.reserveFile)) ? this.write(line) : causeOf(error);
    }
  }

  /** The server has it all. A pointer that stays costs only a second look. */
  close(): void {
    bestEffort(() => rmSync(this.pointerFile));
    // Random, so that it takes its room on a disk that compresses.
    if (!existsSync(this.reserveFile))
      bestEffort(() => replaceFile(this.reserveFile, randomBytes(RESERVE_BYTES * 0.75).toString("base64")));
  }
}

function add(file: string, line: object): void {
  if (existsSync(file)) return appendLine(file, line);
  const made = mkdirSync(path.dirname(file), { recursive: true });
  appendLine(file, line);
  syncFolderOf(file);
  if (made) syncFolderOf(made);
}
