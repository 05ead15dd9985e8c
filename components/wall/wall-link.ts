import { parseAsText } from "@/components/ui/list-params";
import { LOCALES, type Locale } from "@/lib/i18n/locales";

/** The token comes after the `#`, so that it reaches no proxy's log. The tag comes before, so that it stays in the address. */
export function wallLink(origin: string, token: string, lang: Locale, tag: string): string {
  return `${origin}/wall${tag ? `?${new URLSearchParams({ tag })}` : ""}#${new URLSearchParams({ token, lang })}`;
}

/** Reads what the link carries, and takes all but the tag out of the address bar. */
export function takeWallLink(): { token: string | null; locale: Locale | undefined; tag: string | undefined } {
  const carried = new URLSearchParams(location.hash.slice(1));
  if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
  return {
    token: carried.get("token"),
    locale: LOCALES.find((locale) => locale === carried.get("lang")),
    tag: parseAsText.parse(new URLSearchParams(location.search).get("tag") ?? "")?.trim(),
  };
}
