"use client";

import { clsx } from "clsx";
import { BellOff, Hourglass, Inbox, SearchX } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { JobBadge } from "@/components/periods/badges";
import { PeriodItems } from "@/components/periods/period-items";
import { PlanLines } from "@/components/periods/plan-line";
import { lookOf } from "@/components/periods/state-look";
import { NoSuchTag, TagLinks, TagSelect } from "@/components/periods/tag-filter";
import { UnwatchedNotice } from "@/components/periods/unwatched";
import { useHasRole } from "@/components/shell/current-user";
import { useLive, LiveRefresh } from "@/components/shell/live";
import { buttonClass, Button } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link, LoadingBar } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { Pager } from "@/components/ui/pagers";
import { useTranslator } from "@/components/ui/preferences-context";
import { SharedIcons } from "@/components/ui/shared-icons";
import { useFormatTime } from "@/components/ui/time";
import { decisionPath, jobPath } from "@/lib/protocol/links";
import type { Triage } from "@/lib/protocol/periods";
import { StateCounts, useTriageFilter, type TriageFilterControl } from "./filter-controls";
import { ReturnedBadge } from "./returned-badge";
import { TriageTable } from "./triage-table";
import { TriageToolbar } from "./triage-toolbar";
import { useExample, Welcome } from "./welcome";

const countStopped = ({ plans }: Triage): number => plans.filter(({ status }) => status === "stopped").length;

/** With no stop to decide on, it still must not read as "all is well" while work waits or a plan is stopped. */
function useHeadline(triage: Triage): string {
  const t = useTranslator();
  const { openStops, waiting } = triage;
  if (openStops === 0 && triage.watcher.catchingUp) return t("outage.catchingUp.title");
  if (openStops === 0 && countStopped(triage) > 0)
    return t("chains.triage.stoppedPlans", { count: countStopped(triage) });
  if (openStops === 0 && waiting > 0) return t("chains.triage.waiting", { count: waiting });
  return t("triage.heading", { count: openStops });
}

const jobsPath = ({ tag }: Triage, status?: string): string =>
  tag || status ? withQuery("/jobs", { status, tag: tag?.name }) : "/jobs";

/** What was checked, and when, and what was not: an empty list alone would prove nothing. */
function Coverage({ triage }: { triage: Triage }): ReactNode {
  const { jobs, watcher, openStops, waiting } = triage;
  const t = useTranslator();
  const formatTime = useFormatTime();
  const { lastPassAt } = useLive().watcher ?? watcher;
  // On a phone, open stops come before what only reassures.
  const secondary = openStops > 0 && "max-sm:hidden";
  const toReview = (["unconfirmed", "withPendingChange", "returned"] as const).filter((kind) => jobs[kind] > 0);
  return (
    <p className="flex flex-wrap gap-x-3 text-sm">
      {openStops > 0 && waiting > 0 && <span>{t("triage.coverage.waiting", { count: waiting })}</span>}
      <span className={clsx(jobs.watched > 0 && secondary)}>
        {jobs.watched > 0
          ? t("triage.coverage.watched", { watched: jobs.watched, total: jobs.total })
          : t("triage.coverage.noneWatched")}
      </span>
      {jobs.paused > 0 && (
        <span className={clsx(secondary)}>{t("triage.coverage.paused", { count: jobs.paused })}</span>
      )}
      <span className={clsx(lastPassAt && secondary)}>
        {lastPassAt
          ? t("triage.coverage.checkedAt", { time: formatTime(lastPassAt, true) })
          : t("triage.coverage.neverChecked")}
      </span>
      {toReview.map((kind) => (
        <Link
          key={kind}
          href={jobsPath(triage, kind === "withPendingChange" ? "pendingChange" : kind)}
          className="link min-h-6"
        >
          {t(`triage.coverage.${kind}`, { count: jobs[kind] })}
        </Link>
      ))}
    </p>
  );
}

function NoChannelNotice(): ReactNode {
  const t = useTranslator();
  const admin = useHasRole("admin");
  const add = (
    <Link href="/settings/channels" className={buttonClass({ size: "small" })}>
      {t("alerts.noChannel.action")}
    </Link>
  );
  return (
    <Notice tone="tone-amber" icon={BellOff} actions={admin && add}>
      <p>
        {t("alerts.noChannel.body")} {!admin && t("alerts.noChannel.askAdmin")}
      </p>
    </Notice>
  );
}

function QuietJobs({ triage }: { triage: Triage }): ReactNode {
  const { quietJobs, jobs, waiting } = triage;
  const t = useTranslator();
  if (quietJobs.length === 0) return null;
  return (
    <section aria-labelledby="quiet-jobs" className="pt-1">
      <div className="mb-2 flex items-baseline justify-between gap-3">
        <h2 id="quiet-jobs" className="font-semibold">
          {t(`triage.${waiting > 0 ? "otherJobs" : "quietJobs"}`)}{" "}
          <span className="ml-1 font-normal text-muted">{jobs.quiet}</span>
        </h2>
        <Link href={jobsPath(triage)} className="link text-sm">
          {t("triage.allJobs")}
        </Link>
      </div>
      <SharedIcons icons={quietJobs.flatMap(({ latest, confirmed }) => (latest ? lookOf(latest, confirmed).icon : []))}>
        <ul className="grid grid-cols-1 gap-2 sm:grid-cols-2 sm:gap-3 lg:grid-cols-4">
          {quietJobs.map(({ job, watched, returned, latest, atWork, ...standing }) => (
            <li key={job}>
              <Link
                href={latest?.state === "resuming" ? decisionPath(job, latest.period) : jobPath(job)}
                className={clsx(PANEL, "block h-full px-3 py-2.5 hover:border-edge")}
              >
                <span className="mb-1 block wrap-anywhere font-medium">{job}</span>
                <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
                  {returned && <ReturnedBadge />}
                  <JobBadge latest={latest} {...standing} />
                  <span className="truncate text-xs text-muted">
                    {watched ? latest?.period : t("triage.notWatched")}
                  </span>
                </span>
                {atWork && <PeriodItems row={atWork} className="mt-1.5 text-xs" />}
              </Link>
            </li>
          ))}
        </ul>
      </SharedIcons>
    </section>
  );
}

