// A record does not say which branch was empty, or why a stage was left out. A resume that reuses them has to know.
import type { KnownRun } from "@/lib/protocol/leases";
import { appendLine, bestEffort, readLines } from "@/lib/runner/system/files";
import type { PeriodFolder } from "./period-folder";

/**
 * `empty` has finished, and confirmed that its input is empty. `unfed` needs only such stages, and so is left out.
 * `idle` has exited with a `skipExit` code, or depends on one that has.
 */
export const WITHOUT_WORK = ["empty", "unfed", "idle"] as const;

/** The stages of one run that gave nothing to do to those that need them. */
export type NoWork = [stage: string, why: (typeof WITHOUT_WORK)[number]][];

/** Without it, a resume runs all that it was asked to run. */
export function keepNoWork(folder: PeriodFolder, runId: string, stages: NoWork): void {
  if (stages.length > 0) bestEffort(() => appendLine(folder.noWork, { runId, stages }));
}

/** Only that of the period's latest run, because one on another host may have found work since. */
export function readNoWork(folder: PeriodFolder, runs: KnownRun[]): NoWork {
  const latest = runs.findLast(({ status }) => status !== "refused");
  const lines = readLines<{ runId: string; stages: NoWork }>(folder.noWork);
  return lines.findLast(({ runId }) => runId === latest?.runId)?.stages ?? [];
}
