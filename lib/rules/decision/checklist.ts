import { actsOf } from "./acts";
import type { Finding } from "./findings";
import { freshAnswers, pulse } from "./freshness";
import { ITEM_ANSWERS } from "./items";
import { itemsToTry, openItems, skipsDone, type StageItems } from "./judge-items";
import { ignoresEarlierWrites, type PeriodJudgement } from "./judge-period";
import { hasEffect, hasSaid, ranRegardless } from "./judge-run";
import { alsoWrote } from "./judge-runs";
import { allAfter, inWorkingOrder, withDownstream, withUpstream } from "./stage-graph";
import { isSafeToRunAgain, isWriting, names, type Stage } from "./stages";
import {
  ANSWERS,
  FIXED_ITEMS,
  awaitsReview,
  isStopped,
  type Answer,
  type ChecklistItem,
  type GateFacts,
  type JobRules,
  type JudgedRun,
  type Reason,
  type CustomCheck,
} from "./types";
import { needing, wasHeld } from "./upstream";

export interface Checklist {
  items: ChecklistItem[];
  doneStages: string[];
  /** Stages for which nothing is left to do, unless something that they need runs again. */
  notNeeded: string[];
  /** Stages that are to be done again in full, as a lead may allow. They count as not done. */
  repeatStages: string[];
}

export const doneItem = (stage: string): string => `done:${stage}`;
export const isDoneItem = (item: string): boolean => item.startsWith("done:");

/** Stands for all the items of a stage that are in doubt. Each is `item:<stage>:<id>`, which only responders see. */
export const doubtsItem = (stage: string): string => `items:${stage}`;
export const oneItem = (stage: string, id: string): string => `item:${stage}:${id}`;
export const vanishedItem = (stage: string): string => `vanished:${stage}`;
const restDoneItem = (stage: string): string => `rest_done:${stage}`;

/** Whether it asks what has happened, so that No is as good an answer as Yes. A No to any other keeps the gate locked. */
export const asksForFact = (item: string): boolean => /^(?:done|rest_done|vanished):/.test(item);

export function answersTo(item: string): readonly Answer[] {
  return isDoneItem(item) ? ANSWERS : ITEM_ANSWERS;
}

const customItems = (job: JobRules): string[] => job.checks.map((check) => `check:${check.id}`);

/** Every item that the job's checklists can hold, listed now or not. */
export function possibleItems(job: JobRules): string[] {
  const writing = names(job.stages.filter(isWriting));
  return [
    ...FIXED_ITEMS,
    ...[doneItem, restDoneItem, vanishedItem].flatMap((itemOf) => writing.map(itemOf)),
    ...customItems(job),
  ];
}

const DOUBTFUL_REASONS: Reason[] = ["empty_input", "contradiction", "disputed", "stale_input"];

/** Whether what the finished stages produced may itself be wrong. */
export function resultInDoubt({ verdict, review }: PeriodJudgement): boolean {
  return DOUBTFUL_REASONS.includes(verdict.reason) || review?.kind === "dispute";
}

export function readItem(facts: GateFacts, currentPulse: string, item: string, now: number): ChecklistItem {
  const act = actsOf(facts.acts, "answer").findLast((answer) => answer.item === item);
  if (!act) return { item, answer: null, given: null, voided: null, lapsesAt: null };

  const lapsesAt = item === "not_running" || isDoneItem(item) ? act.at + facts.job.answerTtlSeconds * 1000 : null;
  const fresh = freshAnswers(facts.job, now);
  let voided: ChecklistItem["voided"] = null;
  if (act.version !== facts.version) voided = "new_facts";
  else if (item === "not_running" && act.pulse !== currentPulse) voided = "heartbeat";
  else if (lapsesAt !== null && (act.at < fresh.from || act.at > fresh.to)) voided = "lapsed";

  const given = { answer: act.answer, by: act.by, at: act.at, note: act.note ?? null };
  return { item, answer: voided ? null : act.answer, given, voided, lapsesAt: voided ? null : lapsesAt };
}

/** It may have sent again what its order said to reuse. */
function mayHaveStrayed({ orderUnproven, contradictions }: JudgedRun): boolean {
  return orderUnproven || contradictions.some(({ code }) => code === "order_not_followed");
}

