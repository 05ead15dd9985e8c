import { states as en } from "@/lib/i18n/en/states";
import { states as ja } from "@/lib/i18n/ja/states";
import type { Locale } from "@/lib/i18n/locales";
import type { ItemSource } from "@/lib/rules/decision/items";
import { countsOf, isBatch, openItems, type ItemCounts } from "@/lib/rules/decision/judge-items";
import type { Stage } from "@/lib/rules/decision/stages";
import type { PeriodFacts, Verdict } from "@/lib/rules/decision/types";
import { wordItemCounts } from "./word-item-counts";

export interface SourcedCounts extends ItemCounts {
  source: ItemSource;
}

/** One stage's items as lists, alerts and the wall show them. It holds no ID. */
export interface Batch extends SourcedCounts {
  /** Absent where the job no longer has the stage. */
  kind?: Stage["kind"];
}

export function batchesOf({ items = [], stages }: { items?: SourcedCounts[]; stages: Stage[] }): Batch[] {
  return items.filter(isBatch).map((each) => ({
    ...countsOf(each),
    source: each.source,
    kind: stages.find(({ name }) => name === each.stage)?.kind,
  }));
}

/** Where there is room for one only: the stage at which the work stands. */
export function mainBatch(batches: Batch[]): Batch | undefined {
  return batches.find((batch) => openItems(batch) > 0) ?? batches.at(-1);
}

/** Whether a run is at work, so that the items which it has reserved are no doubt. An overdue run is still heard from. */
export function isUnderWay({ state, reason }: Verdict): boolean {
  return state === "running" || state === "resuming" || reason === "overdue";
}

/** Whether the counts are only the last that was heard of a run, whose host may have more to tell. */
export function countsMayChange({ items = [] }: Pick<PeriodFacts, "items">, { reason }: Verdict): boolean {
  const hasNoEnd = reason === "silent" || reason === "source_silent" || reason === "overdue";
  return hasNoEnd && items.some(({ runs }) => runs.some(({ open }) => open));
}

/** Only a list is known whole before it is worked on. */
export const hasKnownTotal = ({ source }: Pick<Batch, "source">): boolean => source === "list";

/** "311 of 500" while a run is at work, and otherwise "311 sent, 1 in doubt, 188 not tried". */
export function batchWords(batch: Batch, locale: Locale, underWay = false): string {
  if (!underWay) return wordItemCounts(batch, batch.kind, locale);
  const { progress, soFar } = { en, ja }[locale].batch;
  return (hasKnownTotal(batch) ? progress : soFar)
    .replace("{done}", batch.done.toLocaleString(locale))
    .replace("{total}", batch.total.toLocaleString(locale));
}
