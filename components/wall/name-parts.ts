/** A word with what separates it from the next. A long word counts as several, and so does text with no spaces. */
const WORD = /(?:\p{Lu}?\p{Ll}{1,8}|\p{Lu}{1,8}(?!\p{Ll})|\d{1,8}|.)\p{M}*[\s\p{P}]*/gsu;

/**
 * Cuts each name into parts that take turns: words that may be shortened, then words that tell it from a name which
 * begins the same. "daily-sales-report-eu" beside "daily-sales-report-us" gives "daily-sales-report-" and "eu".
 */
export function nameParts(names: string[]): Map<string, string[]> {
  const wordsOf = new Map(names.map((name) => [name, name.match(WORD) ?? []]));
  const following = new Map<string, Set<string | undefined>>();
  for (const words of wordsOf.values()) {
    for (let at = 1; at <= words.length; at += 1) {
      const beginning = words.slice(0, at).join("");
      following.set(beginning, (following.get(beginning) ?? new Set()).add(words[at]));
    }
  }
  return new Map(
    [...wordsOf].map(([name, words]) => {
      const parts = [""];
      for (const [at, word] of words.entries()) {
        const beginning = words.slice(0, at).join("");
        // "report-eu" also has to be told from "report", whose last word lacks the separator.
        const extendsAnother = wordsOf.has(beginning.replace(/[\s\p{P}]+$/u, ""));
        const tellsApart = extendsAnother || (following.get(beginning)?.size ?? 0) > 1;
        if (tellsApart === (parts.length % 2 === 0)) parts[parts.length - 1] += word;
        else parts.push(word);
      }
      return [name, parts];
    }),
  );
}
