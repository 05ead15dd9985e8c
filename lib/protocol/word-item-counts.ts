import { items as en } from "@/lib/i18n/en/items";
import { items as ja } from "@/lib/i18n/ja/items";
import type { Locale } from "@/lib/i18n/locales";
import type { ItemCounts } from "@/lib/rules/decision/judge-items";
import type { Stage } from "@/lib/rules/decision/stages";

const WORDS = { en, ja };
/** They add up to the total. */
export const ITEM_PARTS = ["done", "inDoubt", "refused", "notTried", "leftOut"] as const;

/** "311 sent, 1 in doubt, 188 not tried". Only an external stage sends; the items of any other are "done". */
export function wordItemCounts(counts: ItemCounts, kind: Stage["kind"] | undefined, locale: Locale): string {
  const { count, separator } = WORDS[locale];
  return ITEM_PARTS.filter((part) => counts[part] > 0)
    .map((part) => {
      const message = count[part === "done" && kind === "external" ? "sent" : part];
      return message.replace("{count}", counts[part].toLocaleString(locale));
    })
    .join(separator);
}
