import { LOCALES, type Locale } from "@/lib/i18n/locales";

/** After the `#`, so that the token reaches no proxy's log. */
export function wallLink(origin: string, token: string, lang: Locale): string {
  return `${origin}/wall#${new URLSearchParams({ token, lang })}`;
}

/** Reads what the link carries, and takes it out of the address bar. */
export function takeWallLink(): { token: string | null; locale: Locale | undefined } {
  const carried = new URLSearchParams(location.hash.slice(1));
  if (location.hash) history.replaceState(history.state, "", location.pathname);
  return { token: carried.get("token"), locale: LOCALES.find((locale) => locale === carried.get("lang")) };
}
