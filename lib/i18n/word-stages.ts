import type { Translator } from "./translator";
import { wordStage } from "./word-statement";

/** The first few of a list, and how many more there are. */
export function wordFew(t: Translator, words: string[], most: number): string {
  // "And 1 more" is no shorter than the name that it hides.
  const shown = words.length > most + 1 ? words.slice(0, most) : words;
  const names = shown.join(t("common.listSeparator"));
  return shown === words ? names : t("chains.andMore", { names, count: words.length - most });
}

/** Names stages within a sentence. */
export function wordStages(t: Translator, names: string[], most = 3): string {
  return wordFew(
    t,
    names.map((name) => wordStage(t, name)),
    most,
  );
}
