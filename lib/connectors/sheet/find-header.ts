import { type Naming, fieldsNamed, missingFields } from "./columns";
import { type GridRow, textsOf } from "./grid";

/** The header may have a title and notes above it. */
export const ROWS_SEARCHED_FOR_HEADER = 50;

export interface Header {
  index: number;
  names: string[];
  /** The columns that give a field. */
  known: number[];
  /** It names every field that is required. */
  complete: boolean;
  /** How many fields it names. */
  score: number;
}

/** Gives every column a name of its own, by which a person can map it. */
export function nameColumns(texts: string[]): string[] {
  const names = texts.map((text) => text.trim());
  return names.map((name, index) => (name && names.indexOf(name) === index ? name : `${name} #${index + 1}`.trim()));
}

/** The row that names the fields best; failing that the widest, whose columns a person can then map. */
export function findHeader(rows: GridRow[], naming: Naming): Header | undefined {
  const candidates = rows.slice(0, ROWS_SEARCHED_FOR_HEADER).map((row, index) => {
    const texts = textsOf(row);
    const names = nameColumns(texts);
    // A column that is mapped by its number would make a header of any row with a gap there.
    const score = fieldsNamed(
      texts.map((text) => text.trim()),
      naming,
    ).size;
    const complete = score > 0 && missingFields(names, naming).length === 0;
    const known = names.flatMap((name, column) => (naming(name).length > 0 ? [column] : []));
    return { index, names, known, complete, score, filled: texts.filter(Boolean).length };
  });
  const first = candidates.find(({ complete }) => complete);
  if (first) {
    // Of a header in two rows, the lower has the names that count.
    const below = candidates[first.index + 1];
    return below?.complete && below.score >= first.score ? below : first;
  }
  const widest = Math.max(...candidates.map(({ filled }) => filled));
  return candidates.find(({ filled, score }) => filled > widest / 2 && (score > 0 || filled >= widest - 1));
}