function provedSent({ counted, earlierWrites, review }: PeriodJudgement, { kind, name }: Stage): boolean {
  if (kind !== "external" || review?.kind === "dispute") return false;
  return counted.some(
    (run) =>
      !mayHaveStrayed(run) &&
      run.finished.includes(name) &&
      hasEffect(run, name, "confirmed") &&
      !counted.some((other) => alsoWrote(run, other, name)) &&
      !(ignoresEarlierWrites(run, counted) && earlierWrites.some(({ stage }) => stage === name)),
  );
}

/**
 * Whether a stage that is safe to repeat is done, or null where only a person can tell. Any run that did not finish it may
 * have died half-way through writing over a good result, and clocks can be wrong about which run came last. For the same
 * reason a later stage that is done vouches for it only if no other run can have done that later stage.
 */
function safeStageDone(
  { counted, earlierWrites }: PeriodJudgement,
  stage: string,
  laterDone: string[],
): boolean | null {
  const writers = counted.filter((run) => run.mayHaveWritten.includes(stage));
  const last = writers.at(-1);
  if (last?.finished.includes(stage) && !DOUBTFUL_REASONS.includes(last.verdict.reason)) {
    const cameBefore = (run: JudgedRun): boolean =>
      last.replaces.includes(run.runId) || (last.borrowed.length > 0 && run.status === "failed");
    const mayBeTorn =
      writers.some((run) => !run.finished.includes(stage) && !cameBefore(run)) ||
      (earlierWrites.some((write) => write.stage === stage) && last.replaces.length === 0);
    if (!mayBeTorn) return true;
    return laterDone.length === 0 ? false : null;
  }
  if (laterDone.length === 0) return false;
  // Where stages have states of their own, one that is done says nothing of those that it needs.
  if (counted.some((run) => Object.keys(run.stageStates).length > 0)) return null;
  // A restore may have forgotten any number of runs.
  const doneByAnother = counted.some(
    (run) =>
      (run !== last || run.verdict.reason === "restored") &&
      laterDone.some((later) => run.mayHaveWritten.includes(later)),
  );
  return last && doneByAnother ? null : true;
}

/** What no done write rests on, and is needed. None, where a write is done and all of that has finished and writes nothing. */
export function stagesLeft(
  stages: Stage[],
  { counted }: PeriodJudgement,
  { doneStages, notNeeded }: Pick<Checklist, "doneStages" | "notNeeded">,
): Stage[] {
  const over = new Set([...withUpstream(stages, doneStages), ...notNeeded]);
  const remaining = stages.filter(({ name }) => !over.has(name));
  const finished = (stage: Stage): boolean =>
    !isWriting(stage) && counted.some((run) => run.finished.includes(stage.name));
  return doneStages.length > 0 && remaining.every(finished) ? [] : remaining;
}

/** By the latest run's word, because any run may have taken the other branch. */
function stagesNotNeeded(judgement: PeriodJudgement, repeatStages: string[]): string[] {
  const said = resultInDoubt(judgement) ? [] : (judgement.counted.at(-1)?.notNeeded ?? []);
  const mayBeThere = (stage: string): boolean =>
    judgement.counted.some((run) => run.atWork.includes(stage) || run.finished.includes(stage));
  return said.filter((stage) => !repeatStages.includes(stage) && !hasOpenItems(judgement, stage) && !mayBeThere(stage));
}

function itemsOf({ items }: PeriodJudgement, stage: string): StageItems | undefined {
  return items.find((each) => each.stage === stage);
}

function hasOpenItems(judgement: PeriodJudgement, stage: string): boolean {
  const items = itemsOf(judgement, stage);
  return !!items && openItems(items) > 0;
}

/** Whether nothing but items can be missing. An exit code of 0 does not show that: `a && b; echo` has it without `b`. */
function ranToItsEnd(judgement: PeriodJudgement, stage: string): boolean {
  const last = judgement.counted.findLast((run) => run.mayHaveWritten.includes(stage));
  return !!last?.finished.includes(stage) && !resultInDoubt(judgement);
}

