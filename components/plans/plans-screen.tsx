"use client";

import { ListOrdered } from "lucide-react";
import { useTranslations } from "next-intl";
import { useQueryState } from "nuqs";
import { useTransition, type ReactNode } from "react";
import { PlanLines } from "@/components/periods/plan-line";
import { LiveRefresh } from "@/components/shell/live";
import { buttonClass } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link, LoadingBar } from "@/components/ui/link";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { CursorPager } from "@/components/ui/pagers";
import type { Page } from "@/lib/protocol/periods";
import type { PlanSummary } from "@/lib/protocol/plans";

export function PlansScreen({ page: { items, nextCursor } }: { page: Page<PlanSummary> }): ReactNode {
  const t = useTranslations("plans.list");
  const [loading, startTransition] = useTransition();
  const [cursor, setCursor] = useQueryState("cursor", { shallow: false, history: "push", startTransition });
  return (
    <>
      <PageTitle>{t("title")}</PageTitle>
      <LiveRefresh />
      {loading && <LoadingBar />}
      <PageHeading title={t("title")} lead={t("lead")} />
      <div aria-busy={loading} className={PANEL}>
        {items.length > 0 ? (
          <PlanLines plans={items} />
        ) : (
          <EmptyState icon={ListOrdered} title={t("none")}>
            {t("noneBody")}
            <Link href="/jobs" className={buttonClass()}>
              {t("toJobs")}
            </Link>
          </EmptyState>
        )}
      </div>
      <CursorPager {...{ cursor, nextCursor }} onCursor={setCursor} />
    </>
  );
}
