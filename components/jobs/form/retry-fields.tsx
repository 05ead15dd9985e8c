import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ChoiceField } from "@/components/ui/choice-field";
import { CheckField } from "@/components/ui/fields";
import { FormSection } from "@/components/ui/form-section";
import { RETRY_CAPS, type DraftProps } from "./draft";
import { NumberField } from "./number-field";

export function RetryFields(props: DraftProps): ReactNode {
  const t = useTranslations("jobForm.retry");
  const { draft, edit } = props;
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      <CheckField
        label={t("retries")}
        hint={t("retriesHint")}
        checked={draft.retries}
        onChange={(event) => edit({ retries: event.target.checked })}
      />
      {draft.retries && (
        <div className="grid gap-4 sm:grid-cols-3">
          {RETRY_CAPS.map((cap) => (
            <NumberField key={cap} name={cap} {...props} />
          ))}
        </div>
      )}
      <ChoiceField
        label={t("overlap.label")}
        value={draft.overlap}
        choices={["hold", "allow"]}
        word={(overlap) => t(`overlap.${overlap}`)}
        onChange={(overlap) => edit({ overlap })}
      />
    </FormSection>
  );
}
