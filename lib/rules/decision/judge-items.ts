import {
  isAnswered,
  isAsked,
  standingOf,
  type ItemContext,
  type ItemSource,
  type ItemTally,
  type Standing,
} from "./items";
import { isAfterRestore } from "./judge-runs";
import { freshAnswers } from "./freshness";
import { stageIndex } from "./stages";
import type { JudgedRun, PeriodFacts } from "./types";

export interface ItemCounts {
  stage: string;
  /** The sum of `done`, `inDoubt`, `refused`, `notTried` and `leftOut`. */
  total: number;
  done: number;
  inDoubt: number;
  refused: number;
  notTried: number;
  leftOut: number;
  /** Those of `notTried` that the latest list no longer had. */
  vanished: number;
}

export interface StageItems extends ItemCounts {
  source: ItemSource;
  /** The stage is safe to repeat, so an item in doubt is tried again without a question. */
  isRepeatSafe: boolean;
  context: ItemContext;
  /** Of the items that are asked about: how many there are, and how many have no answer, Yes, Can't tell, or one that the host contradicts. */
  asked: number;
  unanswered: number;
  arrived: number;
  cannotTell: number;
  contradicted: number;
  /** When the first No lapses. */
  lapsesAt: number | null;
}

/** Neither done nor left out. */
export const openItems = ({ inDoubt, refused, notTried }: ItemCounts): number => inDoubt + refused + notTried;

/** Whether running the stage again skips the items that are done. */
export const skipsDone = ({ source }: Pick<StageItems, "source">): boolean => source !== "effects";

/** A single keyed effect is no batch. It is only its stage over again, and needs no question of its own. */
export const isBatch = (items: Pick<StageItems, "source" | "total">): boolean => skipsDone(items) || items.total > 1;

/** How many a resume would try, if its list were the latest. */
export function itemsToTry(items: StageItems): number {
  return items.notTried - items.vanished + items.refused + (items.isRepeatSafe && !items.asked ? items.inDoubt : 0);
}

export function countsOf({
  stage,
  total,
  done,
  inDoubt,
  refused,
  notTried,
  leftOut,
  vanished,
}: ItemCounts): ItemCounts {
  return { stage, total, done, inDoubt, refused, notTried, leftOut, vanished };
}

/** Whether some run may have worked on items that the server takes for untried. */
function isRestInDoubt(facts: PeriodFacts, runs: JudgedRun[], { stage, source, runs: parts }: ItemTally): boolean {
  if (source !== "list") return false;
  const live = runs.filter(({ verdict }) => verdict.state === "running");
  if (live.length === 0 && isAfterRestore(facts)) return true;

  const wentOnAlone = parts.some(({ runId, open, edge, wasSilent }) => {
    const run = runs.find((each) => each.runId === runId);
    if (run?.replaced || run?.verdict.state === "running") return false;
    if (!open) return !!wasSilent;
    // A runner sends its items before its end, so some of them have been lost.
    if (run?.status === "succeeded" || run?.status === "failed") return true;
    // A resume begins no item before its first reservation is on record.
    return edge ? edge.some(([, mayBeDone]) => mayBeDone) : !run?.orderId;
  });
  const toldNothing = runs.some((run) => {
    if (run.replaced || live.includes(run) || parts.some(({ runId }) => runId === run.runId)) return false;
    if (!run.orderId) return run.mayHaveWritten.includes(stage) && !run.borrowed.includes(stage);
    return run.finished.includes(stage) && !run.reused.includes(stage);
  });
  return wentOnAlone || toldNothing;
}

export function itemContext(facts: PeriodFacts, now: number): ItemContext {
  const resumedAt = facts.orders.filter(({ runId }) => runId !== null).map(({ version }) => version);
  return { version: facts.version, fresh: freshAnswers(facts.job, now), resumedAt, restInDoubt: false };
}

/** Each stage's items as they stand now, in the order of the stages. */
export function judgeItems(facts: PeriodFacts, runs: JudgedRun[], now: number): StageItems[] {
  const { items = [], job } = facts;
  if (items.length === 0) return [];
  const judged = items.map((tally): StageItems => {
    const context = { ...itemContext(facts, now), restInDoubt: isRestInDoubt(facts, runs, tally) };
    const stage = job.stages[stageIndex(job.stages, tally.stage)];
    const sum = (groups: ItemTally["groups"]): number => groups.reduce((all, { count }) => all + count, 0);
    const standing = (wanted: Standing): number =>
      sum(tally.groups.filter((group) => standingOf(group, context) === wanted));
    const total = sum(tally.groups);
    const doubts = tally.groups.filter((group) => isAsked(group, context));
    // Trying again settles no item that has gone from the list.
    const triesAgain = stage?.repeatSafe && !doubts.some(({ vanished }) => vanished);
    const asked = triesAgain || !isBatch({ source: tally.source, total }) ? [] : doubts;
    const answered = asked.filter((group) => isAnswered(group, context));
    const lapses = answered.flatMap(({ answeredAt }) => answeredAt ?? []);
    return {
      stage: stage?.name ?? tally.stage,
      source: tally.source,
      total,
      done: standing("done"),
      inDoubt: standing("in_doubt"),
      refused: standing("refused"),
      notTried: standing("not_tried") + standing("vanished"),
      leftOut: standing("left_out"),
      vanished: standing("vanished"),
      isRepeatSafe: !!stage?.repeatSafe,
      context,
      asked: sum(asked),
      unanswered: sum(asked) - sum(answered),
      arrived: sum(answered.filter(({ answer }) => answer === "yes")),
      cannotTell: sum(answered.filter(({ answer }) => answer === "cannot_tell")),
      contradicted: sum(answered.filter(({ contradicted }) => contradicted)),
      lapsesAt: lapses.length > 0 ? Math.min(...lapses) + job.answerTtlSeconds * 1000 : null,
    };
  });
  return judged
    .filter(({ total }) => total > 0)
    .sort((a, b) => stageIndex(job.stages, a.stage) - stageIndex(job.stages, b.stage));
}

/** Whether a stage that is not safe to repeat has items that were, or may have been, done. */
export function hasWrittenItems(items: StageItems[]): boolean {
  return items.some((each) => skipsDone(each) && !each.isRepeatSafe && each.done + each.inDoubt + each.leftOut > 0);
}
