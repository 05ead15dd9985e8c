import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { PauseFields, pauseBody } from "@/components/jobs/pause-controls";
import { GroundField } from "@/components/jobs/safe-switch";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { StageWords } from "@/components/jobs/stage-words";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Dialog } from "@/components/ui/dialog";
import { ShortList } from "@/components/ui/disclosure";
import { SelectField, TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { DialogForm } from "@/components/ui/form-dialog";
import type { JobAction, JobChanges } from "@/lib/protocol/job-changes";
import type { JobList, JobListRow } from "@/lib/protocol/job-list";

interface Props {
  action: JobAction;
  jobs: JobListRow[];
  known: Pick<JobList, "tags" | "owners">;
  onDone: (changes: JobChanges) => void;
}

function Suggestions({ id, texts }: { id: string; texts: string[] }): ReactNode {
  return (
    <datalist id={id}>
      {texts.map((text) => (
        <option key={text} value={text} />
      ))}
    </datalist>
  );
}

function ActionFields({ action, jobs, known }: Omit<Props, "onDone">): ReactNode {
  const t = useTranslations("jobList.field");
  const typed = { list: "known", autoComplete: "off", autoCapitalize: "off" };
  switch (action) {
    case "pause":
      return <PauseFields pause={null} />;
    case "markSafe":
      return <GroundField />;
    case "archive":
      return <TextArea label={t("reason")} name="reason" rows={2} required />;
    case "addTag":
      return (
        <div>
          <TextField label={t("tag")} hint={t("tagHint")} name="tag" required maxLength={50} {...typed} />
          <Suggestions id={typed.list} texts={known.tags} />
        </div>
      );
    case "removeTag": {
      const tags = [...new Set(jobs.flatMap((job) => job.tags))].sort();
      const options = [["", t("chooseTag")] as const, ...tags.map((tag) => [tag, tag] as const)];
      return <SelectField label={t("tag")} hint={t("tagHint")} name="tag" required options={options} />;
    }
    case "setOwner":
      return (
        <div>
          <TextField label={t("owner")} hint={t("ownerHint")} name="owner" maxLength={100} {...typed} />
          <Suggestions id={typed.list} texts={known.owners} />
        </div>
      );
    default:
      return null;
  }
}

function ActionForm({ action, jobs: selected, known, onDone }: Props): ReactNode {
  const t = useTranslations("jobList");
  // It acts on the jobs that it lists, whatever a live update does to the page behind it.
  const [jobs] = useState(selected);

  async function send(values: FormValues): Promise<void> {
    const given =
      action === "pause" ? pauseBody(values) : action === "setOwner" ? { owner: values.owner?.trim() || null } : values;
    onDone(await callApi<JobChanges>("POST", "/job-changes", { action, jobs: jobs.map(({ name }) => name), ...given }));
  }

  return (
    <DialogForm submitLabel={t(`action.${action}.submit`, { count: jobs.length })} onSubmit={send}>
      <ActionFields action={action} jobs={jobs} known={known} />
      <div className="rounded-lg bg-sunken p-3 text-sm">
        <p className="mb-1 text-xs font-medium text-muted">{t("select.count", { count: jobs.length })}</p>
        <ShortList items={jobs} shown={5} className="space-y-1">
          {(job) => (
            <li key={job.name} className="wrap-anywhere">
              {job.name}
              {action === "confirm" && (
                <span className="block text-xs text-muted">
                  <ScheduleWords schedule={job.schedule} /> · <StageWords stages={job.stages} />
                </span>
              )}
            </li>
          )}
        </ShortList>
      </div>
    </DialogForm>
  );
}

export function ActionDialog(props: Props): ReactNode {
  const t = useTranslations(`jobList.action.${props.action}`);
  return (
    <Dialog trigger={<Button size="small">{t("open")}</Button>} title={t("title")} description={t("description")}>
      <ActionForm {...props} />
    </Dialog>
  );
}
