import { createTranslator } from "next-intl";
import type { Locale } from "./locales";
import { MESSAGES, type Messages } from "./messages";

export type Translator = ReturnType<typeof createTranslator<Messages>> & { locale: Locale };

const translators = new Map<Locale, Translator>();

/** For words that are made outside a page, such as an alert's. */
export function translator(locale: Locale): Translator {
  const known =
    translators.get(locale) ??
    Object.assign(createTranslator<Messages>({ locale, messages: MESSAGES[locale] }), { locale });
  translators.set(locale, known);
  return known;
}
