import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useConnectors } from "@/components/shell/connectors";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextField, ZoneField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { usePreferences } from "@/components/ui/preferences-context";
import type { ConnectionField, PolledSourceView, SourceForm } from "@/lib/protocol/sources";

function SettingInput({ field, stored }: { field: ConnectionField; stored: PolledSourceView["settings"] }): ReactNode {
  const t = useTranslations("sources.edit");
  const locale = useLocale();
  const { ownZone } = usePreferences();
  const { name, type, placeholder } = field;
  const input = { name, placeholder, label: field.label[locale], hint: field.hint?.[locale] };
  if (type === "timeZone") return <ZoneField {...input} defaultValue={stored?.[name] ?? ownZone} />;
  if (type !== "secret")
    return <TextField {...input} type={type} defaultValue={stored?.[name]} autoComplete="off" required />;
  const hint = stored ? t("keepKey") : input.hint;
  return <TextField {...input} hint={hint} type="password" autoComplete="new-password" required={!stored} />;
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
      trigger={<Button size={source && "small"}>{source ? t("edit.open") : `${add}…`}</Button>}
      title={source ? t("edit.title", { name: source.name }) : add}
      description={t("add.description")}
      submitLabel={t(source ? "edit.submit" : "add.submit")}
      onSubmit={(values) =>
        source ? callApi("PATCH", `/${kind}/${source.id}`, values) : callApi("POST", `/${kind}`, values)
      }
    >
      {!source && <TextField label={t("add.name")} name="name" defaultValue={title} autoComplete="off" required />}
      {form.fields.map((field) => (
        <SettingInput key={field.name} field={field} stored={source?.settings ?? null} />
      ))}
    </FormDialog>
  );
}
