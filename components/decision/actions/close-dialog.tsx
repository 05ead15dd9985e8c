import { useTranslations } from "next-intl";
import { useState, type ReactElement, type ReactNode } from "react";
import { PeriodForm } from "@/components/decision/period-dialog";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Dialog } from "@/components/ui/dialog";
import { TextArea, TextField } from "@/components/ui/fields";
import { CatchUpFields, type NotepadEdit } from "./catch-up-fields";

type Way = "done" | "by_hand" | "skipped";

function notepadFields(edits: NotepadEdit[]): object {
  if (edits.length === 0) return {};
  return {
    notepad: Object.fromEntries(edits.map(({ key, value }) => [key, value])),
    notepadExpect: Object.fromEntries(edits.map(({ key, seen }) => [key, seen])),
  };
}

function CloseForm({ as }: { as: Way }): ReactNode {
  const t = useTranslations("ways");
  const { name, notepad } = useDecisionPage().job;
  const [edits, setEdits] = useState<NotepadEdit[]>([]);
  return (
    <PeriodForm
      submitLabel={t(`${as}.title`)}
      path="/closures"
      body={(values) => ({ ...values, as, ...notepadFields(edits) })}
    >
      <TextArea label={t("reason")} name="reason" defaultValue={as === "done" ? t("done.usualReason") : ""} required />
      {as === "by_hand" && (
        <TextField label={t("by_hand.reference")} hint={t("by_hand.referenceHint")} name="reference" required />
      )}
      {notepad && as !== "skipped" && <CatchUpFields job={name} notepad={notepad} edits={edits} onChange={setEdits} />}
    </PeriodForm>
  );
}

export function CloseDialog({ as, trigger }: { as: Way; trigger: ReactElement }): ReactNode {
  const t = useTranslations("ways");
  return (
    <Dialog trigger={trigger} title={t(`${as}.title`)} description={t(`${as}.description`)}>
      <CloseForm as={as} />
    </Dialog>
  );
}
