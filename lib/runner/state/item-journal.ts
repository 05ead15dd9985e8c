import {
  closeSync,
  createReadStream,
  existsSync,
  fdatasyncSync,
  mkdirSync,
  openSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import type { ItemChange } from "@/lib/rules/decision/item-changes";
import type { Environment } from "@/lib/runner/system/environment";
import { bestEffort, listIfThere, readLines, replaceFile, syncFolderOf } from "@/lib/runner/system/files";
import { journalFile, pointerFileOf, type OutboxPointer, type RunName } from "./journal";
import { identityOf } from "./process-markers";

// A run's items have a journal of their own, because it can have millions of lines and is never read whole. It holds IDs
// and a check's variables, so only this user can read it, and it goes once its period is settled.

/** How `resumegate each` looks an item up, kept so that the agent can do the same. */
export interface ItemCheck {
  command: string;
  directory: string;
  env: Environment;
}

export type ItemJournalLine = ItemChange | { kind: "check"; stage: string; check: ItemCheck };

export interface ItemJournalHead extends OutboxPointer {
  /** The journal's size when the server last had all of it, and whether that was with its end. */
  sent?: [bytes: number, isOver: boolean];
}

const folderOf = (jobFolder: string): string => path.join(jobFolder, "items");
const headFile = (jobFolder: string, runId: string): string => path.join(folderOf(jobFolder), `${runId}.json`);

export const itemJournalFile = (jobFolder: string, runId: string): string => `${headFile(jobFolder, runId)}l`;

export function readItemJournalHead(jobFolder: string, runId: string): ItemJournalHead | undefined {
  return readLines<ItemJournalHead>(headFile(jobFolder, runId))[0];
}

export function keepItemJournalHead(jobFolder: string, head: ItemJournalHead): void {
  replaceFile(headFile(jobFolder, head.runId), JSON.stringify(head));
}

/** A torn line was never confirmed to its writer, and is left out. */
export async function* readItemJournal(
  jobFolder: string,
  runId: string,
  bytes = Infinity,
): AsyncGenerator<ItemJournalLine> {
  if (bytes === 0) return;
  const input = createReadStream(itemJournalFile(jobFolder, runId), { end: bytes - 1 });
  try {
    for await (const text of createInterface({ input, crlfDelay: Infinity })) {
      let line: ItemJournalLine;
      try {
        line = JSON.parse(text) as ItemJournalLine;
      } catch {
        // Nothing after a hole was synced either.
        return;
      }
      yield line;
    }
  } finally {
    input.destroy();
  }
}

export function removeItemJournal(jobFolder: string, runId: string): void {
  for (const file of [headFile(jobFolder, runId), itemJournalFile(jobFolder, runId)]) rmSync(file, { force: true });
}

/** Removes the journals of the periods that these runs belong to, unless the server still lacks some of one. */
export function forgetItemJournals(jobFolder: string, settledRuns: string[]): void {
  bestEffort(() => {
    for (const head of settledRuns.flatMap((runId) => readItemJournalHead(jobFolder, runId) ?? [])) {
      const ofPeriod = listIfThere(path.dirname(journalFile(jobFolder, head))).map((name) => path.parse(name).name);
      for (const runId of new Set([...ofPeriod, head.runId]))
        if (!existsSync(pointerFileOf(jobFolder, runId))) removeItemJournal(jobFolder, runId);
    }
  });
}

/** Writes one run's item journal. It makes no file until there is something to write. */
export class ItemJournal {
  private descriptor: number | undefined;
  private isGivenUp = false;

  constructor(
    private readonly jobFolder: string,
    private readonly name: RunName,
  ) {}

  /**
   * With `durable`, it returns once the line is on disk. A journal that lacks a line would vouch for items that were
   * tried, so one that cannot be written is removed, and the run goes on as one whose journal is lost. It throws only
   * if that fails too.
   */
  write(line: ItemJournalLine, durable: boolean): void {
    if (this.isGivenUp) return;
    try {
      this.descriptor ??= this.open();
      writeFileSync(this.descriptor, `${JSON.stringify(line)}\n`);
      if (durable) fdatasyncSync(this.descriptor);
    } catch {
      const { jobFolder, name } = this;
      if (existsSync(headFile(jobFolder, name.runId))) removeItemJournal(jobFolder, name.runId);
      this.isGivenUp = true;
      this.close();
    }
  }

  private open(): number {
    const { jobFolder, name } = this;
    const file = itemJournalFile(jobFolder, name.runId);
    mkdirSync(folderOf(jobFolder), { recursive: true, mode: 0o700 });
    const descriptor = openSync(file, "a", 0o600);
    keepItemJournalHead(jobFolder, { ...name, runner: identityOf(process.pid) });
    syncFolderOf(file);
    syncFolderOf(folderOf(jobFolder));
    return descriptor;
  }

  close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) bestEffort(() => closeSync(descriptor));
  }
}
