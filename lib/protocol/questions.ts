import type { Translator } from "@/lib/i18n/translator";
import { wordStage } from "@/lib/i18n/word-statement";
import { doubtsItem, itemKind } from "@/lib/rules/decision/checklist";
import type { CustomCheck } from "@/lib/rules/decision/types";
import type { StageItemsView } from "./items";
import type { ChecklistItemView, DecisionView } from "./periods";

/** The stage whose items in doubt this checklist item stands for. */
export function doubtsOf({ items }: DecisionView, item: string): StageItemsView | undefined {
  return items.find(({ stage, asked }) => asked > 0 && doubtsItem(stage) === item);
}

/** The checklist, with one row for each stage's items in doubt. Such a row's Yes only means that all are answered. */
export function questionsOf({ checklist, items }: DecisionView): ChecklistItemView[] {
  if (checklist.length === 0) return checklist;
  const rows = items
    .filter(({ asked }) => asked > 0)
    .map(({ stage, unanswered }): ChecklistItemView => {
      const answer = unanswered > 0 ? null : "yes";
      return { item: doubtsItem(stage), answer, given: null, voided: null, lapsesAt: null };
    });
  return checklist.toSpliced(checklist.findIndex(({ item }) => item === "not_running") + 1, 0, ...rows);
}

export interface ItemWords {
  question: string;
  /** A few words that name it in a list. */
  short: string;
  how: string | null;
  trap: string | null;
  /** What a No means, and what to do about it. */
  ifNo: string;
}

const IN_SOURCE = {
  was_due: "was_due_in_source",
  host_ready: "host_ready_in_source",
  not_running: "not_running_in_source",
} as const;
type AboutHost = keyof typeof IN_SOURCE;

/**
 * A source's job is looked into in its system, and not on a host. Where a resume keeps a part of a stage, advice to
 * remove what is there would lose that part for good.
 */
export function kindToAsk<Kind extends string>(
  { partlyKept, system }: Pick<DecisionView, "partlyKept" | "system">,
  { kind, stage }: { kind: Kind; stage?: string },
): Kind | "failed_parts" | (typeof IN_SOURCE)[AboutHost] {
  if (system && kind in IN_SOURCE) return IN_SOURCE[kind as AboutHost];
  return (kind === "saved" || kind === "sent") && partlyKept.includes(stage ?? "") ? "failed_parts" : kind;
}

export function wordItem(t: Translator, decision: DecisionView, checks: CustomCheck[], item: string): ItemWords {
  const found = itemKind(item, { stages: decision.stages, checks });
  if (found.kind === "custom") {
    const { question, howToCheck } = found.check;
    return { question, short: question, how: howToCheck ?? null, trap: null, ifNo: t("checklist.item.custom.ifNo") };
  }
  const kind = doubtsOf(decision, item)?.asked === 1 ? "item" : kindToAsk(decision, found);
  const values = { stage: wordStage(t, found.stage ?? ""), period: decision.period, system: decision.system ?? "" };
  const word = (part: keyof ItemWords): string => t(`checklist.item.${kind}.${part}`, values);
  return { question: word("question"), short: word("short"), how: word("how"), trap: word("trap"), ifNo: word("ifNo") };
}
