import { ownWordKey, type SheetMapping, type WordField, type WordMapping } from "@/lib/protocol/sheet-layout";
import { wordKey } from "./words";

function joinWords(earlier: WordMapping, later: WordMapping): WordMapping {
  const fields = Object.keys({ ...earlier, ...later }) as WordField[];
  const joined = fields.map((field) => {
    const entries = [earlier, later].flatMap((words) => Object.entries(words[field] ?? {}));
    return [field, Object.fromEntries(new Map(entries.map((entry) => [ownWordKey(entry[0]), entry])).values())];
  });
  return Object.fromEntries(joined) as WordMapping;
}

/** What was sent, on top of what was remembered, which is respelt as this file spells its headers. */
export function joinMappings(
  headers: string[],
  remembered: SheetMapping,
  { mapping = {}, words = {} }: SheetMapping,
): Required<SheetMapping> {
  const respelt = Object.entries(remembered.mapping ?? {}).map(([name, field]) => {
    const alike = headers.includes(name) ? name : headers.find((header) => wordKey(header) === wordKey(name));
    return [alike ?? name, field];
  });
  return { mapping: { ...Object.fromEntries(respelt), ...mapping }, words: joinWords(remembered.words ?? {}, words) };
}
