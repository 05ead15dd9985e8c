import { asksForFact, doneItem, doubtsItem, type Checklist } from "./checklist";
import { itemsToTry, openItems } from "./judge-items";
import type { PeriodJudgement } from "./judge-period";
import { hasEffect, hasSaid, ranRegardless } from "./judge-run";
import { runToRerun } from "./judge-runs";
import { allBefore, withDownstream } from "./stage-graph";
import { isWriting, names, type Stage } from "./stages";
import { boundsIncluding, boundsOf, exactStart, startsWithin } from "./starts";
import {
  awaitsReview,
  isStopped,
  type Gate,
  type HandOffCause,
  type GateFacts,
  type ResumeOffer,
  type Start,
} from "./types";

const NO_GATE: Gate = {
  action: "none",
  fromStage: null,
  run: [],
  starts: [],
  startOptions: [],
  readyFrom: null,
  readyRun: [],
  runIfIdle: [],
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

/** A done write shows that what it needs has run, unless its own run says that it went on without that stage. */
function wasPassedBy(stages: Stage[], { counted }: PeriodJudgement, stage: string, doneStages: string[]): boolean {
  if (counted.some((run) => run.finished.includes(stage))) return false;
  return counted.some(
    (run) =>
      hasSaid(run, stage, "failed", "skipped") &&
      ranRegardless(stages, run, (name) => name === stage).some((name) => doneStages.includes(name)),
  );
}

function handOffCauses(
  stages: Stage[],
  judgement: PeriodJudgement,
  checklist: Checklist,
  waitingFor: string[],
): HandOffCause[] {
  const { items, doneStages, notNeeded, repeatStages } = checklist;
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
  const beforeDone = new Set(allBefore(stages, doneStages));
  for (const stage of writing.filter((name) => !notNeeded.includes(name))) {
    const item = doneItem(stage);
    const asked = items.find((each) => each.item === item);
    const repeated = repeatStages.includes(stage);
    const mayYetBeDone = judgement.items.some(
      (each) => each.stage === stage && itemsToTry(each) === 0 && waitingFor.length > 0,
    );
    const missing = repeated || (asked ? asked.answer === "no" : !doneStages.includes(stage) && !mayYetBeDone);
    if (!missing) continue;
    if (beforeDone.has(stage)) causes.push({ code: "later_stage_done", item });
    else if (asked && !repeated && confirmedAt(judgement, stage)) causes.push({ code: "confirmed_effect", item });
  }
  for (const { name } of stages.filter((stage) => !isWriting(stage) && beforeDone.has(stage.name))) {
    if (wasPassedBy(stages, judgement, name, doneStages))
      causes.push({ code: "later_stage_done", item: doneItem(name) });
  }
  return causes;
}

/** The first start is the usual one. With none, nothing is ready. */
function withStarts(gate: Gate, starts: Start[]): Gate {
  const { fromStage = null, run = [] } = starts[0] ?? {};
  const startOptions = starts.map((start) => start.fromStage);
  return { ...gate, fromStage, run, starts, startOptions, readyFrom: fromStage, readyRun: run };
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

  const starts = startsWithin(stages, boundsOf(stages, judgement, checklist));
  return starts.length > 0 ? withStarts({ ...gate, action: "resume" }, starts) : { ...gate, action: "close" };
}

/** What the job's system can do for this period, whatever the remaining answers are. */
function offersFor(facts: GateFacts, judgement: PeriodJudgement, { doneStages }: Checklist): ResumeOffer[] {
  const { stages } = facts.job;
  const stopped = runToRerun(facts, judgement);
  const runId = stopped?.runId ?? null;
  const offers: ResumeOffer[] = facts.offers?.filter((offer) => offer.runId === runId) ?? [{ runId }];
  return offers.flatMap((offer) => {
    if (offer.run || (facts.resumeScope ?? "any_stage") === "any_stage") return offer;
    if (facts.resumeScope === "whole_job") return doneStages.length > 0 ? [] : { runId, run: names(stages) };
    const failed = stopped === judgement.deciding && stopped?.status === "failed" ? stopped.failedStages : [];
    const run = withDownstream(stages, failed);
    return run.length > 0 ? { runId, run } : [];
  });
}

function startsOf(offer: ResumeOffer, facts: GateFacts, judgement: PeriodJudgement, checklist: Checklist): Start[] {
  const { stages } = facts.job;
  // Where the system itself names the stages, it goes on from the results of that one run.
  const own =
    facts.offers?.includes(offer) && offer.run && judgement.counted.filter(({ runId }) => runId === offer.runId);
  const safe = boundsOf(stages, judgement, checklist, own || undefined);
  const bounds = boundsIncluding(stages, safe, offer.including ?? []);
  if (!bounds) return [];
  return offer.run ? exactStart(stages, bounds, offer.run) : startsWithin(stages, bounds);
}

/** Narrows the gate to the starts that the job's system can do. `possible` is false where none of those is safe. */
export function withinScope(
  gate: Gate,
  facts: GateFacts,
  judgement: PeriodJudgement,
  checklist: Checklist,
): { gate: Gate; possible: boolean } {
  if ((facts.resumeScope ?? "any_stage") === "any_stage" && !facts.offers) return { gate, possible: true };
  // Where the state alone rules a rerun out, a lead's leave to repeat a stage would unlock nothing.
  if (facts.resumeScope === "whole_job" && judgement.verdict.state === "saved_not_notified")
    return { gate: { ...withStarts(gate, []), repeatable: [] }, possible: false };
  const offers = offersFor(facts, judgement, checklist);
  if (gate.action !== "resume") return { gate, possible: offers.length > 0 };
  // Of two that begin at the same stage, the one that runs less is kept.
  const offered = offers
    .map((offer) => startsOf(offer, facts, judgement, checklist))
    .sort((a, b) => (a[0]?.run.length ?? 0) - (b[0]?.run.length ?? 0))
    .flat();
  const starts = offered.filter((start) => start === offered.find(({ fromStage }) => fromStage === start.fromStage));
  return { gate: withStarts(gate, starts), possible: starts.length > 0 };
}
