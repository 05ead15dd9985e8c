import { createContext, use } from "react";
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
