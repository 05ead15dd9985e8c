import { countToTry } from "@/lib/protocol/count-to-try";
import type { StageItemsView } from "@/lib/protocol/items";
import type { DecisionPage, DecisionView } from "@/lib/protocol/periods";
import { extentOf } from "@/lib/protocol/resume-words";
import type { ItemAnswer } from "@/lib/rules/decision/items";
import { isBatch } from "@/lib/rules/decision/judge-items";
import { inWorkingOrder } from "@/lib/rules/decision/stage-graph";
import { isWriting } from "@/lib/rules/decision/stages";

export function batchViews({ items }: DecisionView): StageItemsView[] {
  return items.filter(isBatch);
}

/** The items that a run has reserved count as in doubt, and are then not shown so. An overdue run's are, to be answered. */
export const showsProgress = ({ state }: DecisionView): boolean => state === "running" || state === "resuming";

/** How many of the items that are asked about have each answer. */
export function tallyOfAnswers({ asked, unanswered, arrived, cannotTell }: StageItemsView): Record<ItemAnswer, number> {
  return { yes: arrived, no: asked - unanswered - arrived - cannotTell, cannot_tell: cannotTell };
}

/** Each item in doubt counts as a question of its own. */
export function answerCounts({ checklist, items }: DecisionView): { answered: number; total: number } {
  return items.reduce(
    ({ answered, total }, { asked, unanswered }) => ({ answered: answered + asked - unanswered, total: total + asked }),
    { answered: checklist.filter(({ answer }) => answer).length, total: checklist.length },
  );
}

/**
 * The number in "Continue with 188": the first thing that a resume writes is the rest of a list.
 * While no start is known yet, it is the first list that has items left.
 */
export function continuesWith({ decision, job: { stages } }: DecisionPage, run: string[]): number | null {
  // The number would hide that other branches run too.
  if (run.length > 0 && extentOf({ stages, run }).run) return null;
  const firstWrite = inWorkingOrder(stages).find((stage) => run.includes(stage.name) && isWriting(stage))?.name;
  const counts = decision.items
    .filter(({ stage, source }) => source === "list" && !decision.repeatStages.includes(stage))
    .filter(({ stage }) => run.length === 0 || stage === firstWrite)
    .map((items) => countToTry(decision, items));
  return counts.find((count) => count > 0) ?? null;
}
