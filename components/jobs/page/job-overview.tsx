import { clsx } from "clsx";
import { BellOff, Hourglass } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { AgentStatus } from "@/components/jobs/agent-status";
import { RangesCard } from "@/components/jobs/ranges/ranges-card";
import { SafeSwitch } from "@/components/jobs/safe-switch";
import { SlotList } from "@/components/jobs/slot-list";
import { StateBadge } from "@/components/periods/badges";
import { ChainCard } from "@/components/periods/chain/chain-card";
import { PeriodItems } from "@/components/periods/period-items";
import { stopsPath } from "@/components/periods/stops-path";
import { Card, PANEL } from "@/components/ui/card";
import { ShortList } from "@/components/ui/disclosure";
import { EmptyState } from "@/components/ui/empty-state";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { useDuration, Ago, useFormatTime } from "@/components/ui/time";
import type { JobHistory, JobPage } from "@/lib/protocol/jobs";
import { decisionPath, jobPath } from "@/lib/protocol/links";
import type { PeriodRow } from "@/lib/protocol/periods";
import { isSafeToRunAgain } from "@/lib/rules/decision/stages";
import { DrillResults } from "./drill-results";
import { RecentPlans } from "./job-plans";
import { PeriodHistory } from "./period-history";
import { StagesCard } from "./stages-card";

function AlertFacts({ page: { job, hasChannel } }: { page: JobPage }): ReactNode {
  const t = useTranslations();
  const duration = useDuration();
  const { alerts, alertAfter, lateSeconds } = job;
  return (
    <Card title={t("jobForm.alerts.title")}>
      {!hasChannel && (
        <Notice tone="tone-amber" icon={BellOff} className="mb-3">
          {t("alerts.noChannel.body")}
        </Notice>
      )}
      <Facts>
        <Fact label={t("jobForm.alerts.way.label")}>{t(`jobForm.alerts.way.${alerts}`)}</Fact>
        {alertAfter > 1 && <Fact label={t("job.alertAfter")}>{t("job.stopsInARow", { count: alertAfter })}</Fact>}
        {lateSeconds > 0 && <Fact label={t("job.lateBy")}>{duration(lateSeconds)}</Fact>}
      </Facts>
    </Card>
  );
}

export function JobLinks({ jobs }: { jobs: string[] }): ReactNode {
  return (
    <ShortList items={jobs} shown={5}>
      {(job) => (
        <li key={job}>
          <Link href={jobPath(job)} className="link inline-block pb-1">
            {job}
          </Link>
        </li>
      )}
    </ShortList>
  );
}

function DependencyFacts({ page: { job, neededBy } }: { page: JobPage }): ReactNode {
  const t = useTranslations("chains.job");
  const duration = useDuration();
  if (job.needs.length === 0 && neededBy.length === 0) return null;
  return (
    <Card title={t("dependencies")}>
      <Facts>
        {job.needs.length > 0 && (
          <>
            <Fact label={t("needs")}>
              <JobLinks jobs={job.needs} />
            </Fact>
            <Fact label={t("waits")}>{job.waitSeconds > 0 ? duration(job.waitSeconds) : t("noWait")}</Fact>
          </>
        )}
        {neededBy.length > 0 && (
          <Fact label={t("neededBy")}>
            <JobLinks jobs={neededBy} />
          </Fact>
        )}
      </Facts>
    </Card>
  );
}

function Figure({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className={clsx(PANEL, "px-4 py-3")}>
      <dt className="mb-1 text-xs font-medium text-muted">{label}</dt>
      <dd className="flex flex-wrap items-center gap-x-2 gap-y-1">{children}</dd>
    </div>
  );
}

function PeriodFigure({ label, row }: { label: string; row: PeriodRow | null }): ReactNode {
  const t = useTranslations("job");
  return (
    <Figure label={label}>
      {row ? (
        <>
          <Link href={decisionPath(row.job, row.period)} className="link min-w-0 font-medium">
            {row.period}
          </Link>
          <StateBadge verdict={row} jobConfirmed={row.jobConfirmed} />
          <span className="text-xs text-muted">
            <Ago at={row.since} />
          </span>
          <PeriodItems row={row} className="w-full text-sm" />
        </>
      ) : (
        t("never")
      )}
    </Figure>
  );
}

function NoRuns({ hasSource }: { hasSource: boolean }): ReactNode {
  const t = useTranslations("job.noPeriods");
  return (
    <div className={PANEL}>
      <EmptyState icon={Hourglass} title={t("title")}>
        {t(hasSource ? "inSource" : "body")}
      </EmptyState>
    </div>
  );
}

interface Props {
  page: JobPage;
  history: JobHistory;
  hasRunner: boolean;
}

export function JobOverview({ page, history, hasRunner }: Props): ReactNode {
  const t = useTranslations("job");
  const formatTime = useFormatTime();
  const { job, openStops, waiting, upcoming } = page;
  return (
    <>
      <dl className="grid grid-cols-1 gap-3 md:grid-cols-3">
        <PeriodFigure label={t("lastAttempt")} row={page.lastAttempt} />
        <PeriodFigure label={t("lastSuccess")} row={page.lastSuccess} />
        <Figure label={t("openStops")}>
          {openStops > 0 ? (
            <Link href={stopsPath(job.name)} className="link font-medium">
              {t("openStopCount", { count: openStops })}
            </Link>
          ) : (
            t("noStops")
          )}
          {waiting > 0 && (
            <Link href={stopsPath(job.name)} className="link w-full text-sm">
              {t("waitingCount", { count: waiting })}
            </Link>
          )}
        </Figure>
      </dl>
      <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-3">
        <div className="space-y-3 lg:col-span-2">
          {page.chain && <ChainCard chain={page.chain} />}
          <StagesCard page={page} />
          <RecentPlans page={page} />
          {page.periods.length > 0 ? (
            <PeriodHistory job={job} history={history} />
          ) : (
            <NoRuns hasSource={!!job.source} />
          )}
        </div>
        <div className="space-y-3">
          <Card title={t("nextSlots")}>
            {job.paused && (
              <p className="mb-2 text-sm text-muted">
                {job.pause?.until
                  ? t("slotsUntilPauseEnds", { time: formatTime(job.pause.until) })
                  : t("slotsWhilePaused")}
              </p>
            )}
            {job.plannedPause && job.plannedPause.from <= (upcoming?.slots.at(-1) ?? "") && (
              <p className="mb-2 text-sm text-muted">{t("slotsDuringPlannedPause")}</p>
            )}
            {upcoming ? (
              <SlotList upcoming={upcoming} />
            ) : (
              <p className="text-sm text-muted">{t(job.archive ? "slotsWhileArchived" : "noSlots")}</p>
            )}
          </Card>
          <DependencyFacts page={page} />
          <SafeSwitch job={job.name} on={isSafeToRunAgain(job)} />
          <RangesCard job={job.name} ranges={page.ranges} />
          <AlertFacts page={page} />
          <Card title={t("resumeWay")}>
            <AgentStatus job={job} hasRunner={hasRunner} />
          </Card>
          {!page.source && <DrillResults job={job.name} drill={page.drill} />}
        </div>
      </div>
    </>
  );
}
