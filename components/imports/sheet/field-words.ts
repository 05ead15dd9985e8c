import { useTranslations } from "next-intl";
import { useStageName } from "@/components/periods/stages";
import { useFormatTime } from "@/components/ui/time";
import type { EffectState, RunStatus } from "@/lib/rules/decision/report";

/** A record's field, by its path in the API. */
export function useFieldName(): (field: string) => string {
  const t = useTranslations("importing.field");
  return (field) => {
    const key = field.replace(".", "_") as Parameters<typeof t>[0];
    return t.has(key) ? t(key) : field;
  };
}

/** A field's value in the words that the other pages use. */
export function useValueName(): (field: string, value: string | null) => string {
  const t = useTranslations();
  const stageName = useStageName();
  const formatTime = useFormatTime();
  return (field, value) => {
    if (value === null) return t("importing.corrections.blank");
    if (field === "external") return t(`states.effect.${value as EffectState}`);
    if (field === "status") return t(`states.runStatus.${value as RunStatus}`);
    if (field.endsWith("Stage")) return stageName(value);
    return field.endsWith("At") ? formatTime(value, true) : value;
  };
}

/** What a word of a sheet can mean. Null is a blank. */
export function useMeaningName(): (field: string, meaning: string | null) => string {
  const t = useTranslations("importing.meaning");
  return (field, meaning) => {
    const kind = field === "outcome" ? "status" : field.replace(".", "_");
    return t((meaning === null ? "blank" : `${kind}.${meaning}`) as Parameters<typeof t>[0]);
  };
}
