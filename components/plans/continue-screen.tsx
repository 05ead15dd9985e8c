"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { usePlanWords } from "@/components/periods/plan-line";
import { LiveRefresh } from "@/components/shell/live";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { planPath } from "@/lib/protocol/links";
import type { PlanPreview, PlanView } from "@/lib/protocol/plans";
import { ConfirmCard } from "./confirm-card";
import { PlanFacts } from "./plan-facts";
import { PlanTrail } from "./plan-trail";
import { PreviewColumns, type StepJob } from "./preview-columns";
import { RedoNotices } from "./redo-notices";

interface Props {
  plan: PlanView;
  /** Null where the plan is not stopped, as when someone else has just continued it. */
  preview: PlanPreview | null;
  jobs: StepJob[];
}

export function ContinueScreen({ plan, preview, jobs }: Props): ReactNode {
  const t = useTranslations();
  const title = t("plans.confirm.continueTitle", { plan: usePlanWords()(plan).title });
  const isAsked = plan.stop?.cause === "needs_lead";
  const top = (
    <>
      {!preview && <Notice role="status">{t("plans.page.notStopped")}</Notice>}
      <PlanFacts plan={plan} />
      {preview && isAsked && <RedoNotices preview={preview} />}
    </>
  );
  return (
    <>
      <PageTitle>{title}</PageTitle>
      <LiveRefresh job={jobs.length > 1 ? undefined : plan.job} />
      <PlanTrail job={plan.job} />
      <PageHeading
        title={title}
        lead={isAsked ? t("plans.lead.allow", { name: plan.by.name }) : t("plans.lead.continue")}
      >
        <Link href={planPath(plan.id)} className={buttonClass()}>
          {t("chains.action.openPlan")}
        </Link>
      </PageHeading>
      <PreviewColumns {...{ preview, jobs, top }}>
        <ConfirmCard preview={preview} continues={plan} />
      </PreviewColumns>
    </>
  );
}
