import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextField, ZoneField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { usePreferences } from "@/components/ui/preferences-context";
import type { N8nView } from "@/lib/connectors/n8n/views";

/** With no source, it adds one. */
export function ConnectionDialog({ source }: { source?: N8nView }): ReactNode {
  const t = useTranslations("n8n");
  const { ownZone } = usePreferences();
  return (
    <FormDialog
      trigger={<Button size={source && "small"}>{t(source ? "edit.open" : "add.open")}</Button>}
      title={source ? t("edit.title", { name: source.name }) : t("add.title")}
      description={t("add.description")}
      submitLabel={t(source ? "edit.submit" : "add.submit")}
      onSubmit={(values) => (source ? callApi("PATCH", `/n8n/${source.id}`, values) : callApi("POST", "/n8n", values))}
    >
      {!source && <TextField label={t("form.name")} name="name" defaultValue="n8n" autoComplete="off" required />}
      <TextField
        label={t("form.url")}
        name="url"
        type="url"
        placeholder="https://n8n.example.com"
        defaultValue={source?.settings?.url}
        autoComplete="off"
        required
      />
      <TextField
        label={t("form.apiKey")}
        hint={t(source?.settings ? "edit.keepKey" : "form.apiKeyHint")}
        name="apiKey"
        type="password"
        autoComplete="new-password"
        required={!source?.settings}
      />
      <ZoneField
        label={t("form.timeZone")}
        hint={t("form.timeZoneHint")}
        name="timeZone"
        defaultValue={source?.settings?.timeZone ?? ownZone}
      />
    </FormDialog>
  );
}
