"use client";

import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { NeedsRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { CheckField, SelectField, TextArea, TextField, ZoneField } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { FailureNotice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { usePreferences } from "@/components/ui/preferences-context";
import { useAction } from "@/components/ui/use-api";
import { LONGEST_CRONTAB, type CrontabImport } from "@/lib/protocol/crontab";
import { CrontabDone } from "./crontab-done";
import { CrontabPreview } from "./crontab-preview";

const USER_COLUMNS = ["detect", "yes", "no"] as const;

/** What was sent is kept with its answer, so that the import makes what the preview showed. */
interface Step {
  body: object;
  answer: CrontabImport;
  isDone: boolean;
}

function bodyOf({ crontab, timeZone, users, prefix, ignoreCronTz, sameJobs }: FormValues): object {
  const userColumn = users === "detect" ? undefined : users === "yes";
  const switches = { ignoreCronTz: Boolean(ignoreCronTz), sameJobs: Boolean(sameJobs) };
  return { crontab, timeZone, userColumn, prefix: prefix?.trim() || undefined, ...switches };
}

function CrontabSteps(): ReactNode {
  const t = useTranslations("crontab.form");
  const { ownZone } = usePreferences();
  const [zone, setZone] = useState<string>();
  const [step, setStep] = useState<Step>();
  const { run, busy, failure } = useAction({ refresh: false });

  async function send(body: object, dryRun: boolean): Promise<void> {
    const answer = await callApi<CrontabImport>("POST", "/crontabs", { ...body, dryRun });
    setStep({ body, answer, isDone: !dryRun });
  }

  if (step?.isDone) return <CrontabDone answer={step.answer} />;
  return (
    <>
      <Form
        className={clsx(PANEL, "space-y-4 p-4 sm:p-5")}
        onChange={() => setStep(undefined)}
        onSubmit={(values) => run(() => send(bodyOf(values), true))}
      >
        <TextArea
          label={t("text")}
          hint={t("textHint")}
          name="crontab"
          className="[&_textarea]:font-mono [&_textarea]:text-xs/5"
          rows={9}
          // One over, so that a paste which is too long is refused, and not cut short in silence.
          maxLength={LONGEST_CRONTAB + 1}
          wrap="off"
          placeholder="0 9 * * * /srv/report.sh"
          autoComplete="off"
          spellCheck={false}
          required
        />
        <div className="grid items-start gap-4 md:grid-cols-3">
          <ZoneField
            label={t("timeZone")}
            hint={t("timeZoneHint")}
            name="timeZone"
            value={zone ?? ownZone}
            onChange={(event) => setZone(event.target.value)}
          />
          <SelectField
            label={t("userColumn")}
            name="users"
            path="userColumn"
            options={USER_COLUMNS.map((each) => [each, t(`users.${each}`)])}
          />
          <TextField label={t("prefix")} hint={t("prefixHint")} name="prefix" maxLength={100} autoComplete="off" />
        </div>
        <div className="flex flex-wrap items-end justify-between gap-3">
          <div className="space-y-2">
            <CheckField label={t("ignoreCronTz")} hint={t("ignoreCronTzHint")} name="ignoreCronTz" />
            <CheckField label={t("sameJobs")} hint={t("sameJobsHint")} name="sameJobs" />
          </div>
          <Button type="submit" variant={step ? undefined : "primary"} busy={busy && !step}>
            {t("preview")}
          </Button>
        </div>
        {!step && (
          <FailureNotice
            failure={failure}
            title={failure?.errors[0]?.path === "userColumn" ? t("unsure") : undefined}
          />
        )}
      </Form>
      {step && (
        <CrontabPreview
          answer={step.answer}
          busy={busy}
          failure={failure}
          onSubmit={(choices) => run(() => send({ ...step.body, ...choices }, false))}
        />
      )}
    </>
  );
}

export function CrontabScreen(): ReactNode {
  const t = useTranslations("crontab");
  return (
    <>
      <PageTitle>{t("title")}</PageTitle>
      <PageHeading title={t("title")} lead={t("lead")} />
      <NeedsRole role="responder">
        <CrontabSteps />
      </NeedsRole>
    </>
  );
}
