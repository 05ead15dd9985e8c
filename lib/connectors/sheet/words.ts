/** Spellings that differ only in width, case, spaces or punctuation have the same key. */
export function wordKey(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_.:*#※\p{Pd}\p{Cf}]/gu, "");
}

/** Looks a word up by any of its spellings. Each name is a spelling of itself. */
export function vocabulary<Name extends string>(spellings: Record<Name, string[]>): (text: string) => Name | undefined {
  const names = Object.keys(spellings) as Name[];
  const byKey = new Map(names.flatMap((name) => [name, ...spellings[name]].map((word) => [wordKey(word), name])));
  return (text: string): Name | undefined => byKey.get(wordKey(text));
}

/** The marks for yes and no in a Japanese sheet, as each keyboard and font gives them. */
export const CIRCLES = ["○", "〇", "◯", "⭕", "⭕\uFE0F"];
export const CROSSES = ["×", "✕", "✖", "✖\uFE0F", "✗", "☓", "❌"];

const LONGEST_BLANK = 200;
/** Most cells are told by their first letter, which saves normalising them. */
const MAY_BE_BLANK = /^(?:$|[\p{Pd}−ーｰ─な無該特nｎ\\(（])/iu;
const BLANK = /^(?:[\p{Pd}−ー─]*|なし|無|無し|該当なし|特になし|n\/?a|none|null|nan|\\N)$/iu;

export function isBlank(text: string): boolean {
  const trimmed = text.trim();
  if (!MAY_BE_BLANK.test(trimmed)) return false;
  return trimmed.length <= LONGEST_BLANK && BLANK.test(trimmed.normalize("NFKC").replace(/^\((.+)\)$/, "$1"));
}

/** Undoes what nobody sees: accents that a Mac stores apart, and a web page's no-break spaces. Kanji keep their forms. */
export function plainText(text: string): string {
  if (!/[\p{M}\u00a0]|[\u1100-\u11ff]/u.test(text)) return text;
  return text
    .replace(/\P{M}\p{M}{1,4}|[\u1100-\u11ff]{2,3}/gu, (letter) => letter.normalize("NFC"))
    .replaceAll("\u00a0", " ");
}
