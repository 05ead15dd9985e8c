import { useTranslations } from "next-intl";
import { type ReactElement, type ReactNode, useState } from "react";
import { CatchUpFields, type NotepadEdits } from "@/components/notepad/catch-up-fields";
import { TextArea, TextField } from "@/components/ui/fields";
import { useDecisionPage } from "./decision-context";
import { PeriodDialog } from "./period-dialog";

export function CloseDialog({ as, trigger }: { as: "done" | "by_hand" | "skipped"; trigger: ReactElement }): ReactNode {
  const t = useTranslations("ways");
  const { notepad } = useDecisionPage().job;
  const [edits, setEdits] = useState<NotepadEdits>([]);
  return (
    <PeriodDialog
      trigger={trigger}
      title={t(`${as}.title`)}
      description={t(`${as}.description`)}
      path="/closures"
      onOpen={() => setEdits([])}
      body={(values) => ({ ...values, as, notepad: edits.length > 0 ? Object.fromEntries(edits) : undefined })}
    >
      <TextArea label={t("reason")} name="reason" defaultValue={as === "done" ? t("done.usualReason") : ""} required />
      {as === "by_hand" && (
        <TextField label={t("by_hand.reference")} hint={t("by_hand.referenceHint")} name="reference" required />
      )}
      {notepad && as !== "skipped" && <CatchUpFields notepad={notepad} edits={edits} onChange={setEdits} />}
    </PeriodDialog>
  );
}
