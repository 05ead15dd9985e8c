import { statements, type Statement } from "@/lib/base/statement";
import { factsOf, type Period } from "@/lib/core/periods/period";
import { importErrors } from "@/lib/i18n/en/import-errors";
import type { Report } from "@/lib/rules/decision/report";
import { stagesOfRun } from "@/lib/rules/decision/run-stages";
import { names, stageIndex } from "@/lib/rules/decision/stages";

const say = statements("importErrors.record", importErrors.record);

export const MOST_WARNINGS = 50;

/** What the sender should know about a record that was stored all the same. */
export function recordWarnings(period: Period, runId: string, report: Report): Statement[] {
  const { lastStage, failedStage, effects = [], orderId } = report;
  const named = [lastStage, failedStage, ...effects.map(({ stage }) => stage)].filter((stage) => stage !== undefined);
  const stages = named.length > 0 ? stagesOfRun(factsOf(period), runId) : [];
  const warnings = named.flatMap((stage) =>
    stageIndex(stages, stage) < 0
      ? say("unknownStage", { job: period.job.name, stage, stages: names(stages).join(", ") })
      : [],
  );
  if (orderId && !period.orders.some((order) => order.id === orderId && order.runId === runId))
    warnings.push(say("closedRequest", { runId, orderId }));
  return warnings;
}

export const pastRetentionWarning = (runId: string): Statement => say("pastRetention", { runId });
