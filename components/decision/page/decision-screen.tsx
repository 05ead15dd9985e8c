"use client";

import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { OtherWays } from "@/components/decision/actions/other-ways";
import { Outcome } from "@/components/decision/actions/outcome";
import { Checklist } from "@/components/decision/checklist/checklist";
import { HostCard } from "@/components/decision/findings/host-card";
import { History } from "@/components/decision/history/history";
import { Notes } from "@/components/decision/history/notes";
import { Records } from "@/components/decision/history/records";
import { RefusedStarts } from "@/components/decision/history/refused-starts";
import { Runs } from "@/components/decision/history/runs";
import { PeriodDialogHost } from "@/components/decision/period-changes";
import { OrderProgress } from "@/components/decision/resume/order-progress";
import { ResumeDialog } from "@/components/decision/resume/resume-dialog";
import { RunRecord } from "@/components/decision/run-record";
import { SafeSwitch } from "@/components/jobs/safe-switch";
import { DecisionContext, mainRun, type HostFacts } from "@/components/periods/decision-context";
import { LiveRefresh } from "@/components/shell/live-refresh";
import { SourceEvidence } from "@/components/sources/source-evidence";
import { SourceNotice } from "@/components/sources/source-notice";
import { Card } from "@/components/ui/card";
import { LinkedText } from "@/components/ui/linked-text";
import { PageTitle } from "@/components/ui/page-title";
import { JobZone } from "@/components/ui/time";
import type { Attention } from "@/lib/protocol/alerts";
import type { DecisionPage } from "@/lib/protocol/periods";
import { isLive, isStopped } from "@/lib/rules/decision/types";
import { isCron } from "@/lib/rules/schedule/types";
import { AttentionPanel } from "./attention-panel";
import { DecisionHeading } from "./decision-heading";
import { DecisionHints } from "./decision-hints";
import { HandoffNotice } from "./handoff-notice";
import { RunOutput } from "./run-output";
import { StageTimeline } from "./stage-timeline";
import { StopTable } from "./stop-table";

// On a phone the two columns dissolve, and the past moves below the facts.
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
  return (
    <DecisionContext value={page}>
      <JobZone value={isCron(job.schedule) ? job.schedule.timeZone : null}>
        <PeriodDialogHost>
          <PageTitle>{`${job.name} ${decision.period}`}</PageTitle>
          <LiveRefresh job={job.name} />
          <DecisionHeading />
          <div className="grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)] lg:items-start">
            <div className={COLUMN}>
              {stopped && <RunOutput />}
              <AttentionPanel attention={attention} />
              {page.source && <SourceNotice source={page.source} />}
              <DecisionHints />
              <HandoffNotice />
              {page.source && <SourceEvidence source={page.source} />}
              <Checklist onResume={() => setResuming(true)} />
              {stopped && <OtherWays />}
              {liveOrder && (
                <Card title={t("resumeUnderWay")}>
                  <OrderProgress order={liveOrder} />
                </Card>
              )}
              {!stopped && !liveOrder && <Outcome />}
              <div className="flex min-w-0 flex-col gap-4 max-lg:order-last">
                <Notes />
                <Runs />
                <RefusedStarts />
                <Records />
                <History />
              </div>
            </div>
            <div className={COLUMN}>
              <Card title={t("stages")}>
                <StageTimeline stages={decision.stages} />
                {job.description && (
                  <p className="mt-3 border-t border-line pt-3 text-sm text-muted">
                    <LinkedText text={job.description} />
                  </p>
                )}
              </Card>
              {stopped && <SafeSwitch job={job.name} on={page.safeToRunAgain} />}
              {stopped && decision.reason !== "failed" && decision.reason !== "start_refused" && <StopTable />}
              {stopped && <HostCard />}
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
