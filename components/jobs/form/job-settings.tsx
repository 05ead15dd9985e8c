import { clsx } from "clsx";
import { Check } from "lucide-react";
import { useTranslations } from "next-intl";
import { startTransition, useState, type ReactNode } from "react";
import { changedConfigSnippet, changedLineSnippet } from "@/components/jobs/snippets";
import { useStagesSystem } from "@/components/shell/connectors";
import { NeedsRole, useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Form } from "@/components/ui/form";
import { Notice, FailureNotice } from "@/components/ui/notice";
import { usePreferences } from "@/components/ui/preferences-context";
import { editedFacts, useUnseenChanges } from "@/components/ui/unseen-changes";
import { useAction } from "@/components/ui/use-api";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import type { JobSource } from "@/lib/protocol/sources";
import { isLine, needsOf } from "@/lib/rules/decision/stage-graph";
import { isCron } from "@/lib/rules/schedule/types";
import { draftOf, hostFieldsOf, inputOf, type Draft, type HostFields } from "./draft";
import { AlertFields, AboutFields, ResumeFields, TimingFields, RetryFields } from "./job-fields";
import { CheckFields } from "./check-fields";
import { NeedsFields } from "./needs-fields";
import { ScheduleFields } from "./schedule-fields";
import { StageFields } from "./stage-fields";

/** What the host has its own copy of. A calendar and a stage's ground for repeating are kept only here. */
function hostsCopy({ schedule, period, stages, needs, waitSeconds }: HostFields): string {
  const when = isCron(schedule) ? [schedule.cron.trim(), schedule.timeZone] : schedule;
  const steps = stages.map(({ name, kind }) => [name, kind, needsOf(stages, name)]);
  return JSON.stringify([when, period.unit, period.offset, steps, needs, waitSeconds]);
}

/** Saving changes what is expected. Only the host's own line changes what happens. */
function HostChange({ job, before, after }: { job: JobView; before: HostFields; after: HostFields }): ReactNode {
  const t = useTranslations("jobForm.host");
  const notWrapped = useTranslations("graph.form")("notWrapped");
  if (hostsCopy(before) === hostsCopy(after)) return null;
  const changed = { ...after, name: job.name };
  // Only a resumegate.yaml can describe a graph.
  const kind = isLine(after.stages) ? job.runner?.kind : "stages";
  return (
    <Notice role="status" tone="tone-amber" title={t("title")}>
      <p>{t("body")}</p>
      {kind !== "stages" && (
        <div className="space-y-1 pt-1">
          <p>{t(kind ? "line" : "lineIfWrapped")}</p>
          <CodeBlock label={t("lineLabel")} text={changedLineSnippet(changed)} />
        </div>
      )}
      {kind !== "wrapped" && (
        <div className="space-y-1 pt-1">
          <p>{job.runner?.kind === "wrapped" ? notWrapped : t(job.runner ? "file" : "fileIfAny")}</p>
          <CodeBlock label="resumegate.yaml" text={changedConfigSnippet(changed)} />
        </div>
      )}
      {isCron(after.schedule) && <p>{t("zone", { cron: after.schedule.cron, zone: after.schedule.timeZone })}</p>}
    </Notice>
  );
}

interface Props {
  job: JobView;
  source: JobSource | null;
  hasRunner: boolean;
}

export function JobSettings({ job, source, hasRunner }: Props): ReactNode {
  const system = useStagesSystem(source);
  const t = useTranslations("jobForm");
  const canEdit = useHasRole("responder");
  // Only the edits are held, so a field that someone else changes meanwhile is not put back.
  const [edits, setEdits] = useState<Partial<Draft>>({});
  const [saved, setSaved] = useState(false);
  // Held from the first edit on, so that the new line for the host is still there after saving.
  const [beforeEdits, setBeforeEdits] = useState<JobView>();
  const { run, busy, failure } = useAction();
  const { ownZone } = usePreferences();
  const stored = draftOf(job, ownZone);
  const draft = { ...stored, ...edits };
  // What each edited field held when the person began on it.
  const [replaced, setReplaced] = useState<Partial<Draft>>({});
  const edited = Object.keys(edits) as (keyof Draft)[];
  const overtaken = edited
    .filter((field) => JSON.stringify(stored[field]) !== JSON.stringify(replaced[field]))
    .map((field) => [field, stored[field]]);
  const { unread, notice } = useUnseenChanges(busy || edited.length === 0 ? null : editedFacts(overtaken));

  function edit(change: Partial<Draft>): void {
    setBeforeEdits(beforeEdits ?? job);
    const begun = (Object.keys(change) as (keyof Draft)[]).filter((field) => !(field in edits));
    setReplaced({ ...replaced, ...Object.fromEntries(begun.map((field) => [field, stored[field]])) });
    setEdits({ ...edits, ...change });
    setSaved(false);
  }

  async function save(): Promise<void> {
    setSaved(false);
    if (!(await run(() => callApi("PUT", jobPath(job.name), inputOf(draft, job.since))))) return;
    setSaved(true);
    startTransition(() => setEdits({}));
  }

  return (
    <Form className="space-y-3" onSubmit={save}>
      <NeedsRole role="responder" />
      <fieldset disabled={!canEdit} className={clsx(PANEL, "divide-y divide-line")}>
        <AboutFields draft={draft} edit={edit} />
        <ScheduleFields draft={draft} edit={edit} />
        <NeedsFields draft={draft} edit={edit} job={job.name} system={system} />
        <AlertFields draft={draft} edit={edit} />
        <StageFields draft={draft} edit={edit} system={system} />
        {!system && <RetryFields draft={draft} edit={edit} />}
        <ResumeFields draft={draft} edit={edit} job={job} />
        <TimingFields draft={draft} edit={edit} />
        <CheckFields draft={draft} edit={edit} />
      </fieldset>
      {hasRunner && beforeEdits && <HostChange job={job} before={beforeEdits} after={hostFieldsOf(draft)} />}
      {notice}
      <FailureNotice failure={failure} />
      {saved && <Notice role="status" tone="tone-blue" icon={Check} title={t("saved")} />}
      {canEdit && (
        <div className="flex flex-wrap items-center justify-end gap-3">
          {edits.stages && <p className="text-sm text-muted">{t("voidsAnswers")}</p>}
          <Button type="submit" variant="primary" size="large" busy={busy} disabled={unread}>
            {t("save")}
          </Button>
        </div>
      )}
    </Form>
  );
}