/** With nothing to ask, a job that is safe to run again keeps only the writes that were plainly finished. */
function plainlyDone(stages: Stage[], judgement: PeriodJudgement, again: string[], notNeeded: string[]): string[] {
  const writing = names(stages.filter(isWriting)).filter((name) => !notNeeded.includes(name));
  const undone = writing.filter(
    (name) => resultInDoubt(judgement) || hasOpenItems(judgement, name) || !safeStageDone(judgement, name, []),
  );
  const toRun = new Set(withDownstream(stages, [...undone, ...again]));
  return writing.filter((name) => !toRun.has(name));
}

export function buildChecklist(facts: GateFacts, judgement: PeriodJudgement, now: number): Checklist {
  const { state } = judgement.verdict;
  if (!isStopped(state) || awaitsReview(judgement.verdict))
    return { items: [], doneStages: [], notNeeded: [], repeatStages: [] };

  const currentPulse = pulse(judgement.runs);
  const read = (item: string): ChecklistItem => readItem(facts, currentPulse, item, now);
  const { stages } = facts.job;
  const { counted } = judgement;
  // Whoever has found its result all the same is heard.
  const neverBegan = (name: string): boolean =>
    counted.length > 0 &&
    counted.every((run) => hasSaid(run, name, "skipped") || run.notNeeded.includes(name)) &&
    (read(doneItem(name)).answer ?? "no") === "no";
  const inQuestion = ({ name }: Stage): boolean =>
    (state !== "stopped_at_input" && !neverBegan(name)) ||
    judgement.counted.some((run) => run.mayHaveWritten.includes(name)) ||
    judgement.earlierWrites.some(({ stage }) => stage === name);
  const repeatStages = actsOf(facts.acts, "repeat")
    .filter((act) => act.version === facts.version)
    .map((act) => act.stage);
  const notNeeded = stagesNotNeeded(judgement, repeatStages);
  // What such a stage wrote does not rest on the work that is still to be done.
  const premature = counted.slice(-1).flatMap((run) => ranRegardless(stages, run));

  const vanishedItems = judgement.items.flatMap(({ stage, vanished }): ChecklistItem | [] => {
    const item = read(vanishedItem(stage));
    if (vanished === 0) return item.answer ? item : [];
    // A Yes has left out those that it was about, so these are others.
    return item.answer === "yes" ? { ...item, answer: null, voided: "new_facts" } : item;
  });

  const listed = (item: string, when: boolean): ChecklistItem[] => (when ? [read(item)] : []);
  const upstreamItems = listed("upstream_ready", needing(facts, "skipped", "absent").length > 0);
  const writing = stages.filter(isWriting);
  if (isSafeToRunAgain(facts.job)) {
    const doneStages = plainlyDone(stages, judgement, [...repeatStages, ...premature], notNeeded);
    // Skipping the items that are done would keep the very result that is in doubt.
    const redone = resultInDoubt(judgement) ? judgement.items.filter(skipsDone).map(({ stage }) => stage) : [];
    return {
      items: [read("not_running"), ...upstreamItems, ...vanishedItems, ...customItems(facts.job).map(read)],
      doneStages,
      notNeeded,
      repeatStages: [...new Set([...repeatStages, ...redone])],
    };
  }

  const doneItems: ChecklistItem[] = [];
  const restItems: ChecklistItem[] = [];
  const doneSoFar = new Set<string>();
  // Last stage first, because a stage that is safe to repeat is done when a later one is.
  for (const stage of inWorkingOrder(stages).filter(isWriting).reverse()) {
    const items = itemsOf(judgement, stage.name);
    let done: boolean | null = null;
    if (items && skipsDone(items) && !stage.repeatSafe) {
      done = ranToItsEnd(judgement, stage.name);
      // Its items say nothing of what its command does after them, which may be a second list.
      if (!done && itemsToTry(items) === 0) {
        const item = read(restDoneItem(stage.name));
        restItems.unshift(item);
        done = item.answer === "yes";
      }
    } else if (provedSent(judgement, stage)) done = true;
    else if (stage.repeatSafe && !resultInDoubt(judgement)) {
      const laterDone = allAfter(stages, [stage.name]).filter((name) => doneSoFar.has(name));
      const isToDoAgain = premature.includes(stage.name) && laterDone.length === 0;
      done = isToDoAgain ? false : safeStageDone(judgement, stage.name, laterDone);
    }
    if (done === null && inQuestion(stage)) {
      const item = read(doneItem(stage.name));
      doneItems.unshift(item);
      done = item.answer === "yes";
    }
    if (done && !hasOpenItems(judgement, stage.name) && !repeatStages.includes(stage.name)) doneSoFar.add(stage.name);
  }

  const doneStages = names(writing).filter((name) => doneSoFar.has(name));
  const over = { doneStages, notNeeded: notNeeded.filter((name) => !doneSoFar.has(name)) };
  const left = stagesLeft(stages, judgement, over);
  const toRun = new Set(withDownstream(stages, names(left)));
  const undone = writing.filter(({ name }) => !doneSoFar.has(name) && (toRun.has(name) || !notNeeded.includes(name)));
  const continued = undone.filter(({ name, repeatSafe }) => {
    const items = itemsOf(judgement, name);
    return items && skipsDone(items) && !repeatSafe && !repeatStages.includes(name);
  });
  // A start that we held has shown that it was due, and that its host was up.
  const missedItsStart = state === "not_started" && !wasHeld(judgement.runs);
  const items = [
    ...listed("was_due", missedItsStart && judgement.verdict.reason !== "requested"),
    ...listed("host_ready", missedItsStart),
    read("not_running"),
    ...listed("input_ready", state === "stopped_at_input"),
    ...upstreamItems,
    ...doneItems,
    ...vanishedItems,
    ...restItems,
    ...listed("notepad_agrees", facts.hasNotepad && doneItems.some((item) => item.answer !== "yes")),
    ...listed("newer_safe", facts.laterPeriodSaved && undone.some((stage) => stage.kind === "save")),
    ...listed("same_work", !!facts.mayWorkOnAnotherDay && left.length > 0),
    ...listed("rest_safe", continued.length > 0 && !facts.job.restSafe),
    ...listed(
      "resend_allowed",
      undone.some((stage) => stage.kind === "external" && inQuestion(stage)),
    ),
    ...customItems(facts.job).map(read),
  ];
  return { items, ...over, repeatStages };
}

