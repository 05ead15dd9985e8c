import { ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { beyondItsSystem } from "@/components/decision/beyond-its-system";
import { RefusalCause } from "@/components/decision/refusal-cause";
import { useSentence } from "@/components/decision/use-sentence";
import { AgentStatus } from "@/components/jobs/agent-status";
import { useDecisionPage } from "@/components/periods/decision-context";
import { StateBadge } from "@/components/periods/state-badge";
import { Link } from "@/components/ui/link";
import { Ago } from "@/components/ui/time";
import { jobPath } from "@/lib/protocol/links";
import { isStopped } from "@/lib/rules/decision/types";

export function DecisionHeading(): ReactNode {
  const t = useTranslations();
  const { decision, job, hasRunner } = useDecisionPage();
  const refused =
    decision.reason === "start_refused" ? decision.runs.findLast(({ status }) => status === "refused") : undefined;
  return (
    <div className="space-y-1.5">
      <nav aria-label={t("decision.breadcrumb")} className="flex flex-wrap items-center gap-x-1 text-sm text-muted">
        <Link href="/" className="py-0.5 hover:text-ink hover:underline">
          {t("common.navigation.triage")}
        </Link>
        <ChevronRight className="size-3.5" />
        <Link href={jobPath(job.name)} className="min-w-0 py-0.5 font-medium text-ink hover:underline">
          {job.name}
        </Link>
        <ChevronRight className="size-3.5" />
        <span className="min-w-0 text-ink">{decision.period}</span>
      </nav>
      <h1 aria-live="polite" className="text-xl/7 font-semibold tracking-tight text-pretty sm:text-2xl/8">
        {useSentence()}
      </h1>
      {refused && (
        <p data-testid="refusal">
          <RefusalCause run={refused} />
        </p>
      )}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1.5 text-sm text-muted">
        <span data-testid="verdict" className="flex items-center gap-2">
          <StateBadge verdict={decision} jobConfirmed={job.confirmed} />
          <Ago at={decision.since} />
        </span>
        {(isStopped(decision.state) || decision.state === "resuming") && !beyondItsSystem(decision.gate) && (
          <AgentStatus job={job} hasRunner={hasRunner} />
        )}
      </div>
    </div>
  );
}
