import { Plus, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ErrorsAt, TextField } from "@/components/ui/fields";
import { FormSection } from "@/components/ui/form";
import type { CustomCheck } from "@/lib/rules/decision/types";
import type { DraftProps } from "./draft";

export function CheckFields({ draft: { checks }, edit }: DraftProps): ReactNode {
  const t = useTranslations("jobForm.checks");
  const change = (index: number, check: CustomCheck): void => edit({ checks: checks.with(index, check) });
  // Never an earlier question's ID, or its answer would pass for this one's.
  const add = (): void => edit({ checks: [...checks, { id: Date.now().toString(36), question: "" }] });
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      {checks.map((check, index) => (
        <div key={check.id} className="flex items-end gap-1">
          <div className="grid min-w-0 flex-1 gap-2 sm:grid-cols-2">
            <TextField
              label={t("question")}
              path={`checks.${index}.question`}
              required
              maxLength={300}
              value={check.question}
              onChange={(event) => change(index, { ...check, question: event.target.value })}
            />
            <TextField
              label={t("howToCheck")}
              path={`checks.${index}.howToCheck`}
              value={check.howToCheck ?? ""}
              onChange={(event) => change(index, { ...check, howToCheck: event.target.value })}
            />
          </div>
          <Button variant="quiet" aria-label={t("remove")} onClick={() => edit({ checks: checks.toSpliced(index, 1) })}>
            <Trash2 />
          </Button>
        </div>
      ))}
      <ErrorsAt path="checks" label={t("title")} />
      <Button icon={Plus} onClick={add}>
        {t("add")}
      </Button>
    </FormSection>
  );
}
