import {
  LONGEST_OWN_WORD,
  WORD_MEANINGS,
  needsMeaning,
  ownWordKey,
  type Field,
  type SheetWord,
  type WordField,
  type WordMapping,
} from "@/lib/protocol/sheet-layout";
import { outcomeWord, truthWord } from "./outcome-signs";
import { TELLING_FIELDS } from "./read-outcome";
import type { Cell, Row } from "./rows";
import { effectStateOf, truthOf, validationOf } from "./values";
import { isBlank } from "./words";

/** A column with more than this holds free text, and not words. */
const MOST_WORDS_LISTED = 50;

export const holdsWords = (field: Field): field is WordField => Object.hasOwn(WORD_MEANINGS, field);

function wordIn({ value }: Cell): string | undefined {
  const text = typeof value === "object" ? "" : String(value).trim();
  return text !== "" && text.length <= LONGEST_OWN_WORD ? text : undefined;
}

/** Gives a cell the meaning that a person has given to its word. */
export function interpreter(words: WordMapping): (cell: Cell) => Cell {
  const keyed = (meanings: object): Map<string, string | null> =>
    new Map(Object.entries(meanings).map(([word, meaning]) => [ownWordKey(word), meaning]));
  const byField = new Map(Object.entries(words).map(([field, meanings]) => [field, keyed(meanings)]));
  return (cell) => {
    const meanings = byField.get(cell.column.field);
    const word = meanings && wordIn(cell);
    const meaning = word ? meanings.get(ownWordKey(word)) : undefined;
    return meaning === undefined ? cell : { ...cell, meaning };
  };
}

const STATUS_OF: Record<string, string> = {
  success: "succeeded",
  failure: "failed",
  true: "succeeded",
  false: "failed",
};

function statusOf(word: string): string | undefined {
  const meaning = outcomeWord(word) ?? truthWord(word);
  return meaning && (STATUS_OF[meaning] ?? meaning);
}

const USUAL_MEANING: Record<WordField, (word: string) => string | undefined> = {
  status: statusOf,
  outcome: statusOf,
  external: effectStateOf,
  "artifact.check": validationOf,
  "input.emptyConfirmed": truthOf,
};

/** Lists the words of a file, so that a person can see how each is read. */
export class WordSurvey {
  private readonly found = new Map<string, SheetWord>();
  private unknown = 0;

  /** `fields` has the field of each of the file's columns. */
  constructor(private readonly fields: Field[]) {}

  get words(): SheetWord[] {
    return [...this.found.values()];
  }

  add({ cells }: Row): void {
    for (const cell of cells) {
      const { field, header } = cell.column;
      if (!holdsWords(field)) continue;
      const word = wordIn(cell);
      const mapped = cell.meaning !== undefined;
      if (!word || (isBlank(word) && !mapped)) continue;
      const key = `${field} ${ownWordKey(word)}`;
      const seen = this.found.get(key);
      if (seen) seen.cells += 1;
      else this.list(key, { field, header, word, cells: 1, usualMeaning: this.usualMeaning(field, word), mapped });
    }
  }

  private list(key: string, word: SheetWord): void {
    const isFull = needsMeaning(word) ? this.unknown++ >= MOST_WORDS_LISTED : this.found.size >= 4 * MOST_WORDS_LISTED;
    if (!isFull) this.found.set(key, word);
  }

  private usualMeaning(field: WordField, word: string): string | null {
    const meaning = USUAL_MEANING[field](word) ?? null;
    const others = this.fields.toSpliced(this.fields.indexOf(field), 1);
    const isToldElsewhere = others.some((other) => other === "status" || TELLING_FIELDS.includes(other));
    return meaning === "ended" && !isToldElsewhere ? null : meaning;
  }
}
