"use client";

import { clsx } from "clsx";
import { Download, PenLine, Printer } from "lucide-react";
import { useId, type ReactNode } from "react";
import { NoSuchTag, TagLinks } from "@/components/periods/tag-filter";
import { useHasRole } from "@/components/shell/current-user";
import { LiveRefresh } from "@/components/shell/live";
import { MANY_PERIODS, TimelineChart } from "@/components/timeline/timeline-chart";
import { TimelineLegend } from "@/components/timeline/timeline-legend";
import { WindowForm, WindowRefused, type Asked } from "@/components/timeline/window-form";
import { Button, buttonClass } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { Card, PANEL } from "@/components/ui/card";
import { ShortList } from "@/components/ui/disclosure";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { usePreferences, useTranslator } from "@/components/ui/preferences-context";
import { useFormatTime } from "@/components/ui/time";
import { shiftText } from "@/lib/features/shifts/shift-text";
import type { ShiftPage, ShiftReport, Signature } from "@/lib/protocol/shifts";
import { ShiftSection } from "./shift-section";
import { ShiftSignOff } from "./shift-sign-off";

const signedPath = ({ id }: Signature): string => withQuery("/shift", { id });

function Copies({ report: { from, to, tag, signature } }: { report: ShiftReport }): ReactNode {
  const t = useTranslator();
  const { locale, zone, ownZone } = usePreferences();
  const query = {
    ...(signature ? { id: signature.id } : { from, to, tag: tag?.name }),
    locale,
    timeZone: zone === "utc" ? "UTC" : ownZone,
  };
  return (
    <div className="flex flex-wrap gap-2 print:hidden">
      <Button icon={Printer} onClick={() => window.print()}>
        {t("shift.print")}
      </Button>
      {(["md", "csv"] as const).map((format) => (
        <a key={format} download href={withQuery("/api/v1/shift", { ...query, format })} className={buttonClass()}>
          <Download />
          {t(format === "md" ? "shift.markdown" : "shift.csv")}
        </a>
      ))}
    </div>
  );
}

function SignedReports({ signed }: { signed: Signature[] }): ReactNode {
  const t = useTranslator();
  const time = useFormatTime();
  if (signed.length === 0) return null;
  return (
    <Card title={t("shift.signed")} className="print:hidden">
      <ShortList items={signed} shown={5} className="space-y-2 text-sm">
        {(signature) => (
          <li key={signature.id} className="flex flex-wrap gap-x-3">
            <Link href={signedPath(signature)} className="link">
              {t("shift.span", { from: time(signature.from), to: time(signature.to) })}
            </Link>
            {t(`handoffs.review.${signature.selfSigned ? "selfSigned" : "signed_off"}`, { name: signature.by.name })}
          </li>
        )}
      </ShortList>
    </Card>
  );
}

function ReportTimeline({ report: { from, to, tag, timeline, signature } }: { report: ShiftReport }): ReactNode {
  const t = useTranslator();
  const id = useId();
  const listed = timeline?.jobs.length ?? 0;
  const { open = 0, settled = 0, active = 0, idle = 0 } = timeline?.counts ?? {};
  const left = { count: open + settled + active + idle - listed, stopped: Math.max(0, open + settled - listed) };
  return (
    <section aria-labelledby={id} className="space-y-2">
      <h2 id={id} className="text-lg font-semibold">
        {t("timeline.title")}
      </h2>
      {timeline && listed > 0 && (
        <>
          <TimelineLegend />
          <TimelineChart timeline={timeline} heading="h3" />
        </>
      )}
      <p className="text-sm text-muted">
        {!timeline && t("shift.timeline.notKept")}
        {left.count > 0 && t("shift.timeline.more", left)}{" "}
        <Link href={withQuery("/timeline", { from, to, tag: tag?.name })} className="link print:hidden">
          {t(signature ? "shift.timeline.openToday" : "shift.timeline.open")}
        </Link>
      </p>
    </section>
  );
}

function Report({ page }: { page: ShiftPage }): ReactNode {
  const t = useTranslator();
  const isLead = useHasRole("lead");
  const { report, signed } = page;
  const { facts, sections } = shiftText(report, t, useFormatTime());
  const planIds = report.decisions.items.map(({ planId }) => planId);
  const overlap = signed.find(({ from, to }) => from < report.to && to > report.from);
  return (
    <>
      {report.signature && (
        <Notice tone="tone-blue" icon={PenLine} className="print:hidden">
          {t("shift.frozen")}
        </Notice>
      )}
      {!report.signature && overlap && (
        <Notice
          icon={PenLine}
          className="print:hidden"
          actions={
            <Link href={signedPath(overlap)} className={buttonClass()}>
              {t("shift.openSigned")}
            </Link>
          }
        >
          {t("shift.overlap", { name: overlap.by.name })}
        </Notice>
      )}
      <div data-printable className={clsx(PANEL, "space-y-6 p-4 sm:p-6 print:border-0 print:p-0 print:shadow-none")}>
        <Facts>
          {facts.map(([label, text]) => (
            <Fact key={label} label={label}>
              <span className="font-medium whitespace-pre-line">{text}</span>
            </Fact>
          ))}
        </Facts>
        <ReportTimeline report={report} />
        {sections.map((section) => (
          <ShiftSection key={section.name} section={section.name === "decisions" ? { ...section, planIds } : section} />
        ))}
        {isLead && !report.signature && (
          <div className="border-t border-line pt-4 print:hidden">
            <ShiftSignOff {...page} />
          </div>
        )}
      </div>
      <SignedReports signed={signed} />
    </>
  );
}

interface Props {
  /** Null where the window that was asked for is not a possible one. */
  page: ShiftPage | null;
  asked: Asked;
  tags: string[];
}

export function ShiftScreen({ page, asked, tags }: Props): ReactNode {
  const t = useTranslator();
  const report = page?.report;
  const tag = report ? report.tag?.name : asked.tag;
  const hasJobs = report?.tag?.jobs !== 0;
  const shown = report?.signature ? { from: report.from, to: report.to, tag } : asked;
  return (
    <>
      <PageTitle>{[t("shift.title"), tag].filter(Boolean).join(" · ")}</PageTitle>
      <LiveRefresh seldom={(report?.timeline?.periods ?? 0) > MANY_PERIODS} />
      <PageHeading title={t("shift.title")} lead={tag && hasJobs && <TagLinks tag={tag} here="shift" />}>
        {report && hasJobs && <Copies report={report} />}
      </PageHeading>
      <WindowForm path="/shift" asked={shown} from={report?.from} tags={tags} />
      {!page ? <WindowRefused /> : hasJobs ? <Report page={page} /> : <NoSuchTag tag={tag ?? ""} here="shift" />}
    </>
  );
}
