import { useTranslations } from "next-intl";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { itemKind } from "@/lib/rules/decision/checklist";
import { doubtsOf } from "./items/stage-items";

export interface ItemWords {
  question: string;
  /** A few words that name it in a list. */
  short: string;
  how: string | null;
  trap: string | null;
  /** What a No means, and what to do about it. */
  ifNo: string;
}

export function useItemWords(): (item: string) => ItemWords {
  const t = useTranslations("checklist.item");
  const stageName = useStageName();
  const { job, decision } = useDecisionPage();
  return (item) => {
    const found = itemKind(item, { stages: decision.stages, checks: job.checks });
    if (found.kind === "custom") {
      const { question, howToCheck } = found.check;
      return { question, short: question, how: howToCheck ?? null, trap: null, ifNo: t("custom.ifNo") };
    }
    const kind = doubtsOf(decision, item)?.asked === 1 ? "item" : found.kind;
    const word = (part: keyof ItemWords): string =>
      t(`${kind}.${part}`, { stage: stageName(found.stage ?? ""), period: decision.period });
    return {
      question: word("question"),
      short: word("short"),
      how: word("how"),
      trap: word("trap"),
      ifNo: word("ifNo"),
    };
  };
}
