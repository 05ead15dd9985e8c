import { ChevronRight, ChevronsLeft } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "./button";

interface Props {
  cursor: string | null;
  nextCursor: string | null;
  onCursor: (cursor: string | null) => void;
}

/** For a list whose length is not known. */
export function CursorPager({ cursor, nextCursor, onCursor }: Props): ReactNode {
  const t = useTranslations("common.pager");
  if (!cursor && !nextCursor) return null;
  return (
    <div className="mt-3 flex justify-end gap-2">
      <Button size="small" disabled={!cursor} onClick={() => onCursor(null)}>
        <ChevronsLeft />
        {t("first")}
      </Button>
      <Button size="small" disabled={!nextCursor} onClick={() => onCursor(nextCursor)}>
        {t("next")}
        <ChevronRight />
      </Button>
    </div>
  );
}
