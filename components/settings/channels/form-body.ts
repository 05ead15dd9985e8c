import type { FormValues } from "@/components/ui/form";
import type { SettingField } from "@/lib/protocol/channels";

function linesOf(text = "", between = /\n/): string[] {
  return text
    .split(between)
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Undefined keeps what is stored, and null clears it. */
function settingOf({ name, type }: SettingField, values: FormValues): unknown {
  const text = values[`settings.${name}`];
  if (type === "secret") return text ?? (values[`clear.${name}`] ? null : undefined);
  if (text === undefined) return null;
  if (type === "list") return linesOf(text, /[\n,;]/);
  return type === "number" ? Number(text) : text;
}

/** The channel's form, as the API takes it. */
export function formBody(fields: SettingField[], values: FormValues): object {
  const { name, audience, jobs, tags, locale, timeZone, summaryAt = null, quietFrom, quietTo } = values;
  return {
    name,
    settings: Object.fromEntries(fields.map((field) => [field.name, settingOf(field, values)])),
    rules: {
      audience,
      jobs: linesOf(jobs),
      tags: linesOf(tags),
      locale,
      timeZone,
      summaryAt,
      quietHours: quietFrom ? { from: quietFrom, to: quietTo } : null,
    },
  };
}
