import type { Statement } from "@/lib/base/statement";
import { fieldsNamed, namingWith, missingFields, type Naming } from "./columns";
import { Grid, textsOf, type GridRow } from "./grid";
import { SHEET_LIMITS } from "./limits";
import { inBatches } from "./pacing";
import { refuse, shown } from "./refusals";
import type { Table } from "./rows";
import { say } from "./say";
import { isBlank, wordKey } from "./words";

const TOTAL = /^(?:(?:grand)?totals?|sum|合計|総計|計)$/;
const DITTO = /^(?:〃|同上)$/;
const SEVERAL_DELIMITERS = /([,;\t|])(?:[^,;\t|]*\1){2}/;

/** The header may have a title and notes above it. */
export const ROWS_SEARCHED_FOR_HEADER = 50;

export interface Header {
  index: number;
  names: string[];
  /** The columns that give a field. */
  known: number[];
  /** It names every field that is required. */
  complete: boolean;
  hasRunId: boolean;
  /** How many fields it names. */
  score: number;
}

/** Gives every column a name of its own, by which a person can map it. */
function nameColumns(texts: string[]): string[] {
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
    const hasRunId = fieldsNamed(names, naming).has("runId");
    return { index, names, known, complete, hasRunId, score, filled: texts.filter(Boolean).length };
  });
  const whole = candidates.filter(({ complete }) => complete);
  // A title above the header can name a job and a period too.
  const first = whole.find(({ hasRunId }) => hasRunId) ?? whole.toSorted((a, b) => b.score - a.score)[0];
  if (first) {
    // Of a header in two rows, the lower has the names that count.
    const below = candidates[first.index + 1];
    return below?.complete && below.score >= first.score ? below : first;
  }
  const widest = Math.max(...candidates.map(({ filled }) => filled));
  return candidates.find(({ filled, score }) => filled > widest / 2 && (score > 0 || filled >= widest - 1));
}

interface Shape {
  format: Table["format"];
  header: Header;
  placeOf: (row: GridRow) => Statement;
}

/** Turns a form, with its labels down the first column, into a table. */
function turned(rows: GridRow[]): GridRow[] {
  const grid = new Grid();
  const lines = rows.length > SHEET_LIMITS.columns ? [] : rows.map(textsOf);
  const width = Math.max(0, ...lines.map(({ length }) => length));
  for (let column = 0; column < width; column++)
    grid.add(
      column + 1,
      lines.map((texts) => texts[column] ?? ""),
    );
  return grid.rows;
}

/** Whether a row is a heading, a note, a total or a numbered blank, which people put among their records. */
function isRemark(texts: string[], filled: string[], isLast: boolean, { header }: Shape): boolean {
  const [first = ""] = filled;
  if (!header.complete || header.names.length <= 2) return false;
  if (header.known.every((index) => isBlank(texts[index] ?? ""))) return !SEVERAL_DELIMITERS.test(first);
  if (filled.length > 1) return isLast && filled.length < header.score && TOTAL.test(wordKey(first));
  return texts.indexOf(first) === header.known[0] && !SEVERAL_DELIMITERS.test(first);
}

/** One row longer than the rest has a delimiter inside a cell, which has pushed its values into the wrong columns. */
function checkWidth(row: GridRow, texts: string[], width: number, allAlike: boolean, place: Statement): void {
  if (row.width === 1 && width > 1) refuse(say("oneCell", { text: shown(texts[0]) }), place);
  if (row.width <= width || (allAlike && texts.length <= width)) return;
  refuse(say("tooManyCells", { cells: row.width, headers: width }), place);
}

function* valuesOf(body: GridRow[], { placeOf }: Shape): ReturnType<Table["rows"]> {
  let above: string[] = [];
  for (const row of body) {
    above = textsOf(row).map((text, index) => (DITTO.test(text) ? (above[index] ?? "") : text));
    yield { place: placeOf(row), values: above };
  }
}

async function tableUnder(rows: GridRow[], shape: Shape): Promise<Table> {
  const { format, header, placeOf } = shape;
  const [headerRow, ...below] = rows.slice(header.index) as [GridRow, ...GridRow[]];
  const warnings = rows
    .slice(0, header.index)
    .filter((row) => textsOf(row).filter((text) => !isBlank(text)).length > 2)
    .map((row) => say("aboveHeader", { place: placeOf(row) }));

  if (fieldsNamed(header.names, namingWith({})).size === 0) {
    warnings.push(say("takenAsHeader", { place: placeOf(headerRow) }));
  }

  const body: GridRow[] = [];
  const allAlike = below.length > 1 && below.every(({ width }) => width === below[0]?.width);
  let widest = header.names.length;
  for await (const batch of inBatches(below)) {
    for (const row of batch) {
      const texts = textsOf(row);
      const filled = texts.filter((text) => !isBlank(text));
      // Files that were joined repeat their header, and may have a byte order mark before it.
      if (filled.length === 0 || row.packed.trim() === headerRow.packed.trim()) continue;
      if (isRemark(texts, filled, row === below.at(-1), shape)) {
        warnings.push(say("remark", { place: placeOf(row), text: shown(filled[0]) }));
        continue;
      }
      if (format === "delimited") checkWidth(row, texts, headerRow.width, allAlike, placeOf(row));
      widest = Math.max(widest, texts.length);
      body.push(row);
    }
  }
  const short = format === "delimited" && body.find(({ width }) => width < header.names.length);
  if (short) warnings.push(say("shortRow", { place: placeOf(short) }));
  const headerTexts = textsOf(headerRow);
  const headers = nameColumns(Array.from({ length: widest }, (_, index) => headerTexts[index] ?? ""));
  return { format, headers, rowCount: body.length, rows: () => valuesOf(body, shape), warnings };
}

/** Whether the rows have a complete header, across or down, and something besides. */
export function holdsRecords(rows: GridRow[], naming: Naming): boolean {
  const isTable = (lines: GridRow[]): boolean => {
    const header = findHeader(lines, naming);
    return header !== undefined && header.complete && header.index < lines.length - 1;
  };
  return isTable(rows) || isTable(turned(rows));
}

export async function readGrid(rows: GridRow[], format: Table["format"], naming: Naming): Promise<Table> {
  const header = findHeader(rows, naming) ?? refuse(say("empty"));
  const columns = header.complete ? [] : turned(rows);
  const labels = findHeader(columns, naming);
  return labels?.complete
    ? tableUnder(columns, { format, header: labels, placeOf: ({ number }) => say("recordInColumn", { number }) })
    : tableUnder(rows, { format, header, placeOf: ({ number }) => say("row", { number }) });
}
