import type { JudgedRun } from "@/lib/decision/types";
import type { Period } from "@/lib/periods/period";
import type { KnownRun } from "./views";

/** Oldest first, after those whose records are all void. */
export function knownRuns(period: Period, judged: JudgedRun[]): KnownRun[] {
  const voided = period.runs.filter(({ runId }) => !judged.some((run) => run.runId === runId));
  return [
    ...voided.map(({ runId }) => ({ runId, status: null, isResume: false, usedWorkFolder: false })),
    ...judged.map(({ runId, status, orderId, usedWorkFolder }) => ({
      runId,
      status,
      isResume: orderId !== null,
      usedWorkFolder,
    })),
  ];
}
