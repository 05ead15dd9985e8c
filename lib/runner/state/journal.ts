import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import type { KnownRun } from "@/lib/protocol/leases";
import type { Report, RefusalCause } from "@/lib/rules/decision/report";
import { folderName } from "@/lib/runner/config/names";
import { causeOf } from "@/lib/runner/system/cause-of";
import { listIfThere, readLines, appendLine, bestEffort, replaceFile, syncFolderOf } from "@/lib/runner/system/files";
import { periodRoot, jobFolder, type StoredJob } from "./period-folder";
import { identityOf, type Identity } from "./process-markers";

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
  /** What the server said when it refused this start. */
  refusal?: Refusal;
};

export interface OutboxPointer extends RunName {
  runner: Identity;
}

export function outboxOf(jobFolder: string): string {
  return path.join(jobFolder, "outbox");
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
}

export function readJournal(file: string): RunJournal {
  const lines = readLines<JournalLine>(file);
  const entries = lines.filter((line): line is Entry => !!line.record);
  const settled = new Set(lines.flatMap((line) => line.settled ?? []));
  const unsent = entries.filter(({ number }) => !settled.has(number));
  const refusal = lines.find((line) => line.refusal)?.refusal;
  return { runId: path.basename(file, ".jsonl"), file, entries, unsent, refusal };
}

/** Oldest first. */
export function readPeriodJournals(job: StoredJob, period: string): RunJournal[] {
  const folder = path.join(periodRoot(job, period), "journal");
  return listIfThere(folder).map((name) => readJournal(path.join(folder, name)));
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
    return !run || journal.unsent.length > 0 || (run.status === "running" && hasEnded(journal));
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
    this.pointerFile = path.join(outboxOf(jobFolder(job)), `${name.runId}.jsonl`);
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
