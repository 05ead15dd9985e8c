"use client";

import { useTranslations } from "next-intl";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { ConnectWays } from "@/components/jobs/connect/connect-guide";
import { JobSettings } from "@/components/jobs/form/job-settings";
import { NotepadTab } from "@/components/jobs/notepad/notepad-tab";
import { PauseDialog } from "@/components/jobs/pause-controls";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { NeedsRole, useHasRole } from "@/components/shell/current-user";
import { LiveRefresh } from "@/components/shell/live";
import { JobAtSource } from "@/components/sources/source-jobs";
import { LinkedText } from "@/components/ui/linked-text";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { JobZone } from "@/components/ui/time";
import type { PingAddresses } from "@/lib/connectors/healthchecks/views";
import type { JobHistory, JobPage } from "@/lib/protocol/jobs";
import type { NotepadPanel } from "@/lib/protocol/notepad";
import { isCron } from "@/lib/rules/schedule/types";
import { JobFacts } from "./job-facts";
import { JobNotices } from "./job-notices";
import { JobOverview } from "./job-overview";
import { MissedNotice, RunLinks } from "./job-plans";
import { ArchiveDialog, RenameDialog } from "./life-dialogs";

const TABS = ["overview", "notepad", "settings", "connect"] as const;
const tabParam = parseAsStringLiteral(TABS).withDefault("overview");

interface Props {
  page: JobPage;
  history: JobHistory;
  /** This and `pings` are null for those who may not see them. */
  notepad: NotepadPanel | null;
  pings: PingAddresses | null;
  hasRunner: boolean;
}

export function JobScreen({ page, history, notepad, pings, hasRunner }: Props): ReactNode {
  const t = useTranslations("job.tab");
  const [tab, setTab] = useQueryState("tab", tabParam);
  const canAct = useHasRole("responder");
  const { job } = page;
  const isActive = !job.paused && !job.archive;
  const lead = (
    <div className="space-y-0.5 text-sm">
      <p className="text-ink">
        <ScheduleWords schedule={job.schedule} />
      </p>
      {job.description && <LinkedText text={job.description} />}
      <JobFacts job={job} />
    </div>
  );
  return (
    <JobZone value={isCron(job.schedule) ? job.schedule.timeZone : null}>
      <PageTitle>{job.name}</PageTitle>
      <LiveRefresh job={job.name} chain={page.chain} />
      <PageHeading title={job.name} lead={lead}>
        {isActive && <RunLinks page={page} />}
        {canAct && isActive && <PauseDialog job={job} />}
        {canAct && <RenameDialog job={job.name} />}
        {canAct && !job.archive && <ArchiveDialog page={page} />}
      </PageHeading>
      {page.source && <JobAtSource source={page.source} stages={job.stages} />}
      <JobNotices job={job} isInSource={page.source?.unlisted === false} />
      <MissedNotice page={page} />
      <Tabs.Root value={tab} onValueChange={(value) => setTab(tabParam.parse(value))}>
        <Tabs.List className="mb-4 flex gap-5 border-b border-line">
          {TABS.map((name) => (
            <Tabs.Trigger
              key={name}
              value={name}
              className="-mb-px border-b-2 border-transparent py-2 font-medium text-muted hover:text-ink aria-selected:border-action aria-selected:text-ink"
            >
              {t(name)}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <Tabs.Content value="overview" className="space-y-3">
          <JobOverview page={page} history={history} hasRunner={hasRunner} />
        </Tabs.Content>
        <Tabs.Content value="notepad">
          <NeedsRole role="responder">{notepad && <NotepadTab job={job} notepad={notepad} />}</NeedsRole>
        </Tabs.Content>
        {/* Kept while hidden, so that a look at another tab loses neither an edit nor a token that is shown once. */}
        <Tabs.Content forceMount value="settings" hidden={tab !== "settings"}>
          <JobSettings job={job} source={page.source} hasRunner={hasRunner} />
        </Tabs.Content>
        <Tabs.Content forceMount value="connect" hidden={tab !== "connect"} className="space-y-3">
          <ConnectWays page={page} pings={pings} />
        </Tabs.Content>
      </Tabs.Root>
    </JobZone>
  );
}
