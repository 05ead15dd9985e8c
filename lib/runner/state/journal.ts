import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { causeOf } from "@/lib/runner/system/cause-of";
import { appendLine, bestEffort, replaceFile, syncFolderOf } from "@/lib/runner/system/durable-files";
import { journalFile, outboxOf, type JournalLine, type RunName, type Slip } from "./journal-file";
import { identityOf } from "./live-stages";
import { jobFolder, type StoredJob } from "./period-folder";

/** Room for the folders and files of one run's journal. A run that left none would be taken for a missed one. */
const RESERVE_BYTES = 48 * 1024;

/** Writes one run's journal. */
export class Journal {
  readonly file: string;
  private readonly slipFile: string;
  private readonly reserveFile: string;

  constructor(
    job: StoredJob,
    private readonly name: RunName,
  ) {
    this.file = journalFile(jobFolder(job), name);
    this.slipFile = path.join(outboxOf(jobFolder(job)), `${name.runId}.jsonl`);
    this.reserveFile = path.join(jobFolder(job), "reserve");
  }

  /** Null once the line is on disk and will be found by whoever sends; else why it is not. */
  write(line: JournalLine): string | null {
    try {
      // A full disk leaves an empty slip.
      if (line.record && !statSync(this.slipFile, { throwIfNoEntry: false })?.size) {
        add(this.slipFile, { ...this.name, runner: identityOf(process.pid) } satisfies Slip);
      }
      add(this.file, line);
      return null;
    } catch (error) {
      const isFull = ["ENOSPC", "EDQUOT"].includes((error as NodeJS.ErrnoException).code ?? "");
      return isFull && bestEffort(() => rmSync(this.reserveFile)) ? this.write(line) : causeOf(error);
    }
  }

  /** The server has it all. A slip that stays costs only a second look. */
  close(): void {
    bestEffort(() => rmSync(this.slipFile));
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
