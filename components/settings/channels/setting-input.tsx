import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CheckField, SelectField, TextArea, TextField } from "@/components/ui/fields";
import type { ChannelView, SettingField } from "@/lib/protocol/channels";

const WIDE = ["url", "secret", "baseUrl", "routingKey", "to"];

export function SettingInput({ field, channel }: { field: SettingField; channel?: ChannelView }): ReactNode {
  const t = useTranslations("channels");
  const { name, type, optional, choices = [], preset } = field;
  const stored = channel?.settings[name] ?? preset ?? "";
  const label = optional ? t("form.optional", { label: t(`setting.${name}`) }) : t(`setting.${name}`);
  const className = clsx(WIDE.includes(name) && "sm:col-span-2");
  const input = {
    label,
    name: `settings.${name}`,
    defaultValue: Array.isArray(stored) ? stored.join("\n") : String(stored),
    required: !optional,
    autoComplete: "off",
    spellCheck: false,
  };

  if (type === "choice") {
    const options = choices.map((choice) => [choice, t(`security.${choice}`)] as const);
    return <SelectField {...input} defaultValue={input.defaultValue || undefined} options={options} />;
  }
  if (type === "list") return <TextArea {...input} className={className} rows={2} hint={t("form.onePerLine")} />;
  if (type !== "secret") return <TextField {...input} className={className} type={type} />;

  const kept = channel?.secrets.includes(name);
  return (
    <div className={clsx("space-y-1", className)}>
      <TextField
        {...input}
        type="password"
        // Or the browser would fill in the admin's own.
        autoComplete="new-password"
        required={!optional && !kept}
        hint={t(kept ? "form.secretKept" : "form.secretNew")}
      />
      {kept && optional && (
        <CheckField name={`clear.${name}`} label={t(name === "secret" ? "form.renew" : "form.clear")} />
      )}
    </div>
  );
}
