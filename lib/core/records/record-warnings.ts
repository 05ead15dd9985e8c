import { statements, type Statement } from "@/lib/base/statement";
import { factsOf, rulesOf, type Period } from "@/lib/core/periods/period";
import { importErrors } from "@/lib/i18n/en/import-errors";
import type { Report } from "@/lib/rules/decision/report";
import { stageNamed } from "@/lib/rules/decision/stage-graph";
import { names, type Stage } from "@/lib/rules/decision/stages";

const say = statements("importErrors.record", importErrors.record);

export const MOST_WARNINGS = 50;

/** A run's stages do not depend on the other runs, of which one batch can bring hundreds. */
function ownStages(period: Period, runId: string): Stage[] {
  const runs = period.runs.filter((run) => run.runId === runId);
  return factsOf({ ...period, runs }).runs[0]?.stages ?? rulesOf(period).stages;
}

/** What the sender should know about a record that was stored all the same. */
export function recordWarnings(period: Period, runId: string, report: Report): Statement[] {
  const { lastStage, failedStage, stageStates = {}, effects = [], orderId } = report;
  const named = [lastStage, failedStage, ...Object.keys(stageStates), ...effects.map(({ stage }) => stage)].filter(
    (stage) => stage !== undefined,
  );
  const stages = named.length > 0 ? ownStages(period, runId) : [];
  const warnings = named
    .filter((stage) => !stageNamed(stages, stage))
    .slice(0, MOST_WARNINGS)
    .map((stage) => say("unknownStage", { job: period.job.name, stage, stages: names(stages).join(", ") }));
  if (orderId && !period.orders.some((order) => order.id === orderId && order.runId === runId))
    warnings.push(say("closedRequest", { runId, orderId }));
  return warnings;
}

export const pastRetentionWarning = (runId: string): Statement => say("pastRetention", { runId });
