import { useTranslations } from "next-intl";
import { use, type ReactNode } from "react";
import { HeldNotepads } from "@/components/shell/restore-holds";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { jobPath } from "@/lib/protocol/links";

export function ConfirmNotepad({ job }: { job: string }): ReactNode {
  const t = useTranslations("restore.confirm");
  if (!use(HeldNotepads).includes(job)) return null;
  const dialog = (
    <FormDialog
      trigger={<Button variant="primary">{t("open")}</Button>}
      title={t("question", { job })}
      description={t("description")}
      submitLabel={t("open")}
      onSubmit={() => callApi("POST", `${jobPath(job)}/notepad/confirm`, {})}
    />
  );
  return (
    <Notice tone="tone-blue" title={t("title")} actions={dialog}>
      {t("steps")}
    </Notice>
  );
}
