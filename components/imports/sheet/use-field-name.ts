import { useTranslations } from "next-intl";

/** A record's field, by its path in the API. */
export function useFieldName(): (field: string) => string {
  const t = useTranslations("importing.field");
  return (field) => {
    const key = field.replace(".", "_") as Parameters<typeof t>[0];
    return t.has(key) ? t(key) : field;
  };
}
