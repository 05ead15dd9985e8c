import { ListChecks, ScanSearch } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { PeriodForm } from "@/components/decision/period-dialog";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Fact, Facts } from "@/components/ui/facts";
import { ChoiceField, SelectField, TextArea, type Option } from "@/components/ui/fields";
import { DialogForm } from "@/components/ui/form-dialog";
import type { ItemView } from "@/lib/protocol/items";
import { ITEM_ANSWERS } from "@/lib/rules/decision/items";
import { IdList } from "./item-rows";
import { tallyOfAnswers } from "./stage-items";
import { useItemPage, useRule } from "./use-items";

const GROUPS = ["in_doubt", "done", "not_tried"] as const;

/** Those that were answered Yes or No are groups too, so that an answer for many can be taken back. */
function AnswerAllForm({ stage }: { stage: string }): ReactNode {
  const t = useTranslations();
  const items = useDecisionPage().decision.items.find((each) => each.stage === stage);
  const { yes = 0, no = 0, cannot_tell: cannotTell = 0 } = items ? tallyOfAnswers(items) : {};
  const counts = { in_doubt: (items?.unanswered ?? 0) + cannotTell, done: yes, not_tried: no };
  const [group, setGroup] = useState(GROUPS.find((each) => counts[each] > 0) ?? "in_doubt");
  const count = counts[group];
  const answers = ITEM_ANSWERS.map((answer): Option => [answer, t(`batch.answerAll.answer.${answer}`)]);
  return (
    <PeriodForm
      submitLabel={t("batch.answerAll.submit", { count })}
      blocked={count === 0}
      path="/items/rulings"
      body={(values) => ({ ...values, stage, group, count })}
    >
      <ChoiceField
        label={t("batch.answerAll.which")}
        value={group}
        choices={GROUPS.filter((each) => counts[each] > 0 || each === group)}
        word={(each) => t(`batch.answerAll.group.${each}`, { count: counts[each] })}
        onChange={setGroup}
      />
      <SelectField
        label={t("batch.answerAll.label")}
        name="ruling"
        required
        options={[["", t("batch.paste.choose")], ...answers]}
      />
      <TextArea label={t("checklist.note")} name="note" rows={2} />
    </PeriodForm>
  );
}

export function AnswerAllDialog({ stage, inDoubt }: { stage: string; inDoubt: number }): ReactNode {
  const t = useTranslations("batch.answerAll");
  const trigger = <Button icon={ListChecks}>{inDoubt > 0 ? t("open", { count: inDoubt }) : t("change")}</Button>;
  return (
    <Dialog trigger={trigger} title={t("title")} description={t("description")}>
      <AnswerAllForm stage={stage} />
    </Dialog>
  );
}

const MOST_FINDINGS = 1000;
const MOST_EXAMPLES = 5;

const isOpenWith = ({ answer, finding }: ItemView, result: "found" | "absent"): boolean =>
  !answer && finding?.result === result;

function FindingsForm({ stage, found, absent }: { stage: string; found: string[]; absent: string[] }): ReactNode {
  const t = useTranslations("batch.findings");
  const rule = useRule(stage);
  // A finding that comes in while the person reads is not part of what they accept.
  const [parts] = useState(
    [
      { ruling: "yes" as const, ids: found },
      { ruling: "no" as const, ids: absent },
    ].filter(({ ids }) => ids.length > 0),
  );
  async function accept(): Promise<void> {
    for (const part of parts) await rule({ ...part, expect: null, note: t("note") });
  }
  return (
    <DialogForm submitLabel={t("submit", { count: parts.flatMap(({ ids }) => ids).length })} onSubmit={accept}>
      <Facts>
        {parts.map(({ ruling, ids }) => (
          <Fact key={ruling} label={t(ruling, { count: ids.length })}>
            <IdList ids={ids} shown={MOST_EXAMPLES} />
          </Fact>
        ))}
      </Facts>
    </DialogForm>
  );
}

/** A finding never answers by itself. This lets a person give the answers that the findings point to. */
export function AcceptFindingsDialog({ stage }: { stage: string }): ReactNode {
  const t = useTranslations("batch.findings");
  const { items = [] } = useItemPage({ stage, state: "in_doubt", withFinding: true }, MOST_FINDINGS);
  const idsWith = (result: "found" | "absent"): string[] =>
    items.filter((item) => isOpenWith(item, result)).map(({ id }) => id);
  const [found, absent] = [idsWith("found"), idsWith("absent")];
  const count = found.length + absent.length;
  if (count === 0) return null;
  return (
    <Dialog
      trigger={<Button icon={ScanSearch}>{t("open", { count })}</Button>}
      title={t("title")}
      description={t("description")}
    >
      <FindingsForm {...{ stage, found, absent }} />
    </Dialog>
  );
}
