import { ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Button } from "./button";

export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  return (
    <details className="min-w-0 [&[open]>summary>svg]:rotate-90">
      <summary className="flex min-h-8 list-none items-center gap-1.5 rounded text-sm [&::-webkit-details-marker]:hidden">
        <ChevronRight className="size-3.5 text-muted" />
        <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5 gap-y-0.5 py-1">{summary}</span>
      </summary>
      <div className="space-y-3 pt-1 pb-2 sm:pl-5">{children}</div>
    </details>
  );
}

interface ShortListProps<Item> {
  items: Item[];
  shown: number;
  className?: string;
  children: (item: Item) => ReactNode;
}

/** The first few of a list, and the rest on request. */
export function ShortList<Item>({ items, shown, className, children }: ShortListProps<Item>): ReactNode {
  const t = useTranslations("common");
  const [whole, setWhole] = useState(false);
  return (
    <>
      <ul className={className}>{(whole ? items : items.slice(0, shown)).map(children)}</ul>
      {items.length > shown && (
        <Button
          variant="quiet"
          size="small"
          className="mt-1.5 -ml-2"
          aria-expanded={whole}
          onClick={() => setWhole(!whole)}
        >
          {whole ? t("showFewer") : t("showAll", { count: items.length })}
        </Button>
      )}
    </>
  );
}
