export const LOCALES = ["en", "ja"] as const;
export type Locale = (typeof LOCALES)[number];

/** Each language under its own name, so that a reader can find theirs from the other. */
export const LOCALE_NAMES: Record<Locale, string> = { en: "English", ja: "日本語" };

function asLocale(tag: string | undefined): Locale | undefined {
  return LOCALES.find((locale) => locale === tag);
}

/** The reader's own choice, else the language that their browser likes best among ours. */
export function chooseLocale(chosen: string | undefined, acceptLanguage: string | null): Locale {
  const wishes = (acceptLanguage ?? "").split(",").map((wish) => ({
    locale: asLocale(
      wish
        .trim()
        .toLowerCase()
        .split(/[-;\s]/)[0],
    ),
    weight: Number(/;\s*q=([\d.]+)/.exec(wish)?.[1] ?? 1),
  }));
  const best = wishes.filter(({ locale, weight }) => locale && weight > 0).sort((a, b) => b.weight - a.weight)[0];
  return asLocale(chosen) ?? best?.locale ?? "en";
}
