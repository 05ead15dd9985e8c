import { UserCheck } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ManualSteps, useHelpNeeded, type OrderHost } from "@/components/decision/resume/manual-steps";
import { EndCause } from "@/components/decision/resume/order-end";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { decisionPath } from "@/lib/protocol/links";
import type { PlanPage, PlanStop, StepView } from "@/lib/protocol/plans";
import { useBlockerWords } from "./use-blocker-words";

function OpenPeriod({ job, period }: { job: string; period: string }): ReactNode {
  const t = useTranslations("plans.steps");
  return (
    <Link href={decisionPath(job, period)} className={buttonClass()}>
      {t("openPeriod", { job, period })}
    </Link>
  );
}

/** Why a plan has stopped, and what lifts that. */
export function StopNotice({ plan, jobs, stop }: PlanPage & { stop: PlanStop }): ReactNode {
  const t = useTranslations("plans.stop");
  const blockerWords = useBlockerWords();
  const { cause, by = "", job = "", period = "", blocker } = stop;
  const step = plan.steps.find((each) => each.job === job && each.period === period);
  const stepJob = jobs.find(({ name }) => name === job);
  return (
    <Notice
      role="status"
      tone={cause === "needs_lead" || cause === "by_person" ? "tone-amber" : "tone-red"}
      title={t(`${cause}.title`, { name: by, job, period })}
      actions={step?.verdict && <OpenPeriod job={job} period={period} />}
    >
      {blocker && <p>{blockerWords(blocker, stepJob)}</p>}
      {cause === "not_started" && step?.order && stepJob && <EndCause order={step.order} job={stepJob} />}
      <p>{t(`${cause}.lift`)}</p>
    </Notice>
  );
}

/** What a person has to do before this step can start, if anything. */
export function StepCall({ step, host }: { step: StepView; host: OrderHost | undefined }): ReactNode {
  const t = useTranslations("plans.page");
  const helpNeeded = useHelpNeeded();
  const { job, period, order, waitsFor } = step;
  if (waitsFor === "approval") {
    const title = t("waitsForLead", { job, period });
    return <Notice tone="tone-amber" icon={UserCheck} title={title} actions={<OpenPeriod {...{ job, period }} />} />;
  }
  const help = order && host && helpNeeded(order, host);
  if (!help) return null;
  return (
    <Card
      title={t(help === "agent_away" ? "agentAway" : "waitsForYou", { job, period })}
      className="tone-amber border-tone/40"
    >
      <ManualSteps order={order} host={host} />
    </Card>
  );
}
