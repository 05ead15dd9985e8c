import { Pause, Play } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { fromLocalInput, toLocalInput } from "@/components/ui/local-time";
import { Notice } from "@/components/ui/notice";
import { usePreferences } from "@/components/ui/preferences-context";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";

/** One that has begun, one that is planned, or null for a new one. */
type EditedPause = JobView["pause"] | JobView["plannedPause"];

export function PauseFields({ pause }: { pause: EditedPause }): ReactNode {
  const t = useTranslations("job.pause");
  const { ownZone } = usePreferences();
  return (
    <>
      <TextArea label={t("reason")} name="reason" rows={2} required defaultValue={pause?.reason ?? ""} />
      {(!pause || "from" in pause) && (
        <TextField
          label={t("from")}
          hint={t("fromHint", { zone: ownZone })}
          type="datetime-local"
          name="from"
          required={pause !== null}
          defaultValue={pause ? toLocalInput(pause.from) : ""}
        />
      )}
      <TextField
        label={t("until")}
        hint={t("untilHint", { zone: ownZone })}
        type="datetime-local"
        name="until"
        defaultValue={pause?.until ? toLocalInput(pause.until) : ""}
      />
    </>
  );
}

export function pauseBody({ reason, from = "", until = "" }: FormValues): object {
  return { reason, from: fromLocalInput(from), until: fromLocalInput(until) };
}

/** Pauses the job now or later, or changes the pause that it is given. */
export function PauseDialog({ job, pause = null }: { job: JobView; pause?: EditedPause }): ReactNode {
  const t = useTranslations("job.pause");
  return (
    <FormDialog
      trigger={
        <Button>
          {!pause && <Pause />}
          {t(pause ? "change" : "open")}
        </Button>
      }
      title={t(pause ? "changeTitle" : "title", { job: job.name })}
      submitLabel={t(pause ? "changeSubmit" : "submit")}
      description={t(job.source ? "descriptionInSource" : "description")}
      editing={pause}
      onSubmit={(values) => callApi("POST", `${jobPath(job.name)}/pause`, pauseBody(values))}
    >
      <PauseFields pause={pause} />
      {!pause && job.plannedPause && <Notice>{t("planned.replaces")}</Notice>}
    </FormDialog>
  );
}

export function UnpauseButton({ job }: { job: string }): ReactNode {
  const t = useTranslations("job.pause");
  return (
    <ActionButton icon={Play} action={() => callApi("POST", `${jobPath(job)}/unpause`, {})}>
      {t("lift")}
    </ActionButton>
  );
}
