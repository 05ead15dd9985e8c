import { usePreferences } from "@/components/shell/preferences-context";
import { type Translator, translator } from "@/lib/i18n/translator";

/** For words that a page shares with messages and files. */
export function useTranslator(): Translator {
  return translator(usePreferences().locale);
}
