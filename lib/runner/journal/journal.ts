import { existsSync, mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import { causeOf } from "@/lib/runner/cause-of";
import { appendLine, bestEffort, syncFolderOf } from "@/lib/runner/durable-files";
import { identityOf } from "@/lib/runner/live-stages";
import { jobFolder, type StoredJob } from "@/lib/runner/period-folder";
import { journalFile, outboxOf, type JournalLine, type RunName, type Slip } from "./journal-file";

/** Writes one run's journal. */
export class Journal {
  readonly file: string;
  private readonly slipFile: string;

  constructor(
    job: StoredJob,
    private readonly name: RunName,
  ) {
    this.file = journalFile(jobFolder(job), name);
    this.slipFile = path.join(outboxOf(jobFolder(job)), `${name.runId}.jsonl`);
  }

  /** Null once the line is on disk and will be found by whoever sends; else why it is not. */
  write(line: JournalLine): string | null {
    try {
      if (line.record && !existsSync(this.slipFile)) {
        add(this.slipFile, { ...this.name, runner: identityOf(process.pid) } satisfies Slip);
      }
      add(this.file, line);
      return null;
    } catch (error) {
      return causeOf(error);
    }
  }

  /** The server has it all. A slip that stays costs only a second look. */
  close(): void {
    bestEffort(() => rmSync(this.slipFile));
  }
}

function add(file: string, line: object): void {
  if (existsSync(file)) return appendLine(file, line);
  const made = mkdirSync(path.dirname(file), { recursive: true });
  appendLine(file, line);
  syncFolderOf(file);
  if (made) syncFolderOf(made);
}
