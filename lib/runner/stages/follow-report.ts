import { readFileSync, statSync } from "node:fs";
import { causeOf } from "@/lib/runner/system/cause-of";
import { addLines, type StageReport } from "./stage-report";

const LOOK_EVERY_MS = 200;
const MOST_BYTES = 1024 * 1024;

/**
 * Reads a stage's report file while the stage runs, so that what the stage has said reaches the server even
 * if the runner dies before it. The function that it returns stops that, and gives the whole report.
 */
export function followReport(file: string, onNews: (report: StageReport) => void): () => StageReport {
  let report: StageReport = { effects: [] };
  let lastRead = "";

  const read = (ended: boolean): void => {
    try {
      if (statSync(file).size > MOST_BYTES) throw new Error("it is larger than 1 MiB");
      const text = readFileSync(file, "utf8");
      // The stage may be half-way through a line.
      const lines = ended ? text : text.slice(0, text.lastIndexOf("\n") + 1);
      if (lines === lastRead) return;
      lastRead = lines;
      report = addLines(report, lines);
      if (!ended) onNews(report);
    } catch (error) {
      if (ended) report = { flaw: causeOf(error), ...report };
    }
  };

  const timer = setInterval(read, LOOK_EVERY_MS, false);
  return () => {
    clearInterval(timer);
    read(true);
    return report;
  };
}
