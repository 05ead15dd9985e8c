import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/current-user";
import { Fact } from "@/components/ui/facts";
import { IdList, ItemsPending } from "./item-rows";
import { useCountWords, useItemPage } from "./use-items";

const MOST_SHOWN = 10;

function VanishedIds({ stage, total }: { stage: string; total: number }): ReactNode {
  const page = useItemPage({ stage, state: "vanished" }, MOST_SHOWN);
  return page.items ? <IdList ids={page.items.map(({ id }) => id)} total={total} /> : <ItemsPending page={page} />;
}

/** A stage's counts, as evidence for a question about it, and with `vanished` the IDs that left its list. */
export function ItemsEvidence({ stage, vanished }: { stage: string; vanished?: boolean }): ReactNode {
  const t = useTranslations("batch");
  const countWords = useCountWords();
  const seesIds = useHasRole("responder");
  const items = useDecisionPage().decision.items.find((each) => each.stage === stage);
  if (!items) return null;
  return (
    <>
      <Fact label={t("summary")}>{countWords(items)}</Fact>
      {vanished && items.vanished > 0 && (
        <Fact label={t("choice", { name: t("state.vanished"), count: items.vanished })}>
          {seesIds ? <VanishedIds stage={stage} total={items.vanished} /> : t("idsForResponders")}
        </Fact>
      )}
    </>
  );
}
