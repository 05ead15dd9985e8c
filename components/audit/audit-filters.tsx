import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { SelectField, TextField, type Option } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { fromLocalInput, toLocalInput } from "@/components/ui/local-time";
import { usePreferences } from "@/components/ui/preferences-context";
import { AUDIT_ACTIONS } from "@/lib/protocol/audit";
import type { AuditParams } from "./audit-params";

interface Props {
  params: AuditParams;
  actors: { id: string; name: string }[];
  onApply: (chosen: Omit<AuditParams, "q" | "cursor">) => void;
  onClear?: () => void;
}

function chosenIn({ actor, action, job, period, from = "", to = "" }: FormValues): Parameters<Props["onApply"]>[0] {
  return {
    actor: actor ?? null,
    action: AUDIT_ACTIONS.find((known) => known === action) ?? null,
    job: job ?? null,
    period: period ?? null,
    from: fromLocalInput(from) ?? null,
    to: fromLocalInput(to) ?? null,
  };
}

/** An action's words follow a name: "handed off", "が引き継ぎました". */
function standingAlone(words: string): string {
  return words.replace(/^が/, "").replace(/^./, (first) => first.toUpperCase());
}

export function AuditFilters({ params, actors, onApply, onClear }: Props): ReactNode {
  const t = useTranslations("audit.filter");
  const actionWords = useTranslations("history.action");
  const { ownZone } = usePreferences();
  const { actor, action, job, period, from, to } = params;
  const local = (at: string | null): string => (at ? toLocalInput(at, ownZone) : "");
  // An address may name a token, which is not among the people.
  const unlisted: Option[] = actor && !actors.some(({ id }) => id === actor) ? [[actor, actor]] : [];
  const people: Option[] = [["", t("anyone")], ...actors.map(({ id, name }): Option => [id, name]), ...unlisted];
  const actions: Option[] = [
    ["", t("anyAction")],
    ...AUDIT_ACTIONS.map((code): Option => [code, standingAlone(actionWords(code))]),
  ];

  return (
    <Form aria-label={t("title")} className="space-y-3" onSubmit={(values) => onApply(chosenIn(values))}>
      {/* The key fills the fields afresh when the address changes, as after Back or Clear. */}
      <div
        key={JSON.stringify([actor, action, job, period, from, to, ownZone])}
        className="grid grid-cols-2 gap-3 md:grid-cols-3 xl:grid-cols-[repeat(4,minmax(0,1fr))_auto_auto]"
      >
        <SelectField label={t("actor")} name="actor" defaultValue={actor ?? ""} options={people} />
        <SelectField label={t("action")} name="action" defaultValue={action ?? ""} options={actions} />
        <TextField label={t("job")} name="job" defaultValue={job ?? ""} maxLength={200} />
        <TextField label={t("period")} name="period" defaultValue={period ?? ""} maxLength={200} />
        <TextField
          label={t("from")}
          name="from"
          type="datetime-local"
          defaultValue={local(from)}
          className="max-sm:col-span-2"
        />
        <TextField
          label={t("to")}
          name="to"
          type="datetime-local"
          defaultValue={local(to)}
          className="max-sm:col-span-2"
        />
      </div>
      <div className="flex flex-wrap items-center gap-2">
        <Button type="submit" variant="primary">
          {t("apply")}
        </Button>
        {onClear && <Button onClick={onClear}>{t("clear")}</Button>}
        <span className="ml-auto text-xs text-muted">{t("zone", { zone: ownZone })}</span>
      </div>
    </Form>
  );
}
