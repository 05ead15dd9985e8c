import path from "node:path";
import type { KnownRun } from "@/lib/protocol/leases";
import type { Report } from "@/lib/rules/decision/report";
import type { Refusal } from "@/lib/runner/reporting/run-outcome";
import { listIfThere, readLines } from "@/lib/runner/system/durable-files";
import type { Identity } from "./live-stages";
import { folderName, periodRoot, type StoredJob } from "./period-folder";

// Each run has one file in its period's folder, which is only added to. While the server lacks some of it, a slip in
// the job's outbox points at it.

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

export type JournalLine = Partial<Entry> & {
  /** Entries that need no more sending: the server has them, or has rejected them for good. */
  settled?: number[];
  /** What the server said when it refused this start. */
  refusal?: Refusal;
};

export interface Slip extends RunName {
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
