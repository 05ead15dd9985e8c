import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CheckField } from "@/components/ui/fields";
import type { OrderView } from "@/lib/protocol/orders";

interface Props {
  /** The names of the variables that have other values in the job's latest start. */
  changed: string[];
  /** Earlier ones, which a host may have declined for want of the period's own values. */
  orders: OrderView[];
  checked: boolean;
  onChange: (checked: boolean) => void;
}

/** A resume has the variables of its own period, unless a person wants a setting that has been repaired since. */
export function LatestVariables({ changed, orders, checked, onChange }: Props): ReactNode {
  const t = useTranslations("resume.variables");
  const lacksOwn = orders.some(
    ({ decline }) => decline?.code === "variables_vary" || decline?.code === "no_environment",
  );
  if (changed.length === 0 && !lacksOwn) return null;
  return (
    <div className="space-y-2 rounded-lg bg-sunken px-3 py-2.5 text-sm">
      {changed.length > 0 && (
        <p>
          {t("changed")}
          <span className="block font-mono text-xs/5 font-medium wrap-anywhere">{changed.join(", ")}</span>
        </p>
      )}
      <CheckField
        label={t("useLatest")}
        hint={t("useLatestHint")}
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
        // Enter in a form's checkbox would confirm the resume.
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
    </div>
  );
}
