import { vanishedItem } from "@/lib/rules/decision/checklist";
import type { StageItemsView } from "./items";
import type { DecisionView } from "./periods";

/** How many of the known items a resume would try. Those that vanished count once a person says that they are back. */
export function countToTry({ checklist, repeatStages }: DecisionView, items: StageItemsView): number {
  const areBack = checklist.some(({ item, answer }) => item === vanishedItem(items.stage) && answer === "no");
  const listed = repeatStages.includes(items.stage) ? items.total - items.leftOut - items.vanished : items.toTry;
  return listed + (areBack ? items.vanished : 0);
}
