import { Pause, Play } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextArea, TextField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { fromLocalInput, toLocalInput } from "@/components/ui/local-time";
import { usePreferences } from "@/components/ui/preferences-context";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";

function PauseFields({ pause }: Pick<JobView, "pause">): ReactNode {
  const t = useTranslations("job.pause");
  const { ownZone } = usePreferences();
  return (
    <>
      <TextArea label={t("reason")} name="reason" required defaultValue={pause?.reason ?? ""} />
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

/** Pauses the job, or changes the reason and the end of its pause. */
export function PauseDialog({ job: { name, pause } }: { job: JobView }): ReactNode {
  const t = useTranslations("job.pause");
  return (
    <FormDialog
      trigger={
        <Button>
          {!pause && <Pause />}
          {t(pause ? "change" : "open")}
        </Button>
      }
      title={t(pause ? "changeTitle" : "title")}
      description={t("description")}
      editing={pause}
      onSubmit={({ reason, until = "" }) =>
        callApi("POST", `${jobPath(name)}/pause`, { reason, until: fromLocalInput(until) })
      }
    >
      <PauseFields pause={pause} />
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
