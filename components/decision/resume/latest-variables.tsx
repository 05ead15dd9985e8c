import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { CheckField } from "@/components/ui/fields";

/** A resume has the variables of its own period, unless a person wants a setting that has been repaired since. */
export function LatestVariables(props: { checked: boolean; onChange: (checked: boolean) => void }): ReactNode {
  const t = useTranslations("resume.variables");
  const { changedVariables, orders } = useDecisionPage().decision;
  const lacksOwn = orders.some(
    ({ decline }) => decline?.code === "variables_vary" || decline?.code === "no_environment",
  );
  if (changedVariables.length === 0 && !lacksOwn) return null;
  return (
    <div className="space-y-2 rounded-lg bg-sunken px-3 py-2.5 text-sm">
      {changedVariables.length > 0 && (
        <p>
          {t("changed")}
          <span className="block font-mono text-xs/5 font-medium wrap-anywhere">{changedVariables.join(", ")}</span>
        </p>
      )}
      <CheckField
        label={t("useLatest")}
        hint={t("useLatestHint")}
        checked={props.checked}
        onChange={(event) => props.onChange(event.target.checked)}
        // Enter in a form's checkbox would confirm the resume.
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
    </div>
  );
}