function NoRows({ triage, filter }: { triage: Triage; filter: TriageFilterControl }): ReactNode {
  const t = useTranslator();
  if (triage.openStops > 0) {
    return (
      <EmptyState icon={SearchX} title={t("triage.noMatch.title")}>
        <p>{t("triage.noMatch.body", { count: triage.openStops })}</p>
        <Button onClick={() => filter.change({ q: null, state: null, from: null, job: null })}>
          {t("triage.noMatch.clear")}
        </Button>
      </EmptyState>
    );
  }
  if (triage.watcher.catchingUp)
    return (
      <EmptyState icon={Hourglass} title={t("outage.catchingUp.title")}>
        {t("outage.catchingUp.nothingYet")}
      </EmptyState>
    );
  if (triage.waiting > 0 || countStopped(triage) > 0) {
    return (
      <EmptyState icon={Hourglass} title={t("chains.triage.unfinished")}>
        {countStopped(triage) > 0 && <p>{t("chains.triage.stoppedPlanBody")}</p>}
        {triage.waiting > 0 && <p>{t("chains.triage.waitingBody")}</p>}
        {!triage.watcher.fresh && <p>{t("triage.nothingOpen.stale")}</p>}
      </EmptyState>
    );
  }
  const unwatched = triage.jobs.total - triage.jobs.watched;
  return (
    <EmptyState icon={Inbox} title={t("triage.nothingOpen.title")}>
      <p>{t(`triage.${triage.watcher.fresh ? "nothingOpen.body" : "nothingOpen.stale"}`)}</p>
      {unwatched > 0 && <p>{t("triage.nothingOpen.unwatched", { count: unwatched })}</p>}
    </EmptyState>
  );
}

interface Props {
  triage: Triage;
  hasChannel: boolean;
  /** Those in use. */
  tags: string[];
}

function Stops({ triage, hasChannel, tags }: Props): ReactNode {
  const t = useTranslator();
  const filter = useTriageFilter();
  const headline = useHeadline(triage);
  const { tag } = triage;
  if (tag?.jobs === 0) {
    return (
      <>
        <PageHeading title={t("common.navigation.triage")} />
        <NoSuchTag tag={tag.name} here="triage" />
        <TagSelect tags={tags} value={tag.name} onChange={(tag) => filter.change({ tag })} />
      </>
    );
  }
  const lead = (
    <div className="space-y-0.5">
      <p className="text-sm max-sm:hidden">
        {t("states.explain.stop")} {t("states.explain.period")}
      </p>
      <Coverage triage={triage} />
      {tag && <TagLinks tag={tag.name} here="triage" />}
    </div>
  );
  return (
    <>
      {filter.loading && <LoadingBar />}
      <PageHeading title={headline} lead={lead} />
      <UnwatchedNotice spans={triage.unwatched} />
      {!hasChannel && <NoChannelNotice />}
      {triage.plans.length > 0 && (
        <section aria-label={t("chains.plan.live")} className={PANEL}>
          <PlanLines plans={triage.plans} />
        </section>
      )}
      <StateCounts triage={triage} filter={filter} />
      <TriageToolbar filter={filter} tags={tags} />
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
      <p className="text-xs text-muted sm:hidden">
        {t("states.explain.stop")} {t("states.explain.period")}
      </p>
      <QuietJobs triage={triage} />
    </>
  );
}

/** `triageJson` is a `Triage`. React takes several times as long to send its rows value by value, and to read them back. */
export function TriageScreen({ triageJson, ...rest }: Omit<Props, "triage"> & { triageJson: string }): ReactNode {
  const t = useTranslator();
  const triage = useMemo(() => JSON.parse(triageJson) as Triage, [triageJson]);
  const { tag } = triage;
  const example = useExample();
  // The example's job appears before its run has stopped. The welcome stays until there is a decision to go to.
  const welcoming = (triage.jobs.total === 0 && !tag) || example.busy || example.failure;
  const needed = triage.openStops || countStopped(triage);
  const team = tag?.jobs === 0 ? t("triage.tag.unknown", { tag: tag.name }) : tag?.name;
  const title = [t("common.navigation.triage"), team].filter(Boolean).join(" · ");
  return (
    <>
      <PageTitle>{needed > 0 ? `(${needed}) ${title}` : title}</PageTitle>
      <LiveRefresh />
      {welcoming ? <Welcome example={example} /> : <Stops triage={triage} {...rest} />}
    </>
  );
}
