import { asksForFact, doneItem, doubtsItem, resultInDoubt, stagesLeft, type Checklist } from "./checklist";
import { itemsToTry, openItems } from "./judge-items";
import type { PeriodJudgement } from "./judge-period";
import { hasEffect } from "./judge-run";
import { isWriting, names, stageIndex, type Stage } from "./stages";
import { awaitsReview, isStopped, type Gate, type HandOffCause, type GateFacts } from "./types";

const NO_GATE: Gate = {
  action: "none",
  fromStage: null,
  run: [],
  starts: [],
  startOptions: [],
  readyFrom: null,
  readyRun: [],
  waitingFor: [],
  handOffCauses: [],
  blockers: [],
  disagreements: [],
  repeatable: [],
};

function confirmedAt({ counted, earlierWrites, items }: PeriodJudgement, stage: string): boolean {
  return (
    items.some((each) => each.stage === stage && each.done > 0) ||
    counted.some((run) => hasEffect(run, stage, "confirmed")) ||
    earlierWrites.some((write) => write.stage === stage && write.confirmed)
  );
}

function handOffCauses(
  stages: Stage[],
  judgement: PeriodJudgement,
  checklist: Checklist,
  waitingFor: string[],
): HandOffCause[] {
  const { items, doneStages, repeatStages } = checklist;
  const causes: HandOffCause[] = [];
  for (const { item, answer } of items) {
    if (answer === "cannot_tell" || answer === "partly") causes.push({ code: answer, item });
    if (item === "notepad_agrees" && answer === "no") causes.push({ code: "notepad_disagrees", item });
  }
  const writing = names(stages.filter(isWriting));
  for (const each of judgement.items) {
    const { stage } = each;
    const answer = items.find(({ item }) => item === doneItem(stage))?.answer;
    // Running a stage of keyed effects again would send all of them, also those that were left out.
    const needsHands =
      answer === "yes" ? openItems(each) > each.unanswered + each.cannotTell : answer === "no" && each.leftOut > 0;
    if (each.cannotTell > 0) causes.push({ code: "cannot_tell", item: doubtsItem(stage) });
    else if (writing.includes(stage) ? needsHands && !repeatStages.includes(stage) : openItems(each) > 0)
      causes.push({ code: "items_left", item: doubtsItem(stage) });
  }
  writing.forEach((stage, position) => {
    const item = doneItem(stage);
    const asked = items.find((each) => each.item === item);
    const repeated = repeatStages.includes(stage);
    const mayYetBeDone = judgement.items.some(
      (each) => each.stage === stage && itemsToTry(each) === 0 && waitingFor.length > 0,
    );
    const missing = repeated || (asked ? asked.answer === "no" : !doneStages.includes(stage) && !mayYetBeDone);
    if (!missing) return;
    if (writing.slice(position + 1).some((later) => doneStages.includes(later)))
      causes.push({ code: "later_stage_done", item });
    else if (asked && !repeated && confirmedAt(judgement, stage)) causes.push({ code: "confirmed_effect", item });
  });
  return causes;
}

/** The first start, then each later one that skips only work which every run finished and which wrote nothing. */
function startOptions(remaining: Stage[], judgement: PeriodJudgement): string[] {
  const { counted } = judgement;
  const reusable = (stage: Stage): boolean =>
    !isWriting(stage) &&
    !resultInDoubt(judgement) &&
    counted.length > 0 &&
    counted.every((run) => run.finished.includes(stage.name));
  const firstToRun = remaining.findIndex((stage) => !reusable(stage));
  return names(remaining.slice(0, Math.max(0, firstToRun) + 1));
}

/** What the answers allow, before any blocker is considered. */
export function gateFromAnswers(stages: Stage[], judgement: PeriodJudgement, checklist: Checklist): Gate {
  if (!isStopped(judgement.verdict.state) || awaitsReview(judgement.verdict)) return NO_GATE;

  const { items, doneStages, repeatStages } = checklist;
  const allKnown =
    items.every(({ answer }) => answer === "yes" || answer === "no") &&
    judgement.items.every(({ unanswered, cannotTell }) => unanswered + cannotTell === 0);
  const waitingFor = [
    ...items
      .filter(({ item, answer }) => answer === null || (answer === "no" && !asksForFact(item)))
      .map(({ item }) => item),
    ...judgement.items.filter(({ unanswered }) => unanswered > 0).map(({ stage }) => doubtsItem(stage)),
  ];
  const written = (stage: string): boolean => doneStages.includes(stage) || confirmedAt(judgement, stage);
  const gate: Gate = {
    ...NO_GATE,
    handOffCauses: handOffCauses(stages, judgement, checklist, waitingFor),
    waitingFor,
    repeatable: allKnown
      ? names(stages.filter(isWriting)).filter((stage) => written(stage) && !repeatStages.includes(stage))
      : [],
  };
  if (gate.handOffCauses.length > 0) return { ...gate, action: "hand_off" };
  if (gate.waitingFor.length > 0) return { ...gate, action: "locked" };

  const remaining = stagesLeft(stages, judgement, doneStages);
  if (remaining.length === 0) return { ...gate, action: "close" };

  const options = startOptions(remaining, judgement);
  const fromStage = options[0] ?? null;
  const starts = options.map((name) => ({ fromStage: name, run: names(stages.slice(stageIndex(stages, name))) }));
  const run = starts[0]?.run ?? [];
  return {
    ...gate,
    action: "resume",
    fromStage,
    run,
    starts,
    readyFrom: fromStage,
    readyRun: run,
    startOptions: options,
  };
}

/** Null where no start can be carried out, whatever the remaining answers are. */
function onlyStart(facts: GateFacts, { verdict, deciding }: PeriodJudgement, { doneStages }: Checklist): string | null {
  const { stages } = facts.job;
  if (facts.resumeScope === "whole_job")
    return verdict.state === "saved_not_notified" || doneStages.length > 0 ? null : (stages[0]?.name ?? null);
  const failed =
    deciding?.status === "failed" &&
    (facts.offers?.some(({ runId }) => runId === deciding.runId) ?? true) &&
    deciding.failedStage;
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
    return { gate: { ...gate, readyFrom: null, readyRun: [], repeatable: [] }, possible: false };
  if (gate.action !== "resume") return { gate, possible: start !== null };
  const only = gate.starts.find(({ fromStage }) => fromStage === start);
  return only
    ? {
        gate: {
          ...gate,
          ...only,
          starts: [only],
          readyFrom: start,
          readyRun: only.run,
          startOptions: [only.fromStage],
        },
        possible: true,
      }
    : { gate: { ...gate, readyFrom: null, readyRun: [] }, possible: false };
}
