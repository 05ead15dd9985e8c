import { translator, type Translator } from "@/lib/i18n/translator";
import { usePreferences } from "./preferences-context";

/** For words that a page shares with messages and files. */
export function useTranslator(): Translator {
  return translator(usePreferences().locale);
}
