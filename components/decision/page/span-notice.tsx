import { CalendarSync, Layers } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { NewPlanLink } from "@/components/periods/plan-links";
import { withQuery } from "@/components/ui/call-api";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { MOST_STEPS } from "@/lib/rules/plans/types";

export function SpanNotice(): ReactNode {
  const t = useTranslations("outage.span");
  const { job, span, reason } = useDecisionPage().decision;
  if (!span) return null;
  const { count, from, to } = span;
  const actions = reason === "no_start" && (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 pt-1">
      {count <= MOST_STEPS && (
        <NewPlanLink request={{ job, from, to }} icon={CalendarSync}>
          {t("backfill")}
        </NewPlanLink>
      )}
      <Link href={withQuery("/", { job })} className="link underline">
        {t("skip")}
      </Link>
    </div>
  );
  return (
    <Notice icon={Layers} title={t("title", { count })}>
      <p className="font-medium">
        {t.rich("range", { from, to, name: (name) => <span className="whitespace-nowrap">{name}</span> })}
      </p>
      <p>{t("body")}</p>
      {actions}
    </Notice>
  );
}
