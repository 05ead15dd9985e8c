import path from "node:path";
import type { Report } from "@/lib/decision/report";
import { listIfThere, readLines } from "@/lib/runner/durable-files";
import type { Identity } from "@/lib/runner/live-stages";
import { folderName, periodRoot, type StoredJob } from "@/lib/runner/period-folder";
import type { Refusal } from "@/lib/runner/run-outcome";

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
  entries: Entry[];
  unsent: Entry[];
  refusal?: Refusal;
}

export function readJournal(file: string): RunJournal {
  const lines = readLines<JournalLine>(file);
  const entries = lines.filter((line): line is Entry => !!line.record);
  const settled = new Set(lines.flatMap((line) => line.settled ?? []));
  const refusal = lines.find((line) => line.refusal)?.refusal;
  return { entries, unsent: entries.filter(({ number }) => !settled.has(number)), refusal };
}

export function readPeriodJournals(job: StoredJob, period: string): RunJournal[] {
  const folder = path.join(periodRoot(job, period), "journal");
  return listIfThere(folder).map((name) => readJournal(path.join(folder, name)));
}
