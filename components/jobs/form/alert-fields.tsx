import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ChoiceField } from "@/components/ui/choice-field";
import { TextField } from "@/components/ui/fields";
import { FormSection } from "@/components/ui/form-section";
import type { DraftProps } from "./draft";
import { NumberField } from "./number-field";

export function AlertFields(props: DraftProps): ReactNode {
  const t = useTranslations("jobForm.alerts");
  const { draft, edit } = props;
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      <div className="grid gap-4 sm:grid-cols-2">
        <ChoiceField
          label={t("way.label")}
          value={draft.alerts}
          choices={["page", "summary"]}
          word={(way) => t(`way.${way}`)}
          onChange={(alerts) => edit({ alerts })}
        />
        <NumberField name="alertAfter" {...props} />
        <NumberField name="lateSeconds" {...props} />
        <TextField
          label={t("tags")}
          hint={t("tagsHint")}
          autoCapitalize="off"
          value={draft.typedTags ?? draft.tags.join(", ")}
          onChange={({ target: { value } }) =>
            edit({
              typedTags: value,
              tags: [...new Set(value.split(/[,、，]/).map((tag) => tag.trim()))].filter(Boolean),
            })
          }
        />
      </div>
    </FormSection>
  );
}
