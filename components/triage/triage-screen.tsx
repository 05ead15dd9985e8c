"use client";

import { clsx } from "clsx";
import { Inbox, SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { UnwatchedNotice } from "@/components/periods/unwatched-notice";
import { LiveRefresh } from "@/components/shell/live-refresh";
import { Button } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { LoadingBar } from "@/components/ui/link";
import { PageHeading } from "@/components/ui/page-heading";
import { PageTitle } from "@/components/ui/page-title";
import { Pager } from "@/components/ui/pager";
import type { Triage } from "@/lib/protocol/periods";
import { Coverage } from "./coverage";
import { NoChannelNotice } from "./no-channel-notice";
import { QuietJobs } from "./quiet-jobs";
import { StateCounts } from "./state-counts";
import { TriageTable } from "./triage-table";
import { TriageToolbar } from "./triage-toolbar";
import { useTriageFilter, type TriageFilterControl } from "./use-triage-filter";
import { useExample, Welcome } from "./welcome";

function NoRows({ triage, filter }: { triage: Triage; filter: TriageFilterControl }): ReactNode {
  const t = useTranslations("triage");
  if (triage.openStops > 0) {
    return (
      <EmptyState icon={SearchX} title={t("noMatch.title")}>
        <p>{t("noMatch.body", { count: triage.openStops })}</p>
        <Button onClick={() => filter.change({ q: null, state: null, from: null, job: null })}>
          {t("noMatch.clear")}
        </Button>
      </EmptyState>
    );
  }
  const unwatched = triage.jobs.total - triage.jobs.watched;
  return (
    <EmptyState icon={Inbox} title={t("nothingOpen.title")}>
      <p>{t(triage.watcher.fresh ? "nothingOpen.body" : "nothingOpen.stale")}</p>
      {unwatched > 0 && <p>{t("nothingOpen.unwatched", { count: unwatched })}</p>}
    </EmptyState>
  );
}

interface Props {
  triage: Triage;
  hasChannel: boolean;
}

function Stops({ triage, hasChannel }: Props): ReactNode {
  const t = useTranslations("triage");
  const filter = useTriageFilter();
  return (
    <>
      {filter.loading && <LoadingBar />}
      <PageHeading title={t("heading", { count: triage.openStops })} lead={<Coverage triage={triage} />} />
      <UnwatchedNotice spans={triage.unwatched} />
      {!hasChannel && <NoChannelNotice />}
      <StateCounts triage={triage} filter={filter} />
      <TriageToolbar filter={filter} />
      <div aria-busy={filter.loading} className={clsx(PANEL, "overflow-hidden")}>
        {triage.rows.length > 0 ? (
          <TriageTable rows={triage.rows} filter={filter} />
        ) : (
          <NoRows triage={triage} filter={filter} />
        )}
      </div>
      <Pager
        page={filter.page}
        pageSize={triage.pageSize}
        total={triage.total}
        onPage={(page) => filter.change({ page })}
      />
      <QuietJobs triage={triage} />
    </>
  );
}

export function TriageScreen({ triage, hasChannel }: Props): ReactNode {
  const t = useTranslations("common.navigation");
  const example = useExample();
  // The example's job appears before its run has stopped. The welcome stays until there is a decision to go to.
  const welcoming = triage.jobs.total === 0 || example.busy || example.failure;
  return (
    <>
      <PageTitle>{triage.openStops > 0 ? `(${triage.openStops}) ${t("triage")}` : t("triage")}</PageTitle>
      <LiveRefresh />
      {welcoming ? <Welcome example={example} /> : <Stops triage={triage} hasChannel={hasChannel} />}
    </>
  );
}
