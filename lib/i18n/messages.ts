import { en } from "./en";
import { ja } from "./ja";
import type { Locale } from "./locales";

export type Messages = typeof en;

// The English literals give each message's argument types; a test holds that the Japanese ones take the same.
export const MESSAGES: Record<Locale, Messages> = { en, ja: ja as Messages };

declare module "next-intl" {
  interface AppConfig {
    Locale: Locale;
    Messages: Messages;
  }
}
