import { clsx } from "clsx";
import type { ReactNode } from "react";
import { ItemsBar } from "@/components/periods/items-bar";
import { useTranslator } from "@/components/ui/preferences-context";
import { batchWords, hasKnownTotal } from "@/lib/protocol/batches";
import type { WallItems } from "@/lib/protocol/wall";

/** A period's counts and their bar, sized by the text around them. */
export function WallItemCounts({ items, className }: { items: WallItems; className?: string }): ReactNode {
  const t = useTranslator();
  const batch = { ...items, stage: "" };
  return (
    <p data-items className={clsx("flex min-w-0 items-center gap-[0.6em] tabular-nums", className)}>
      {/* Never cut short, because half a number would be read as another. */}
      <span className={clsx(items.underWay && "whitespace-nowrap")}>{batchWords(batch, t.locale, items.underWay)}</span>
      {(!items.underWay || hasKnownTotal(items)) && (
        <ItemsBar
          counts={batch}
          running={items.underWay}
          label={t("wall.items")}
          className={clsx("h-[0.55em] flex-1", items.underWay ? "min-w-0" : "min-w-[3em] portrait:hidden")}
        />
      )}
    </p>
  );
}
