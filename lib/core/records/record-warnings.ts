import { factsOf, type Period } from "@/lib/core/periods/period";
import type { Report } from "@/lib/rules/decision/report";
import { stagesOfRun } from "@/lib/rules/decision/run-stages";
import { names, stageIndex } from "@/lib/rules/decision/stages";

/** What the sender should know about a record that was stored all the same. */
export function recordWarnings(period: Period, runId: string, report: Report): string[] {
  const stages = stagesOfRun(factsOf(period), runId);
  const job = period.job.name;
  const warnings = [report.lastStage, report.failedStage, ...(report.effects ?? []).map((effect) => effect.stage)]
    .filter((stage) => stage !== undefined && stageIndex(stages, stage) < 0)
    .map(
      (stage) =>
        `The job "${job}" has no stage "${stage}" (it has ${names(stages).join(", ")}), so the run is judged a contradiction.`,
    );
  if (report.orderId && !period.orders.some((order) => order.id === report.orderId && order.runId === runId)) {
    warnings.push(
      `The run "${runId}" does not carry out the order ${report.orderId}, which was not open to it. It replaces no earlier run.`,
    );
  }
  return warnings;
}
