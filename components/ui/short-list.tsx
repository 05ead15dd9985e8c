import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { Button } from "./button";

interface Props<Item> {
  items: Item[];
  shown: number;
  className?: string;
  children: (item: Item) => ReactNode;
}

/** The first few of a list, and the rest on request. */
export function ShortList<Item>({ items, shown, className, children }: Props<Item>): ReactNode {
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
