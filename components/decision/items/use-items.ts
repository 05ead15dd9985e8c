import { useLocale } from "next-intl";
import { useState } from "react";
import { useDecisionPage, versionedKey } from "@/components/periods/decision-context";
import { callApi, withQuery, type ApiFailure } from "@/components/ui/call-api";
import { useApiRead } from "@/components/ui/use-api";
import type { ItemsChanged, ItemView } from "@/lib/protocol/items";
import type { Page } from "@/lib/protocol/periods";
import { wordItemCounts } from "@/lib/protocol/word-item-counts";
import type { ItemAnswer, ItemRuling, Standing } from "@/lib/rules/decision/items";
import type { ItemCounts } from "@/lib/rules/decision/judge-items";
import { showsProgress } from "./stage-items";

export interface ItemFilter {
  stage: string;
  state?: Standing | "asked";
  q?: string;
  withFinding?: boolean;
}

export interface ItemPage {
  /** Undefined until the first page is in. While another is being read, these are still the last one's. */
  items: ItemView[] | undefined;
  loading: boolean;
  failure: ApiFailure | undefined;
  /** The page's number, from 1. */
  number: number;
  previous: (() => void) | null;
  next: (() => void) | null;
}

// A run changes the page twice a second, which is too often to search a long list.
const WHILE_RUNNING_MS = 5000;

/** One page of a stage's items, read again whenever the decision is. Only responders may ask. */
export function useItemPage(filter: ItemFilter, limit: number): ItemPage {
  const { decision } = useDecisionPage();
  const { job, period, now } = decision;
  const search = JSON.stringify(filter);
  const [trail, setTrail] = useState({ search, cursors: [] as string[] });
  const cursors = trail.search === search ? trail.cursors : [];
  const path = withQuery("/items", { job, period, ...filter, cursor: cursors.at(-1), limit });
  const asOf = showsProgress(decision) ? Math.floor(Date.parse(now) / WHILE_RUNNING_MS) : now;
  const { data, earlier, failure } = useApiRead<Page<ItemView>>(path, { asOf, typed: !!filter.q });
  const nextCursor = data?.nextCursor;
  return {
    items: (data ?? earlier)?.items,
    loading: !data && !failure,
    failure,
    number: cursors.length + 1,
    previous: cursors.length > 0 ? () => setTrail({ search, cursors: cursors.slice(0, -1) }) : null,
    next: nextCursor ? () => setTrail({ search, cursors: [...cursors, nextCursor] }) : null,
  };
}

/** Items by name, or all of one kind with the number that the person saw. */
export type ItemChoice = { ids: string[] } | { group: Standing | "open"; count: number };

type Ruling = ItemChoice & { ruling: ItemRuling; note?: string; expect?: ItemAnswer | null };

export function useRule(stage: string): (ruling: Ruling) => Promise<ItemsChanged> {
  const { decision } = useDecisionPage();
  return (ruling) => callApi("POST", "/items/rulings", { ...versionedKey(decision), stage, ...ruling });
}

/** Whether a stage's items are "sent" or "done", as messages take it. */
export function useVerb(): (stage: string) => "sent" | "done" {
  const { stages } = useDecisionPage().job;
  return (stage) => (stages.some(({ name, kind }) => name === stage && kind === "external") ? "sent" : "done");
}

export function useCountWords(): (counts: ItemCounts) => string {
  const locale = useLocale();
  const { stages } = useDecisionPage().job;
  return (counts) => wordItemCounts(counts, stages.find(({ name }) => name === counts.stage)?.kind, locale);
}
