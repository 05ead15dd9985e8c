import { readdirSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Report } from "@/lib/rules/decision/report";
import { markProcess } from "@/lib/runner/state/live-stages";
import { folderName } from "@/lib/runner/state/period-folder";
import { bestEffort } from "@/lib/runner/system/durable-files";
import type { RunPlan } from "./run-plan";

// The files of a run that is under way. None of them is worth stopping the command for.

/** A script can still write its reports to this. */
export const NO_REPORT_FILE = "/dev/null";
/** Completes a sentence that starts with a stage's name. */
export const UNFOLLOWED = "could not be followed, because no disk of this host had room for the runner's files";

export function makeReportFile({ folder, scratch, runId }: RunPlan, stage: string, attempt = 1): string {
  const name = `${runId}-${folderName(stage)}${attempt > 1 ? `.${attempt}` : ""}.jsonl`;
  const files = [folder.reports, scratch].flatMap((parent) => (parent ? path.join(parent, name) : []));
  return files.find(makeEmptyFile) ?? NO_REPORT_FILE;
}

export function workFolderFacts(plan: RunPlan): Pick<Report, "usedWorkFolder"> {
  try {
    return readdirSync(plan.folder.work).length > 0 ? { usedWorkFolder: true } : {};
  } catch {
    return {};
  }
}

/** Without the marker, a stage is still found by the run's ID in its environment. */
export function markStage({ folder, runId }: RunPlan, stage: { stage: string; pid: number; ended?: true }): void {
  bestEffort(() => markProcess(folder, { runId, ...stage }));
}

function makeEmptyFile(file: string): boolean {
  try {
    // A full disk often still takes an empty file.
    writeFileSync(file, "\n");
    truncateSync(file);
    return true;
  } catch {
    return false;
  }
}
