import { ChevronLeft, ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "./button";

interface Props {
  page: number;
  pageSize: number;
  total: number;
  onPage: (page: number) => void;
}

export function Pager({ page, pageSize, total, onPage }: Props): ReactNode {
  const t = useTranslations("common.pager");
  const pages = Math.max(1, Math.ceil(total / pageSize));
  if (pages === 1 && page === 1) return null;
  return (
    <nav aria-label={t("label")} className="flex items-center justify-end gap-2 text-sm text-muted">
      <span className="mr-1 tabular-nums">{t("position", { page, pages })}</span>
      <Button disabled={page <= 1} onClick={() => onPage(Math.min(page - 1, pages))}>
        <ChevronLeft />
        {t("previous")}
      </Button>
      <Button disabled={page >= pages} onClick={() => onPage(page + 1)}>
        {t("next")}
        <ChevronRight />
      </Button>
    </nav>
  );
}
