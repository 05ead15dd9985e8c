"use client";

import { Ban, Pause, Play } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { OrderHost } from "@/components/decision/resume/manual-steps";
import { PlanStatusBadge, progressOf, usePlanWords } from "@/components/periods/plan-line";
import { useHasRole } from "@/components/shell/current-user";
import { LiveRefresh } from "@/components/shell/live";
import { Button, buttonClass } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextArea } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { Link } from "@/components/ui/link";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { keyText } from "@/lib/base/collections";
import { planPath } from "@/lib/protocol/links";
import type { PlanPage, PlanView } from "@/lib/protocol/plans";
import { StepCall, StopNotice } from "./plan-attention";
import { PlanFacts } from "./plan-facts";
import { PlanSteps } from "./plan-steps";
import { PlanTrail } from "./plan-trail";

function HaltDialog({ plan, how }: { plan: PlanView; how: "stop" | "cancel" }): ReactNode {
  const t = useTranslations("plans.page");
  return (
    <FormDialog
      trigger={<Button icon={how === "stop" ? Pause : Ban}>{t(`${how}.open`)}</Button>}
      title={t(`${how}.title`)}
      description={t(`${how}.body`)}
      danger={how === "cancel"}
      onSubmit={({ reason }) => callApi("POST", `${planPath(plan.id)}/${how}`, { reason })}
    >
      <TextArea label={t("optionalReason")} name="reason" rows={2} />
    </FormDialog>
  );
}

function Progress({ plan }: { plan: PlanView }): ReactNode {
  const t = useTranslations("chains.plan");
  const { done, total } = progressOf(plan);
  return (
    <div aria-live="polite" data-testid="progress" className="flex flex-wrap items-center gap-x-3 gap-y-1.5 text-sm">
      <PlanStatusBadge plan={plan} />
      <span className="text-ink tabular-nums">{t("progress", { done, total })}</span>
      <span aria-hidden className="tone-blue h-1.5 w-40 overflow-hidden rounded-full bg-line max-sm:w-full">
        <span className="block h-full bg-tone" style={{ width: `${total > 0 ? (100 * done) / total : 0}%` }} />
      </span>
    </div>
  );
}

/** `hosts` are those of the steps that are running. */
export function PlanScreen({ page, hosts }: { page: PlanPage; hosts: OrderHost[] }): ReactNode {
  const t = useTranslations("plans.page");
  const { plan, jobs } = page;
  const { title } = usePlanWords()(plan);
  const canAct = useHasRole("responder");
  const { status, stop, steps } = plan;
  const calls = status === "running" ? steps.filter((step) => step.status === "running" || step.waitsFor) : [];
  return (
    <>
      <PageTitle>{title}</PageTitle>
      <LiveRefresh job={jobs.length > 1 ? undefined : plan.job} />
      <PlanTrail job={plan.job} />
      <PageHeading title={title} lead={<Progress plan={plan} />}>
        {status === "stopped" && (
          <Link href={`${planPath(plan.id)}/continue`} className={buttonClass({ variant: "primary" })}>
            <Play />
            {t("review")}
          </Link>
        )}
        {canAct && status === "running" && <HaltDialog plan={plan} how="stop" />}
        {canAct && (status === "running" || status === "stopped") && <HaltDialog plan={plan} how="cancel" />}
      </PageHeading>
      {status === "stopped" && stop && <StopNotice {...page} stop={stop} />}
      <div className="grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)] lg:items-start">
        <div className="flex min-w-0 flex-col gap-4">
          {calls.map((step) => (
            <StepCall key={keyText(step)} step={step} host={hosts.find(({ job }) => job.name === step.job)} />
          ))}
          <PlanSteps {...page} />
        </div>
        <PlanFacts plan={plan} />
      </div>
    </>
  );
}
