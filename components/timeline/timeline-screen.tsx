"use client";

import { clsx } from "clsx";
import { ChartGantt } from "lucide-react";
import type { ReactNode } from "react";
import { NoSuchTag, TagLinks } from "@/components/periods/tag-filter";
import { UnwatchedNotice } from "@/components/periods/unwatched";
import { LiveRefresh } from "@/components/shell/live";
import { buttonClass } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { useTranslator } from "@/components/ui/preferences-context";
import { timelineSummary } from "@/lib/features/shifts/shift-text";
import type { Timeline } from "@/lib/protocol/timeline";
import { MANY_PERIODS, TimelineChart } from "./timeline-chart";
import { TimelineLegend } from "./timeline-legend";
import { WindowForm, WindowRefused, type Asked } from "./window-form";

function Jobs({ timeline, asked }: { timeline: Timeline; asked: Asked }): ReactNode {
  const t = useTranslator();
  if (timeline.tag?.jobs === 0) return <NoSuchTag tag={timeline.tag.name} here="timeline" />;
  const allJobs = (
    <Link href={withQuery("/timeline", { ...asked, job: null })} className={buttonClass({ size: "small" })}>
      {t("triage.tag.showAll")}
    </Link>
  );
  return (
    <>
      {asked.job && (
        <Notice actions={allJobs} className="wrap-anywhere">
          {t(timeline.jobs.length > 0 ? "timeline.oneJob" : "timeline.archivedJob", { job: asked.job })}
        </Notice>
      )}
      {!timeline.watching && <Notice tone="tone-amber">{t("timeline.notWatching")}</Notice>}
      <UnwatchedNotice spans={timeline.unwatched} />
      {timeline.jobs.length > 0 && (
        <div className="flex flex-col gap-4 max-sm:flex-col-reverse">
          <TimelineLegend />
          <TimelineChart timeline={timeline} heading="h2" />
        </div>
      )}
      {timeline.jobs.length === 0 && !asked.job && (
        <div className={clsx(PANEL, "overflow-hidden")}>
          <EmptyState icon={ChartGantt} title={t("timeline.noJobs.title")}>
            <p>{t("timeline.noJobs.body")}</p>
          </EmptyState>
        </div>
      )}
    </>
  );
}

interface Props {
  /** Null where the window that was asked for is not a possible one. */
  timeline: Timeline | null;
  asked: Asked;
  tags: string[];
}

export function TimelineScreen({ timeline, asked, tags }: Props): ReactNode {
  const t = useTranslator();
  const { from, to, tag } = asked;
  const lead = timeline && timeline.jobs.length > 0 && (
    <>
      <p>{timelineSummary(t, timeline)}</p>
      {tag && !asked.job && <TagLinks tag={tag} here="timeline" />}
    </>
  );
  return (
    <>
      <PageTitle>{[t("timeline.title"), tag].filter(Boolean).join(" · ")}</PageTitle>
      <LiveRefresh seldom={(timeline?.periods ?? 0) > MANY_PERIODS} />
      <PageHeading title={t(from || to ? "timeline.title" : "timeline.lastNight")} lead={lead}>
        <Link href={withQuery("/shift", { from, to, tag })} className={clsx(buttonClass(), "print:hidden")}>
          {t("shift.title")}
        </Link>
      </PageHeading>
      <WindowForm path="/timeline" asked={asked} from={timeline?.from} tags={tags} />
      {timeline ? <Jobs timeline={timeline} asked={asked} /> : <WindowRefused />}
    </>
  );
}
