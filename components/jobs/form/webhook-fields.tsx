import { Lock } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/reader";
import { TextField } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import type { DraftProps } from "./draft";
import { NumberField } from "./number-field";

export function WebhookFields(props: DraftProps): ReactNode {
  const t = useTranslations("jobForm.webhook");
  const { draft, edit } = props;
  if (!useHasRole("admin")) return <Notice icon={Lock}>{t("adminsOnly")}</Notice>;
  return (
    <div className="grid gap-4 sm:grid-cols-3">
      <TextField
        className="sm:col-span-2"
        label={t("url")}
        hint={t("urlHint")}
        type="url"
        maxLength={2000}
        autoComplete="off"
        required
        value={draft.webhookUrl}
        onChange={(event) => edit({ webhookUrl: event.target.value })}
      />
      <NumberField name="timeoutSeconds" optional {...props} />
    </div>
  );
}
