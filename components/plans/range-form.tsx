import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import { useId, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ApiFailure } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { CheckField, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { FailureNotice } from "@/components/ui/notice";
import type { FieldError } from "@/lib/base/errors";
import type { PlanRequest } from "@/lib/protocol/plans";

interface Props {
  draft: PlanRequest;
  /** Names of the job's periods, to suggest. */
  periods: string[];
  /** Whether any job needs this one. */
  hasDownstream: boolean;
  edited: boolean;
  /** Why the range that was last applied has no preview. */
  refusals: FieldError[];
  onEdit: (draft: PlanRequest) => void;
  onApply: (request: PlanRequest) => void;
}

/** A typed name is applied on request, because half of one is no period. A switch applies at once. */
export function RangeForm({ draft, periods, hasDownstream, edited, refusals, onEdit, onApply }: Props): ReactNode {
  const t = useTranslations("plans.range");
  const listId = useId();
  const switches = hasDownstream || draft.downstream ? (["downstream", "redo"] as const) : (["redo"] as const);
  return (
    <Form aria-label={t("label")} className={clsx(PANEL, "space-y-2.5 p-4")} onSubmit={() => onApply(draft)}>
      <div className="flex flex-wrap items-start gap-x-3 gap-y-2">
        {(["from", "to"] as const).map((end) => (
          <TextField
            key={end}
            label={t(end)}
            path={end}
            className="flex-1 basis-32"
            required={end === "from"}
            maxLength={200}
            list={listId}
            autoComplete="off"
            spellCheck={false}
            value={draft[end]}
            onChange={({ target }) => onEdit({ ...draft, [end]: target.value })}
          />
        ))}
        <Button type="submit" variant={edited ? "primary" : "plain"} className="max-sm:w-full sm:mt-6">
          {t("update")}
        </Button>
      </div>
      <datalist id={listId}>
        {periods.map((period) => (
          <option key={period} value={period} />
        ))}
      </datalist>
      <div className="flex flex-wrap gap-x-6 gap-y-1">
        {switches.map((name) => (
          <CheckField
            key={name}
            label={t(name)}
            checked={draft[name]}
            onChange={({ target }) => onApply({ ...draft, [name]: target.checked })}
          />
        ))}
      </div>
      {refusals.length > 0 && <FailureNotice title={t("wrong")} failure={new ApiFailure("bad_input", "", refusals)} />}
    </Form>
  );
}
