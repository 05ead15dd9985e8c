import type { Checklist } from "./checklist";
import type { PeriodJudgement } from "./judge-period";
import { stageIndex } from "./stages";
import type { Gate, GateFacts } from "./types";

/** Null where no start can be carried out, whatever the remaining answers are. */
function onlyStart(facts: GateFacts, { verdict, deciding }: PeriodJudgement, { doneStages }: Checklist): string | null {
  const { stages } = facts.job;
  if (facts.resumeScope === "whole_job")
    return verdict.state === "saved_not_notified" || doneStages.length > 0 ? null : (stages[0]?.name ?? null);
  const failed =
    deciding?.status === "failed" && (facts.retryableRuns?.includes(deciding.runId) ?? true) && deciding.failedStage;
  return (failed && stages[stageIndex(stages, failed)]?.name) || null;
}

/** Narrows the gate to the one start that the job's system can do. `possible` is false where that start is not safe. */
export function withinScope(
  gate: Gate,
  facts: GateFacts,
  judgement: PeriodJudgement,
  checklist: Checklist,
): { gate: Gate; possible: boolean } {
  if ((facts.resumeScope ?? "any_stage") === "any_stage") return { gate, possible: true };
  const start = onlyStart(facts, judgement, checklist);
  // Where the state alone rules a rerun out, a lead's leave to repeat a stage would unlock nothing.
  if (facts.resumeScope === "whole_job" && judgement.verdict.state === "saved_not_notified")
    return { gate: { ...gate, readyFrom: null, repeatable: [] }, possible: false };
  if (gate.action !== "resume") return { gate, possible: start !== null };
  return start !== null && gate.startOptions.includes(start)
    ? { gate: { ...gate, fromStage: start, readyFrom: start, startOptions: [start] }, possible: true }
    : { gate: { ...gate, readyFrom: null }, possible: false };
}
