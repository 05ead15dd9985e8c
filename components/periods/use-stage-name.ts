import { useTranslations } from "next-intl";

const DEFAULT_NAMES = ["fetch", "aggregate", "save", "notify"] as const;

/** The four default stages have a name in each language. Any other is shown as the job spells it. */
export function useStageName(): (name: string) => string {
  const t = useTranslations("states.defaultStage");
  return (name) => {
    const known = DEFAULT_NAMES.find((candidate) => candidate === name);
    return known ? t(known) : name;
  };
}
