import { createContext, use } from "react";
import { translator, type Translator } from "@/lib/i18n/translator";
import type { Preferences } from "./preferences";

export interface PreferencesControl extends Preferences {
  choose: <Name extends keyof Preferences>(name: Name, value: Preferences[Name]) => void;
}

export const PreferencesContext = createContext<PreferencesControl | null>(null);

export function usePreferences(): PreferencesControl {
  const preferences = use(PreferencesContext);
  if (!preferences) throw new Error("Preferences are only known inside <Document>.");
  return preferences;
}

/** For words that a page shares with messages and files. */
export function useTranslator(): Translator {
  return translator(usePreferences().locale);
}
