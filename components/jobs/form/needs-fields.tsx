import { Plus, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { useId, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ErrorsAt, TextField } from "@/components/ui/fields";
import { FormSection } from "@/components/ui/form";
import { useApiRead } from "@/components/ui/use-api";
import type { JobView } from "@/lib/protocol/jobs";
import type { Page } from "@/lib/protocol/periods";
import type { DraftProps } from "./draft";
import { NumberField } from "./number-field";

/** `job` is the job's own name, which is absent until it has first been saved. */
export function NeedsFields({ job, system, ...props }: DraftProps & { job?: string; system?: string }): ReactNode {
  const t = useTranslations("chains.form");
  const { draft, edit } = props;
  const { needs } = draft;
  const listId = useId();
  // The list is long, so it is read only once somebody edits. A job that it lacks can still be typed.
  const [editing, setEditing] = useState(false);
  const { data } = useApiRead<Page<JobView>>(editing ? "/jobs?limit=1000" : null, { typed: false });
  const others = (data?.items ?? []).map(({ name }) => name).filter((name) => name !== job && !needs.includes(name));
  return (
    <FormSection title={t("title")} lead={system ? t("leadInSystem", { system }) : t("lead")}>
      {needs.map((name, index) => (
        <div key={index} className="flex items-end gap-1">
          <TextField
            className="flex-1 sm:max-w-sm"
            label={t("needed", { number: index + 1 })}
            placeholder={t("choose")}
            path={`needs.${index}`}
            list={listId}
            required
            maxLength={200}
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            // Only a row that has just been added is blank.
            autoFocus={name === ""}
            value={name}
            onFocus={() => setEditing(true)}
            onChange={(event) => edit({ needs: needs.with(index, event.target.value) })}
          />
          <Button
            variant="quiet"
            aria-label={t("remove", { number: index + 1 })}
            onClick={() => edit({ needs: needs.toSpliced(index, 1) })}
          >
            <Trash2 />
          </Button>
        </div>
      ))}
      <datalist id={listId}>
        {others.sort().map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <ErrorsAt path="needs" label={t("title")} />
      {needs.length > 0 && <p className="text-xs text-muted">{t("hint")}</p>}
      <Button icon={Plus} onClick={() => edit({ needs: [...needs, ""] })}>
        {t("add")}
      </Button>
      {needs.length > 0 && (
        <div className="sm:max-w-sm">
          <NumberField name="waitSeconds" {...props} />
        </div>
      )}
    </FormSection>
  );
}
