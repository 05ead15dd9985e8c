import { LOCALES, chooseLocale, type Locale } from "@/lib/i18n/locales";

export const THEMES = ["system", "light", "dark"] as const;
export const ZONE_CHOICES = ["job", "mine", "utc"] as const;
export const KEY_CHOICES = ["on", "off"] as const;

/** Kept in cookies, so that the server draws a page right the first time. */
export interface Preferences {
  locale: Locale;
  /** The language that a wall link asked for, which holds on the wall alone. Empty where the wall follows `locale`. */
  wallLocale: Locale | "";
  theme: (typeof THEMES)[number];
  zone: (typeof ZONE_CHOICES)[number];
  keys: (typeof KEY_CHOICES)[number];
  /** The browser's own time zone. */
  ownZone: string;
}

export function cookieName(preference: keyof Preferences): string {
  return `resumegate-${preference}`;
}

function oneOf<Choice extends string>(choices: readonly [Choice, ...Choice[]], value: string | undefined): Choice {
  return choices.find((choice) => choice === value) ?? choices[0];
}

function knownZone(timeZone = "UTC"): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return "UTC";
  }
}

export function parsePreferences(
  cookie: (name: string) => string | undefined,
  acceptLanguage: string | null,
): Preferences {
  return {
    locale: chooseLocale(cookie(cookieName("locale")), acceptLanguage),
    wallLocale: oneOf(["", ...LOCALES], cookie(cookieName("wallLocale"))),
    theme: oneOf(THEMES, cookie(cookieName("theme"))),
    zone: oneOf(ZONE_CHOICES, cookie(cookieName("zone"))),
    keys: oneOf(KEY_CHOICES, cookie(cookieName("keys"))),
    ownZone: knownZone(cookie(cookieName("ownZone"))),
  };
}
