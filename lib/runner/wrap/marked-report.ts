import { appendFileSync, readFileSync, statSync } from "node:fs";
import type { StageReport } from "@/lib/runner/stages/stage-report";
import { causeOf } from "@/lib/runner/system/cause-of";

const MOST_BYTES = 1024 * 1024;
const MARK = /^\{"stage":.*\n/;

/** The one report file of a wrapped command. What follows the last mark belongs to the stage that is running. */
export class MarkedReport {
  private stageStart = 0;
  private lastRead: Buffer = Buffer.alloc(0);
  private report: StageReport = { effects: [] };

  constructor(readonly file: string) {}

  get isEmpty(): boolean {
    return !this.lastRead.toString().replace(MARK, "");
  }

  /** The same object as before, if there is no news. Call it with `ended` before a mark. */
  async read(ended: boolean): Promise<StageReport> {
    try {
      if (statSync(this.file).size > MOST_BYTES) throw new Error("it is larger than 1 MiB");
      // Counted in bytes: text that is not UTF-8 changes its length when it is decoded.
      const bytes = readFileSync(this.file).subarray(this.stageStart);
      const lines = ended ? bytes : bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
      if (lines.equals(this.lastRead)) return this.report;
      this.lastRead = lines;
      if (this.isEmpty) return this.report;
      // Most commands say nothing, and need not wait for the schema library to load.
      this.report = (await import("@/lib/runner/stages/stage-report")).addLines(this.report, lines.toString());
    } catch (error) {
      if (ended) this.report = { flaw: causeOf(error), ...this.report };
    }
    return this.report;
  }

  mark(stage: string): void {
    try {
      appendFileSync(this.file, `${JSON.stringify({ stage })}\n`);
    } catch {
      // Only a probe reads the mark, and a full disk shows in the stage's own report.
    }
    this.stageStart += this.lastRead.length;
    this.lastRead = Buffer.alloc(0);
    this.report = { effects: [] };
  }
}
