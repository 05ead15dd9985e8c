import type { Period } from "@/lib/core/periods/period";
import type { KnownRun } from "@/lib/protocol/leases";
import type { JudgedRun } from "@/lib/rules/decision/types";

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
