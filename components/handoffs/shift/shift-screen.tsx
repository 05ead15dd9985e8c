"use client";

import { clsx } from "clsx";
import { Download, PenLine, Printer } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useTransition, type ReactNode } from "react";
import { useHasRole } from "@/components/shell/current-user";
import { LiveRefresh } from "@/components/shell/live";
import { Button, buttonClass } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { Card, PANEL } from "@/components/ui/card";
import { ShortList } from "@/components/ui/disclosure";
import { Fact, Facts } from "@/components/ui/facts";
import { TextField } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { fromLocalInput, toLocalInput } from "@/components/ui/local-time";
import { Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { usePreferences, useTranslator } from "@/components/ui/preferences-context";
import { useFormatTime } from "@/components/ui/time";
import { shiftText } from "@/lib/features/shifts/shift-text";
import { LONGEST_SHIFT_DAYS, type ShiftPage, type ShiftReport, type Signature } from "@/lib/protocol/shifts";
import { ShiftSection } from "./shift-section";
import { ShiftSignOff } from "./shift-sign-off";

function WindowForm({ from, to }: { from?: string; to?: string }): ReactNode {
  const t = useTranslations("shift.choose");
  const router = useRouter();
  const { ownZone } = usePreferences();
  const [loading, startLoading] = useTransition();
  const local = (at = ""): string => (Number.isNaN(Date.parse(at)) ? "" : toLocalInput(at, ownZone));

  function show(values: FormValues): void {
    const window = { from: fromLocalInput(values.from ?? ""), to: fromLocalInput(values.to ?? "") };
    startLoading(() => router.push(withQuery("/shift", window)));
  }
  return (
    <Form
      key={`${local(from)}/${local(to)}`}
      onSubmit={show}
      className="flex flex-wrap items-end gap-x-3 gap-y-2 print:hidden"
    >
      <TextField
        type="datetime-local"
        label={t("from")}
        name="from"
        defaultValue={local(from)}
        required
        className="max-sm:w-full"
      />
      <TextField type="datetime-local" label={t("to")} name="to" defaultValue={local(to)} className="max-sm:w-full" />
      <Button type="submit" busy={loading}>
        {t("show")}
      </Button>
      <Link href="/shift" className={buttonClass({ variant: "quiet" })}>
        {t("lastNight")}
      </Link>
      <p className="w-full text-xs text-muted">{t("hint")}</p>
    </Form>
  );
}

const signedPath = ({ id }: Signature): string => withQuery("/shift", { id });

function Copies({ report: { from, to, signature } }: { report: ShiftReport }): ReactNode {
  const t = useTranslator();
  const { locale, zone, ownZone } = usePreferences();
  const query = {
    ...(signature ? { id: signature.id } : { from, to }),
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
  asked: { from?: string; to?: string };
}

export function ShiftScreen({ page, asked }: Props): ReactNode {
  const t = useTranslator();
  const report = page?.report;
  return (
    <>
      <PageTitle>{t("shift.title")}</PageTitle>
      <LiveRefresh />
      <PageHeading title={t("shift.title")}>{report && <Copies report={report} />}</PageHeading>
      <WindowForm from={report?.from ?? asked.from} to={report?.signature?.to ?? asked.to} />
      {page ? (
        <Report page={page} />
      ) : (
        <Notice role="alert" tone="tone-red" title={t("shift.choose.refused")}>
          {t("shift.choose.rule", { days: LONGEST_SHIFT_DAYS })}
        </Notice>
      )}
    </>
  );
}
