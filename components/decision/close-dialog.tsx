import { useTranslations } from "next-intl";
import type { ReactElement, ReactNode } from "react";
import { TextArea, TextField } from "@/components/ui/fields";
import { PeriodDialog } from "./period-dialog";

export function CloseDialog({ as, trigger }: { as: "done" | "by_hand" | "skipped"; trigger: ReactElement }): ReactNode {
  const t = useTranslations("ways");
  return (
    <PeriodDialog
      trigger={trigger}
      title={t(`${as}.title`)}
      description={t(`${as}.description`)}
      path="/closures"
      body={(values) => ({ ...values, as })}
    >
      <TextArea label={t("reason")} name="reason" defaultValue={as === "done" ? t("done.usualReason") : ""} required />
      {as === "by_hand" && (
        <TextField label={t("by_hand.reference")} hint={t("by_hand.referenceHint")} name="reference" required />
      )}
    </PeriodDialog>
  );
}
