import type { ItemAdvice } from "@/lib/rules/decision/item-changes";
import type { ItemAnswer, ItemFinding, Standing } from "@/lib/rules/decision/items";
import type { ItemCounts, StageItems } from "@/lib/rules/decision/judge-items";
import type { LeaseLoss } from "@/lib/rules/decision/lease";
import type { Author } from "@/lib/rules/decision/types";

// No schema library here: `resumegate each` and the clients read these limits at their start.

export const MOST_ITEMS = 1_000_000;
export const LONGEST_ITEM_ID = 200;
/** In one request, of a run or of a person. */
export const MOST_IDS_AT_ONCE = 2000;
/** By an agent, for one look at a stop. */
export const MOST_ITEMS_LOOKED_UP = 500;

/** Why this cannot be an item's ID; null if it can. */
export function itemIdFault(id: string): "idEmpty" | "idTooLong" | "idHasControl" | null {
  if (!id.trim()) return "idEmpty";
  if (id.length > LONGEST_ITEM_ID) return "idTooLong";
  return /[\p{Cc}\p{Surrogate}]/u.test(id) ? "idHasControl" : null;
}

/** The answer to a run's changes. */
export interface ItemReceipt extends ItemAdvice {
  /** How many of the run's changes the server has. The run goes on from there. */
  through: number;
  /** Why the run may begin no further item; null while it holds its period. */
  lost: LeaseLoss | null;
  items: ItemCounts[];
}

/** A stage's items on the decision page. It holds no ID, so viewers get it too. */
export interface StageItemsView
  extends
    ItemCounts,
    Pick<StageItems, "source" | "isRepeatSafe" | "asked" | "unanswered" | "arrived" | "cannotTell" | "contradicted"> {
  /** How many a resume would try. */
  toTry: number;
  /** A run may have worked beyond what it had reserved, so the items that were not tried are in doubt too. */
  restInDoubt: boolean;
}

export interface ItemView {
  stage: string;
  id: string;
  state: Standing;
  /** It can be answered now. */
  asked: boolean;
  /** The answer that stands. */
  answer: ItemAnswer | null;
  /** The last answer, also where it no longer stands. */
  given: { answer: ItemAnswer; by: Author; at: string } | null;
  /** It was reserved, and its run never said whether it began it. */
  onlyReserved: boolean;
  /** No run is known to have tried it. It may be an earlier ID in another spelling, or one that a lost run had. */
  isDoubtedAsNew: boolean;
  finding: { result: ItemFinding; detail: string | null; contradicts: boolean } | null;
  /** The destination's ID or link. */
  ref: string | null;
  runId: string | null;
}

/** What came of a person's word on some items. */
export interface ItemsChanged {
  changed: number;
  /** Of the IDs that were given: those that the stage does not have, and those whose state does not allow it. */
  unknown: string[];
  unchanged: string[];
}
