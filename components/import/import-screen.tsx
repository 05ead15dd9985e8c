"use client";

import { clsx } from "clsx";
import { Check } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { callApi, withQuery } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { NeedsRole } from "@/components/shell/needs-role";
import { PageTitle } from "@/components/shell/page-title";
import { usePreferences } from "@/components/shell/preferences-context";
import { ZoneField } from "@/components/time/zone-field";
import { Button, buttonClass } from "@/components/ui/button";
import { Card, PANEL } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { FailureNotice } from "@/components/ui/failure-notice";
import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeading } from "@/components/ui/page-heading";
import type { RunRecord } from "@/lib/records/record-schema";
import { ImportPreview } from "./import-preview";
import { SAMPLE_CSV } from "./sample-csv";

const MOST_WARNINGS = 20;

interface Imported {
  accepted: number;
  duplicates: number;
  warnings: string[];
  /** With a dry run only. */
  records?: RunRecord[];
}

/** What was sent is kept with its answer, so that the import stores exactly what the preview showed. */
interface Upload {
  file: File;
  timeZone: string;
  answer: Imported;
}

function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  const t = useTranslations("importing");
  if (warnings.length === 0) return null;
  return (
    <Notice tone="tone-amber" title={t("warnings", { count: warnings.length })}>
      {warnings.slice(0, MOST_WARNINGS).map((warning, index) => (
        <p key={index} lang="en">
          {warning}
        </p>
      ))}
    </Notice>
  );
}

function ImportSteps(): ReactNode {
  const t = useTranslations("importing");
  const { ownZone } = usePreferences();
  const [zone, setZone] = useState<string>();
  const [upload, setUpload] = useState<Upload>();
  const { run, busy, failure } = useAction({ refresh: false });

  async function send(file: File, timeZone: string, dryRun: boolean): Promise<void> {
    if (dryRun) setUpload(undefined);
    setUpload({
      file,
      timeZone,
      answer: await callApi<Imported>("POST", withQuery("/imports", { timeZone, dryRun }), file),
    });
  }

  function preview(form: HTMLFormElement): void {
    const file = new FormData(form).get("file");
    if (file instanceof File) void run(() => send(file, (zone ?? ownZone).trim(), true));
  }

  const records = upload?.answer.records;
  return (
    <>
      <Form
        className={clsx(PANEL, "grid items-start gap-4 p-4 sm:p-5 md:grid-cols-[2fr_1fr_auto]")}
        onChange={() => setUpload(undefined)}
        onSubmit={(_, form) => preview(form)}
      >
        <TextField
          label={t("file")}
          hint={t("fileHint")}
          name="file"
          type="file"
          required
          // Choosing the same file again, once it is mended, must count as a change.
          onClick={(event) => (event.currentTarget.value = "")}
          onChange={({ target: { form } }) => queueMicrotask(() => form?.requestSubmit())}
        />
        <ZoneField
          label={t("timeZone")}
          hint={t("timeZoneHint")}
          value={zone ?? ownZone}
          onChange={(event) => setZone(event.target.value)}
        />
        <Button type="submit" busy={busy && !upload} className="md:mt-6">
          {t("preview")}
        </Button>
      </Form>
      <FailureNotice failure={failure} title={failure?.code === "bad_input" ? t("refused") : undefined} />
      {upload && !records && (
        <Notice
          role="status"
          tone="tone-blue"
          icon={Check}
          title={t("done", { accepted: upload.answer.accepted, duplicates: upload.answer.duplicates })}
          actions={
            <Link href="/" className={buttonClass({ variant: "primary" })}>
              {t("toTriage")}
            </Link>
          }
        >
          {t("doneHint")}
        </Notice>
      )}
      {upload && <Warnings warnings={upload.answer.warnings} />}
      {upload && records && (
        <Card
          flush
          title={t("found", { count: records.length })}
          className="pt-1.5"
          aside={
            <Button
              variant="primary"
              busy={busy}
              disabled={records.length === 0}
              onClick={() => run(() => send(upload.file, upload.timeZone, false))}
            >
              {t("submit", { count: records.length })}
            </Button>
          }
        >
          <ImportPreview records={records} />
        </Card>
      )}
      {!upload && (
        <Card title={t("format.title")}>
          <p className="mb-3 max-w-3xl text-sm text-muted">{t("format.body")}</p>
          <CodeBlock label="runs.csv" text={SAMPLE_CSV} />
        </Card>
      )}
    </>
  );
}

export function ImportScreen(): ReactNode {
  const t = useTranslations("importing");
  return (
    <>
      <PageTitle>{t("title")}</PageTitle>
      <PageHeading title={t("title")} lead={t("lead")} />
      <NeedsRole role="responder">
        <ImportSteps />
      </NeedsRole>
    </>
  );
}
