"use client";

import { BookOpen, ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { OtherWays } from "@/components/decision/actions/other-ways";
import { Outcome } from "@/components/decision/actions/outcome";
import { Breaches, RangeReview } from "@/components/decision/actions/range-review";
import { Checklist, questionsShown } from "@/components/decision/checklist/checklist";
import { OtherFindings } from "@/components/decision/findings/assistant-findings";
import { HostCard } from "@/components/decision/findings/finding-list";
import { History, Notes } from "@/components/decision/history/history";
import { Records } from "@/components/decision/history/records";
import { RefusedStarts, Runs } from "@/components/decision/history/runs";
import { ItemList } from "@/components/decision/items/item-list";
import { ItemsSummary } from "@/components/decision/items/items-summary";
import { PeriodDialogHost } from "@/components/decision/period-changes";
import { AlsoStopped, RefusalCause, useWhatHappened } from "@/components/decision/period-words";
import { mustFinishByHand } from "@/components/decision/resume-ways";
import { OrderProgress } from "@/components/decision/resume/order-progress";
import { ResumeDialog } from "@/components/decision/resume/resume-dialog";
import { RunRecord } from "@/components/decision/run-record";
import { AgentStatus } from "@/components/jobs/agent-status";
import { SafeSwitch } from "@/components/jobs/safe-switch";
import { StateBadge } from "@/components/periods/badges";
import { ChainCard } from "@/components/periods/chain/chain-card";
import { useDecisionPage, DecisionContext, type HostFacts } from "@/components/periods/decision-context";
import { lookOf } from "@/components/periods/state-look";
import { LiveRefresh } from "@/components/shell/live";
import { SourceEvidence } from "@/components/sources/source-parts";
import { SourceNotice } from "@/components/sources/source-state";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { LinkedText } from "@/components/ui/linked-text";
import { PageTitle } from "@/components/ui/page-heading";
import { Ago, JobZone } from "@/components/ui/time";
import type { Attention } from "@/lib/protocol/alerts";
import { jobPath } from "@/lib/protocol/links";
import { mainRun, type DecisionPage } from "@/lib/protocol/periods";
import { awaitsReview, isStopped, isLive } from "@/lib/rules/decision/types";
import { isCron } from "@/lib/rules/schedule/types";
import { AttentionPanel } from "./attention-panel";
import { ChainNotices } from "./chain-notices";
import { DecisionHints } from "./decision-hints";
import { HandoffNotice } from "./handoff-notice";
import { PeriodStages } from "./period-stages";
import { RunOutput } from "./run-output";
import { StopTable } from "./stop-table";

function DecisionHeading(): ReactNode {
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
        {useWhatHappened()}
      </h1>
      <AlsoStopped />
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
        {(isStopped(decision.state) || decision.state === "resuming") && !mustFinishByHand(decision.gate) && (
          <AgentStatus job={job} hasRunner={hasRunner} />
        )}
        {job.owner && <span className="min-w-0 wrap-anywhere">{t("ownership.owner", { owner: job.owner })}</span>}
        {job.runbook && (
          <a href={job.runbook} target="_blank" rel="noreferrer" className="link flex items-center gap-1.5 py-0.5">
            <BookOpen className="size-4" />
            {t("ownership.runbook")}
          </a>
        )}
      </div>
      <p className="text-xs text-muted">
        {isStopped(decision.state) && `${t("states.explain.stop")} `}
        {t("states.explain.period")}
      </p>
    </div>
  );
}

// On a phone the two columns dissolve: who has the stop moves up, and the past moves below the facts.
const COLUMN = "flex min-w-0 flex-col gap-4 max-lg:contents";

export function DecisionScreen({
  page,
  attention,
}: {
  page: DecisionPage & HostFacts;
  attention: Attention;
}): ReactNode {
  const t = useTranslations("decision");
  const [resuming, setResuming] = useState(false);
  const { decision, job } = page;
  const stopped = isStopped(decision.state);
  const liveOrder = decision.state === "resuming" ? decision.orders.findLast(isLive) : undefined;
  const run = mainRun(decision);
  // A stop that has a look of its own is none of the table's four kinds.
  const inStopTable = [decision.state, "failed_may_have_written"].includes(lookOf(decision, job.confirmed).word);
  const inReview = awaitsReview(decision);
  return (
    <DecisionContext value={page}>
      <JobZone value={isCron(job.schedule) ? job.schedule.timeZone : null}>
        <PeriodDialogHost>
          <PageTitle>{`${job.name} ${decision.period}`}</PageTitle>
          <LiveRefresh job={job.name} chain={page.chain} />
          <DecisionHeading />
          <div className="grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)] lg:items-start">
            <div className={COLUMN}>
              <div className="flex min-w-0 flex-col gap-4 empty:hidden max-lg:-order-2">
                <ChainNotices />
                <ItemsSummary />
                {inReview ? <RangeReview /> : stopped && <Breaches />}
                {stopped && <RunOutput />}
              </div>
              {page.source && <SourceNotice source={page.source} />}
              <DecisionHints />
              <HandoffNotice />
              {page.source && <SourceEvidence source={page.source} />}
              {!inReview && <Checklist onResume={() => setResuming(true)} />}
              {stopped && <OtherWays />}
              {liveOrder && (
                <Card title={t("resumeUnderWay")}>
                  <OrderProgress order={liveOrder} />
                </Card>
              )}
              {!stopped && !liveOrder && <Outcome />}
              <OtherFindings asked={questionsShown(decision)?.map(({ item }) => item) ?? []} />
              <div className="flex min-w-0 flex-col gap-4 max-lg:order-last">
                <ItemList />
                <Notes />
                <Runs />
                <RefusedStarts />
                <Records />
                <History />
              </div>
            </div>
            <div className={COLUMN}>
              <AttentionPanel attention={attention} />
              {page.chain && <ChainCard chain={page.chain} />}
              <Card title={t("stages")}>
                <PeriodStages />
                {job.description && (
                  <p className="mt-3 border-t border-line pt-3 text-sm text-muted">
                    <LinkedText text={job.description} />
                  </p>
                )}
              </Card>
              {stopped && !inReview && <SafeSwitch job={job.name} on={page.safeToRunAgain} />}
              {stopped && inStopTable && <StopTable />}
              {stopped && !inReview && !decision.reason.startsWith("upstream_") && <HostCard />}
              <Card title={t("record")}>
                {run ? <RunRecord run={run} /> : <p className="text-sm text-muted">{t("noRecord")}</p>}
              </Card>
              {!stopped && <StopTable />}
            </div>
          </div>
          <ResumeDialog open={resuming} onOpenChange={setResuming} />
        </PeriodDialogHost>
      </JobZone>
    </DecisionContext>
  );
}
