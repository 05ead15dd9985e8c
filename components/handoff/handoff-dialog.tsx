import { useTranslations } from "next-intl";
import type { ReactElement, ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useItemWords } from "@/components/checklist/use-item-words";
import { useDecisionPage } from "@/components/decision/decision-context";
import { useReader } from "@/components/shell/reader";
import { type Option, SelectField, TextArea } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";

export function HandoffDialog({ trigger }: { trigger: ReactElement }): ReactNode {
  const t = useTranslations("ways.handoff");
  const reader = useReader();
  const wordsOf = useItemWords();
  const { decision, people } = useDecisionPage();
  const { job, period, gate } = decision;
  const others = people.filter(({ id }) => id !== reader.id).map(({ id, name }): Option => [id, name]);
  const unsettled = [...new Set(gate.handOffCauses.map(({ item }) => wordsOf(item).question))];
  return (
    <FormDialog
      trigger={trigger}
      title={t("title")}
      description={t("description")}
      onSubmit={(values) => callApi("POST", "/handoffs", { job, period, ...values })}
    >
      <SelectField label={t("to")} name="to" options={[...others, [reader.id, t("myself", { name: reader.name })]]} />
      <TextArea
        label={t("condition")}
        name="condition"
        defaultValue={unsettled.length > 0 ? t("usualCondition", { questions: unsettled.join(" ") }) : ""}
        required
      />
    </FormDialog>
  );
}
