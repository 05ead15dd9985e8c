import type { Translator } from "@/lib/i18n/translator";
import { ITEM_ANSWERS, STANDINGS, type ItemAnswer, type Standing } from "@/lib/rules/decision/items";
import type { AuditEntryView } from "./audit";

/** What a person said of some items. It holds no ID, so viewers may read it. */
export interface CountedRuling {
  count: number;
  /** Null where the items were named one by one. */
  group: Standing | "open" | null;
  /** Null where they were left out or put back. */
  answer: ItemAnswer | null;
}

/** Null for an audit entry about anything else. */
export function countedRuling({ ruling, count, group }: AuditEntryView["detail"]): CountedRuling | null {
  if (typeof ruling !== "string" || typeof count !== "number") return null;
  return {
    count,
    group: ([...STANDINGS, "open"] as const).find((name) => name === group) ?? null,
    answer: ITEM_ANSWERS.find((name) => name === ruling) ?? null,
  };
}

const MOST_NAMED = 3;

/** "12 items in doubt → No", or with their IDs, "5 items (a, b, c and 2 more) → Yes". */
export function rulingWords(t: Translator, { count, group, answer }: CountedRuling, ids: string[] = []): string {
  const counted = t("history.items.counted", { count, group: group ?? "named" });
  const named = ids.slice(0, MOST_NAMED);
  const which =
    named.length > 0
      ? t("history.items.named", { counted, ids: named.join(t("common.listSeparator")), more: count - named.length })
      : counted;
  return answer ? `${which} → ${t(`checklist.answer.${answer}`)}` : which;
}
