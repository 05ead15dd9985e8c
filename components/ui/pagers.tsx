import { ChevronLeft, ChevronRight, ChevronsLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { useTranslator } from "./preferences-context";

interface PagerProps {
  page: number;
  pageSize: number;
  total: number;
  onPage: (page: number) => void;
}

export function Pager({ page, pageSize, total, onPage }: PagerProps): ReactNode {
  const t = useTranslator();
  const pages = Math.max(1, Math.ceil(total / pageSize));
  if (pages === 1 && page === 1) return null;
  return (
    <nav aria-label={t("common.pager.label")} className="flex items-center justify-end gap-2 text-sm text-muted">
      <span className="mr-1 tabular-nums">{t("common.pager.position", { page, pages })}</span>
      <Button disabled={page <= 1} onClick={() => onPage(Math.min(page - 1, pages))}>
        <ChevronLeft />
        {t("common.pager.previous")}
      </Button>
      <Button disabled={page >= pages} onClick={() => onPage(page + 1)}>
        {t("common.pager.next")}
        <ChevronRight />
      </Button>
    </nav>
  );
}

interface CursorPagerProps {
  cursor: string | null;
  nextCursor: string | null;
  onCursor: (cursor: string | null) => void;
}

/** For a list whose length is not known. */
export function CursorPager({ cursor, nextCursor, onCursor }: CursorPagerProps): ReactNode {
  const t = useTranslator();
  if (!cursor && !nextCursor) return null;
  return (
    <div className="mt-3 flex justify-end gap-2">
      <Button icon={ChevronsLeft} size="small" disabled={!cursor} onClick={() => onCursor(null)}>
        {t("common.pager.first")}
      </Button>
      <Button size="small" disabled={!nextCursor} onClick={() => onCursor(nextCursor)}>
        {t("common.pager.next")}
        <ChevronRight />
      </Button>
    </div>
  );
}
