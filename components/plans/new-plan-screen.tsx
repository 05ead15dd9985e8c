"use client";

import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useState, useTransition, type ReactNode } from "react";
import { planKind } from "@/components/periods/plan-line";
import { LiveRefresh } from "@/components/shell/live";
import { Button } from "@/components/ui/button";
import { LoadingBar } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import type { FieldError } from "@/lib/base/errors";
import { newPlanPath } from "@/lib/protocol/links";
import type { PlanPreview, PlanRequest } from "@/lib/protocol/plans";
import { ConfirmCard } from "./confirm-card";
import { PlanTrail } from "./plan-trail";
import { PreviewColumns, type StepJob } from "./preview-columns";
import { RangeForm } from "./range-form";
import { RedoNotices } from "./redo-notices";

export interface NewPlanPage {
  request: PlanRequest;
  preview: PlanPreview | null;
  /** Without a preview: why there is none. */
  refusals: FieldError[];
  jobs: StepJob[];
  /** The job's latest periods, newest first. */
  periods: string[];
  /** The job's latest period, if it is done and this plan is for that or for an extra run after it. */
  alreadyDone: string | null;
}

export function NewPlanScreen({ request, preview, refusals, jobs, periods, alreadyDone }: NewPlanPage): ReactNode {
  const t = useTranslations("plans");
  const router = useRouter();
  const [loading, startLoading] = useTransition();
  const address = newPlanPath(request);
  // A draft lasts until the address changes, so a live update leaves it alone.
  const [edit, setEdit] = useState<{ address: string; draft: PlanRequest } | null>(null);
  if (edit && edit.address !== address) setEdit(null);
  const draft = edit?.draft ?? request;
  const edited = newPlanPath(draft) !== address;

  function apply(wanted: PlanRequest): void {
    const from = wanted.from.trim() || request.from;
    const whole = { ...wanted, from, to: wanted.to.trim() || from };
    setEdit({ address, draft: whole });
    startLoading(() => router.replace(newPlanPath(whole), { scroll: false }));
  }

  const { job, from } = request;
  const own = preview?.steps.find((step) => step.job === job);
  // A new period has nothing to recover, even with the jobs that come after it.
  const kind = planKind({ ...request, downstream: request.downstream && own?.why !== "new" });
  const title = t(`heading.${kind}`, { job });
  const top = (
    <>
      <RangeForm
        {...{ draft, periods, edited, refusals }}
        hasDownstream={!preview || preview.downstreamJobs.length > 0}
        onEdit={(next) => setEdit({ address, draft: next })}
        onApply={apply}
      />
      {alreadyDone && (
        <Notice
          title={t("range.alreadyDone", { period: alreadyDone })}
          actions={
            <Button onClick={() => apply({ ...request, from: alreadyDone, to: alreadyDone, redo: true })}>
              {t("range.redoIt", { period: alreadyDone })}
            </Button>
          }
        >
          {t("range.redoInstead")}
        </Notice>
      )}
      {preview && <RedoNotices preview={preview} onInclude={() => apply({ ...request, downstream: true })} />}
    </>
  );
  return (
    <>
      <PageTitle>{title}</PageTitle>
      <LiveRefresh job={jobs.length > 1 ? undefined : job} />
      {loading && <LoadingBar />}
      <PlanTrail job={job} />
      <PageHeading title={title} lead={t(`lead.${kind}`, { period: from })} />
      <PreviewColumns {...{ preview, jobs, top }}>
        <ConfirmCard {...{ preview, edited }} usualReason={kind === "redo" ? "" : t(`usualReason.${kind}`, { job })} />
      </PreviewColumns>
    </>
  );
}
