"use client";

import { clsx } from "clsx";
import { Check, Hourglass } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useState, useTransition, type ReactNode } from "react";
import { draftOf, inputOf, type Draft } from "@/components/jobs/form/draft";
import { AlertFields, AboutFields, ResumeFields, RetryFields } from "@/components/jobs/form/job-fields";
import { stageDrafts } from "@/components/jobs/form/stage-drafts";
import { StageFields } from "@/components/jobs/form/stage-fields";
import { NeedsFields } from "@/components/jobs/form/needs-fields";
import { ScheduleFields } from "@/components/jobs/form/schedule-fields";
import { WHOLE_COMMAND } from "@/components/jobs/snippets";
import { NeedsRole } from "@/components/shell/current-user";
import { CrontabLink } from "@/components/shell/import-links";
import { LiveRefresh } from "@/components/shell/live";
import { Button, buttonClass } from "@/components/ui/button";
import { callApi, withQuery } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { usePreferences } from "@/components/ui/preferences-context";
import { useAction } from "@/components/ui/use-api";
import type { PingAddresses } from "@/lib/connectors/healthchecks/views";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import type { JobPage } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import { ConnectWays } from "./connect-guide";

export function DefineJob({ defaults }: { defaults: JobDefinition }): ReactNode {
  const t = useTranslations("connect");
  const router = useRouter();
  const [edits, setEdits] = useState<Partial<Draft>>({ scheduleKind: "cron", stages: stageDrafts([WHOLE_COMMAND]) });
  const [leaving, startLeaving] = useTransition();
  const { run, busy, failure } = useAction({ refresh: false });
  const draft = { ...draftOf(defaults, usePreferences().ownZone), ...edits };
  const edit = (change: Partial<Draft>): void => setEdits({ ...edits, ...change });

  async function define(job: string): Promise<void> {
    const create = (): Promise<unknown> => callApi("PUT", withQuery(jobPath(job), { create: true }), inputOf(draft));
    if (await run(create)) startLeaving(() => router.push(withQuery("/connect", { job })));
  }

  return (
    <>
      <PageTitle>{t("title")}</PageTitle>
      <PageHeading title={t("title")} lead={t("define.lead")}>
        <CrontabLink />
      </PageHeading>
      <NeedsRole role="responder">
        <Form className="space-y-3" onSubmit={({ job = "" }) => define(job.trim())}>
          <div className={clsx(PANEL, "divide-y divide-line")}>
            <AboutFields draft={draft} edit={edit}>
              {/* A browser would resolve a name of one or two dots out of the request's path. */}
              <TextField
                label={t("define.name")}
                name="job"
                maxLength={200}
                pattern="(?!\s*\.{0,2}\s*$).*"
                title={t("define.nameRule")}
                autoComplete="off"
                required
              />
            </AboutFields>
            <ScheduleFields draft={draft} edit={edit} />
            <NeedsFields draft={draft} edit={edit} />
            <AlertFields draft={draft} edit={edit} />
            <StageFields draft={draft} edit={edit} />
            <RetryFields draft={draft} edit={edit} />
            <ResumeFields draft={draft} edit={edit} />
          </div>
          <FailureNotice failure={failure} title={failure?.code === "conflict" ? t("define.taken") : undefined} />
          <div className="flex justify-end">
            <Button type="submit" variant="primary" size="large" busy={busy || leaving}>
              {t("define.submit")}
            </Button>
          </div>
        </Form>
      </NeedsRole>
    </>
  );
}

export function ConnectHost({ page, pings }: { page: JobPage; pings: PingAddresses | null }): ReactNode {
  const t = useTranslations("connect");
  const { job, lastAttempt } = page;
  return (
    <>
      <PageTitle>{t("title")}</PageTitle>
      <LiveRefresh job={job.name} />
      <PageHeading title={t("host.title", { job: job.name })} lead={t("host.lead")}>
        <Link href={jobPath(job.name)} className={buttonClass()}>
          {t("host.toJob")}
        </Link>
      </PageHeading>
      <Notice role="status" tone={lastAttempt ? "tone-blue" : "tone-gray"} icon={lastAttempt ? Check : Hourglass}>
        {t(lastAttempt ? "host.heard" : "host.waiting")}
      </Notice>
      <ConnectWays page={page} pings={pings} />
    </>
  );
}
