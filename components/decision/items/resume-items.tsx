import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { Notice } from "@/components/ui/notice";
import { countToTry } from "@/lib/protocol/count-to-try";
import type { StageItemsView } from "@/lib/protocol/items";
import { useCountWords, useVerb } from "./use-items";

/** What a resume does with one stage's items. */
export function ResumeItems({ items, named }: { items: StageItemsView; named: boolean }): ReactNode {
  const t = useTranslations("batch");
  const { decision } = useDecisionPage();
  const { stage, source, leftOut } = items;
  const verb = useVerb()(stage);
  const countWords = useCountWords();
  const stageName = useStageName();
  const repeats = decision.repeatStages.includes(stage);
  const done = repeats ? 0 : items.done;
  const count = countToTry(decision, items);
  const skipped = { ...items, done, inDoubt: 0, refused: 0, notTried: 0 };
  return (
    <div className="space-y-2 text-sm">
      {named && <p className="font-medium">{t("ofStage", { stage: stageName(stage) })}</p>}
      <div className="grid grid-cols-2 gap-2 *:rounded-lg *:px-3 *:py-2.5">
        <div className="tone-blue bg-tone-soft">
          <p className="text-base font-semibold text-tone tabular-nums">
            {t(source === "list" ? "resume.toTry" : "resume.toTryUnknown", { count, verb })}
          </p>
          <p className="text-xs text-muted">{t(source === "list" ? "resume.newIds" : "resume.whatever", { verb })}</p>
        </div>
        <div className="bg-sunken">
          <p className="text-base font-semibold tabular-nums">{t("resume.skipped", { count: done + leftOut })}</p>
          <p className="text-xs text-muted">
            {leftOut === 0 && done > 0 ? t("resume.already", { verb }) : countWords(skipped)}
          </p>
        </div>
      </div>
      {repeats && <Notice tone="tone-amber">{t("resume.repeats", { count: items.done, verb })}</Notice>}
    </div>
  );
}
