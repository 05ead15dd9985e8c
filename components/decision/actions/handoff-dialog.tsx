import { useTranslations } from "next-intl";
import type { ReactElement, ReactNode } from "react";
import { PeriodDialog } from "@/components/decision/period-dialog";
import { useItemWords } from "@/components/decision/use-item-words";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useCurrentUser } from "@/components/shell/current-user";
import { SelectField, TextArea, type Option } from "@/components/ui/fields";

export function HandoffDialog({ trigger }: { trigger: ReactElement }): ReactNode {
  const t = useTranslations("ways.handoff");
  const recipient = useTranslations("handoffs.recipient");
  const user = useCurrentUser();
  const wordsOf = useItemWords();
  const { decision, people } = useDecisionPage();
  const others = people
    .filter(({ id }) => id !== user.id)
    .map(({ id, name, joined }): Option => [id, joined ? name : recipient("notJoined", { name })]);
  const unsettled = [...new Set(decision.gate.handOffCauses.map(({ item }) => wordsOf(item).question))];
  return (
    <PeriodDialog trigger={trigger} title={t("title")} description={t("description")} path="/handoffs">
      <SelectField
        label={t("to")}
        name="to"
        hint={people.some(({ joined }) => !joined) && recipient("notJoinedHint")}
        options={[["", recipient("choose")], ...others, [user.id, t("myself", { name: user.name })]]}
        required
      />
      <TextArea
        label={t("condition")}
        name="condition"
        defaultValue={unsettled.length > 0 ? t("usualCondition", { questions: unsettled.join(" ") }) : ""}
        required
      />
    </PeriodDialog>
  );
}
