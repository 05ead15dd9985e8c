import { ListX } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactElement, ReactNode } from "react";
import { PeriodDialog } from "@/components/decision/period-dialog";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import type { StageItemsView } from "@/lib/protocol/items";
import { doubtsItem } from "@/lib/rules/decision/checklist";
import { openItems, skipsDone } from "@/lib/rules/decision/judge-items";
import { IdList } from "./item-rows";
import { batchViews } from "./stage-items";
import type { ItemChoice } from "./use-items";

interface Props {
  stage: string;
  ruling: "leave_out" | "put_back";
  choice: ItemChoice;
  trigger: ReactElement;
}

export function LeaveOutDialog({ stage, ruling, choice, trigger }: Props): ReactNode {
  const t = useTranslations("batch");
  const count = "ids" in choice ? choice.ids.length : choice.count;
  return (
    <PeriodDialog
      trigger={trigger}
      title={t(`${ruling}.title`, { count })}
      description={t(`${ruling}.description`)}
      path="/items/rulings"
      body={({ note }) => ({ stage, ruling, ...choice, note })}
    >
      {"ids" in choice && <IdList ids={choice.ids} />}
      <TextArea label={t(`${ruling}.note`)} name="note" rows={2} required={ruling === "leave_out"} />
    </PeriodDialog>
  );
}

function Offer({ items, cause }: { items: StageItemsView; cause: "cannot_tell" | "items_left" }): ReactNode {
  const t = useTranslations("batch.offer");
  const { stage, cannotTell, unanswered, toTry } = items;
  const count = cause === "cannot_tell" ? cannotTell : openItems(items);
  const values = { count, stage: useStageName()(stage) };
  // Until then, the group of those in doubt also holds items that nobody has looked for.
  if (cause === "cannot_tell" && unanswered > 0) return <Notice icon={ListX}>{t("answerFirst", values)}</Notice>;
  const continues = cause === "cannot_tell" && skipsDone(items) && toTry > 0;
  const dialog = (
    <LeaveOutDialog
      stage={stage}
      ruling="leave_out"
      choice={{ group: cause === "cannot_tell" ? "in_doubt" : "open", count }}
      trigger={<Button>{t("open", values)}</Button>}
    />
  );
  return (
    <Notice icon={ListX} actions={dialog}>
      {continues ? t("andContinue", { ...values, rest: toTry }) : t("only", values)}
    </Notice>
  );
}

/** Where items are the reason for a hand-off, leaving them out is the other way on. */
export function LeaveOutOffers(): ReactNode {
  const { decision } = useDecisionPage();
  const offers = batchViews(decision).flatMap((items) =>
    decision.gate.handOffCauses.flatMap(({ code, item }) =>
      item === doubtsItem(items.stage) && (code === "cannot_tell" || code === "items_left") ? (
        <Offer key={item} items={items} cause={code} />
      ) : (
        []
      ),
    ),
  );
  if (!useHasRole("responder") || offers.length === 0) return null;
  return <div className="space-y-2 border-t border-line p-4">{offers}</div>;
}
