import { Pause, Play } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { jobPath } from "@/lib/links";

export function PauseDialog({ job }: { job: string }): ReactNode {
  const t = useTranslations("job.pause");
  return (
    <FormDialog
      trigger={
        <Button>
          <Pause />
          {t("open")}
        </Button>
      }
      title={t("title")}
      description={t("description")}
      onSubmit={(values) => callApi("POST", `${jobPath(job)}/pause`, values)}
    >
      <TextArea label={t("reason")} name="reason" />
    </FormDialog>
  );
}

export function UnpauseButton({ job }: { job: string }): ReactNode {
  const t = useTranslations("job.pause");
  return (
    <ActionButton action={() => callApi("POST", `${jobPath(job)}/unpause`, {})}>
      <Play />
      {t("lift")}
    </ActionButton>
  );
}