const OF_A_STAGE = ["items", "vanished", "rest_done"] as const;

type ItemKind =
  | { kind: (typeof FIXED_ITEMS)[number]; stage?: undefined }
  | { kind: "saved" | "sent" | (typeof OF_A_STAGE)[number]; stage: string }
  | { kind: "item"; stage: string; id: string }
  | { kind: "custom"; check: CustomCheck };

/** Reads an item's code. One that the job no longer has, as in its history, keeps its code as its words. */
export function itemKind(item: string, { stages, checks }: Pick<JobRules, "stages" | "checks">): ItemKind {
  const fixed = FIXED_ITEMS.find((kind) => kind === item);
  if (fixed) return { kind: fixed };
  const stage = stages.find(({ name }) => item === `done:${name}`);
  if (stage) return { kind: stage.kind === "external" ? "sent" : "saved", stage: stage.name };
  // The longest name first, because a stage's name can hold a colon.
  for (const name of names(stages).sort((a, b) => b.length - a.length)) {
    const kind = OF_A_STAGE.find((each) => item === `${each}:${name}`);
    if (kind) return { kind, stage: name };
    if (item.startsWith(oneItem(name, "")))
      return { kind: "item", stage: name, id: item.slice(oneItem(name, "").length) };
  }
  return { kind: "custom", check: checks.find(({ id }) => item === `check:${id}`) ?? { id: item, question: item } };
}

const ITEM_OF_PROBE = { process: "not_running", host_up: "host_ready", input: "input_ready" } as const;

/** The item that a finding bears on, which a stop's checklist may not have. */
export function itemOfFinding({ probe, stage }: Finding): string | null {
  if (probe !== "artifact" && probe !== "check") return ITEM_OF_PROBE[probe];
  return stage ? doneItem(stage) : null;
}
