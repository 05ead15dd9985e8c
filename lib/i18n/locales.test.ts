import { expect, test } from "vitest";
import { chooseLocale } from "./locales";

test.each([
  ["a choice beats the browser", "en", "ja", "en"],
  ["a region does not matter", undefined, "ja-JP,en;q=0.8", "ja"],
  ["weights beat order", undefined, "en;q=0.3, ja;q=0.9", "ja"],
  ["a language that we lack is passed over", undefined, "fr,ja;q=0.5", "ja"],
  ["a refused language is not chosen", undefined, "ja;q=0", "en"],
  ["a broken cookie is ignored", "xx", "ja", "ja"],
  ["English where nothing is said", undefined, null, "en"],
])("%s", (_, chosen, header, locale) => {
  expect(chooseLocale(chosen, header)).toBe(locale);
});
