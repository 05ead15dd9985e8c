import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useStageName } from "@/components/periods/stages";
import { CheckField } from "@/components/ui/fields";
import { LinkedText } from "@/components/ui/linked-text";
import type { PlanPreview } from "@/lib/protocol/plans";
import type { SharedItem } from "@/lib/rules/plans/types";

interface Props {
  checklist: PlanPreview["checklist"];
  ticked: string[];
  /** How many steps would run. */
  total: number;
  help: string;
  disabled: boolean;
  onChange: (ticked: string[]) => void;
}

/** One tick for each question, and none for all: each has to be read. */
export function SharedChecklist({ checklist, ticked, total, help, disabled, onChange }: Props): ReactNode {
  const t = useTranslations("plans");
  const stageName = useStageName();

  function wordsOf(entry: SharedItem): { question: string; how?: string } {
    if (entry.kind === "custom")
      return { question: `${entry.job}: ${entry.check.question}`, how: entry.check.howToCheck };
    const values = entry.kind === "repeat" ? { job: entry.job, stage: stageName(entry.stage) } : { job: "", stage: "" };
    return { question: t(`question.${entry.kind}.question`, values), how: t(`question.${entry.kind}.how`) };
  }

  if (checklist.length === 0) return null;
  return (
    <fieldset disabled={disabled} className="min-w-0">
      <legend className="px-4 pb-2.5 text-sm text-muted">{help}</legend>
      {checklist.map((entry) => {
        const { item, steps } = entry;
        const { question, how } = wordsOf(entry);
        return (
          <div key={item} data-item={item} className="border-t border-line px-4 py-2">
            <CheckField
              className={disabled ? undefined : "cursor-pointer"}
              label={question}
              hint={
                <>
                  {how && <LinkedText text={how} />} {steps < total && t("confirm.covers", { count: steps, total })}
                </>
              }
              checked={ticked.includes(item)}
              onChange={({ target }) =>
                onChange(target.checked ? [...ticked, item] : ticked.filter((other) => other !== item))
              }
            />
          </div>
        );
      })}
    </fieldset>
  );
}
