import { Archive, Pencil, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { stopsPath } from "@/components/periods/stops-path";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Dialog, DialogFoot } from "@/components/ui/dialog";
import { TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { DialogForm, FormDialog } from "@/components/ui/form-dialog";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { jobKey } from "@/lib/base/fields";
import type { JobPage, JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import { JobLinks } from "./job-overview";

const NAME_INPUT = { maxLength: 200, autoComplete: "off", autoCapitalize: "off", spellCheck: false, required: true };

export function RenameDialog({ job }: { job: string }): ReactNode {
  const t = useTranslations("jobLife.rename");
  const router = useRouter();

  async function rename({ name }: FormValues): Promise<void> {
    const renamed = await callApi<JobView>("POST", `${jobPath(job)}/rename`, { name });
    router.replace(jobPath(renamed.name) + location.search);
  }

  return (
    <FormDialog
      trigger={<Button icon={Pencil}>{t("open")}</Button>}
      title={t("title", { job })}
      description={t("description")}
      submitLabel={t("submit")}
      editing={job}
      onSubmit={rename}
    >
      <TextField label={t("name")} hint={t("hint")} name="name" defaultValue={job} {...NAME_INPUT} />
    </FormDialog>
  );
}

export function ArchiveDialog({ page: { job, openStops, waiting, neededBy } }: { page: JobPage }): ReactNode {
  const t = useTranslations("jobLife.archive");
  const isBlocked = openStops + waiting + neededBy.length > 0;
  return (
    <Dialog
      trigger={<Button icon={Archive}>{t("open")}</Button>}
      title={t("title", { job: job.name })}
      description={t(isBlocked ? "blocked" : "description")}
    >
      {isBlocked ? (
        <div className="space-y-4">
          <Notice tone="tone-amber">
            {openStops + waiting > 0 && (
              <p>
                {openStops > 0 ? t("hasStops", { count: openStops }) : t("isWaiting", { count: waiting })}{" "}
                <Link href={stopsPath(job.name)} className="link">
                  {openStops > 0 ? t("toStops", { count: openStops }) : t("toWaiting")}
                </Link>
              </p>
            )}
            {neededBy.length > 0 && (
              <>
                <p>{t("isNeeded")}</p>
                <JobLinks jobs={neededBy} />
              </>
            )}
          </Notice>
          <DialogFoot />
        </div>
      ) : (
        <DialogForm
          submitLabel={t("submit")}
          onSubmit={({ reason }) => callApi("POST", `${jobPath(job.name)}/archive`, { reason })}
        >
          <TextArea label={t("reason")} name="reason" rows={2} required />
        </DialogForm>
      )}
    </Dialog>
  );
}

function DeleteForm({ job }: { job: string }): ReactNode {
  const t = useTranslations("jobLife.delete");
  const router = useRouter();
  const [typed, setTyped] = useState("");

  async function remove(): Promise<void> {
    await callApi("DELETE", jobPath(job));
    router.replace("/jobs");
  }

  return (
    <DialogForm danger submitLabel={t("submit")} blocked={jobKey(typed) !== jobKey(job)} onSubmit={remove}>
      <TextField
        label={t("name")}
        hint={<span className="font-mono wrap-anywhere whitespace-pre-wrap">{job}</span>}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        {...NAME_INPUT}
      />
    </DialogForm>
  );
}

export function DeleteDialog({ job, isInSource }: { job: string; isInSource: boolean }): ReactNode {
  const t = useTranslations("jobLife.delete");
  const trigger = (
    <Button variant="danger" icon={Trash2}>
      {t("open")}
    </Button>
  );
  return (
    <Dialog trigger={trigger} title={t("title", { job })} description={t("description")}>
      {isInSource && (
        <Notice tone="tone-amber" className="mb-4">
          {t("stillListed")}
        </Notice>
      )}
      <DeleteForm job={job} />
    </Dialog>
  );
}
