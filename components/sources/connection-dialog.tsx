import { useLocale, useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { useConnectors } from "@/components/shell/connectors";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { SelectField, TextArea, TextField, ZoneField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { usePreferences } from "@/components/ui/preferences-context";
import type { ConnectionField, PolledSourceView, SourceForm } from "@/lib/protocol/sources";

type Stored = PolledSourceView["settings"];

const LONGEST_SECRET = 100_000;

function SettingInput({ field, stored }: { field: ConnectionField; stored: Stored }): ReactNode {
  const t = useTranslations("sources.edit");
  const locale = useLocale();
  const { ownZone } = usePreferences();
  const { name, type, placeholder, optional, when } = field;
  const label = optional ? t("optional", { label: field.label[locale] }) : field.label[locale];
  const input = { name, placeholder, label, hint: field.hint?.[locale], required: !optional };
  if (type === "timeZone") return <ZoneField {...input} defaultValue={stored?.[name] ?? ownZone} />;
  if (type !== "secret") return <TextField {...input} type={type} defaultValue={stored?.[name]} autoComplete="off" />;
  const isKept = !!stored && (!when || stored[when.field] === when.is);
  const secret = isKept ? { ...input, hint: t("keepKey"), required: false } : input;
  if (!field.multiline) return <TextField {...secret} type="password" autoComplete="new-password" />;
  return <TextArea {...secret} rows={5} maxLength={LONGEST_SECRET} spellCheck={false} autoComplete="off" />;
}

function SettingInputs({ fields, stored }: { fields: ConnectionField[]; stored: Stored }): ReactNode {
  const locale = useLocale();
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const valueOf = (name: string): string | undefined =>
    chosen[name] ?? stored?.[name] ?? fields.find((field) => field.name === name)?.choices?.[0]?.value;
  return fields.map((field) => {
    const { name, when, choices } = field;
    if (when && valueOf(when.field) !== when.is) return null;
    if (!choices) return <SettingInput key={name} field={field} stored={stored} />;
    return (
      <SelectField
        key={name}
        name={name}
        label={field.label[locale]}
        hint={field.hint?.[locale]}
        options={choices.map(({ value, label }) => [value, label[locale]])}
        value={valueOf(name)}
        onChange={(event) => setChosen({ ...chosen, [name]: event.target.value })}
      />
    );
  });
}

/** An optional setting that is left blank is taken away. A blank secret is kept. */
function blanksOf({ fields }: SourceForm): Record<string, null> {
  return Object.fromEntries(
    fields.filter(({ optional, type }) => optional && type !== "secret").map(({ name }) => [name, null]),
  );
}

interface Props {
  kind: string;
  form: SourceForm;
  /** With none, it adds one. */
  source?: PolledSourceView;
}

export function ConnectionDialog({ kind, form, source }: Props): ReactNode {
  const t = useTranslations("sources");
  const add = form.add[useLocale()];
  const title = useConnectors()(kind)?.title;
  return (
    <FormDialog
      wide
      trigger={<Button size={source && "small"}>{source ? t("edit.open") : `${add}…`}</Button>}
      title={source ? t("edit.title", { name: source.name }) : add}
      description={t("add.description")}
      submitLabel={t(source ? "edit.submit" : "add.submit")}
      onSubmit={(values) =>
        source
          ? callApi("PATCH", `/${kind}/${source.id}`, { ...blanksOf(form), ...values })
          : callApi("POST", `/${kind}`, values)
      }
    >
      <div className="grid grid-cols-1 items-start gap-4 sm:grid-cols-2 sm:*:last:col-span-2 sm:*:has-[textarea]:col-span-2">
        {!source && <TextField label={t("add.name")} name="name" defaultValue={title} autoComplete="off" required />}
        <SettingInputs fields={form.fields} stored={source?.settings ?? null} />
      </div>
    </FormDialog>
  );
}
