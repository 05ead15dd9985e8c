import { type Column, columnsUnder, unknownColumnWarning } from "./columns";
import { type Cell, type Row, type Sheet, quote, refuse } from "./rows";
import { isBlank } from "./words";

export interface GridRow {
  /** As a spreadsheet counts: empty rows count, and line breaks inside a cell do not. */
  number: number;
  texts: string[];
}

/** The header may have a title and notes above it. */
export const ROWS_SEARCHED_FOR_HEADER = 50;
const MOST_COLUMNS = 16_384;

const placeOf = (row: GridRow): string => `Row ${row.number}`;
const filled = (texts: string[]): string[] => texts.filter((text) => !isBlank(text));

/** How many fields a row would name if it were the header. */
export function headerScore(texts: string[]): number {
  return texts.length > MOST_COLUMNS ? 0 : new Set(texts.flatMap(columnsUnder).map(({ field }) => field)).size;
}

function findHeader(grid: GridRow[]): GridRow {
  const early = grid.slice(0, ROWS_SEARCHED_FOR_HEADER);
  const scores = early.map(({ texts }) => headerScore(texts));
  const header =
    early.find((row, index) => scores[index] && !missingColumn(row)) ?? early[scores.indexOf(Math.max(...scores))];
  if (!header || headerScore(header.texts) === 0) {
    refuse(
      "No header was found. A row near the top must name the columns, with at least Job (仕事名) and Run ID (実行ID).",
    );
  }
  const missing = missingColumn(header);
  if (missing)
    refuse(`The header has no ${missing} column. It has ${quote(filled(header.texts).join(", "))}.`, placeOf(header));
  return header;
}

function missingColumn({ texts }: GridRow): string | undefined {
  const fields = texts.flatMap(columnsUnder).map(({ field }) => field);
  if (!fields.includes("job")) return "Job (仕事名)";
  return fields.includes("runId") ? undefined : "Run ID (実行ID)";
}

/** Undoes the two ways of telling a spreadsheet that a cell is text: `="0041"` and `'0041`. */
function cellText(text: string): string {
  return text.trim().replace(/^="([^"]*)"$|^'(?=[\d=+@-][^']*$)/, "$1");
}

function cellsUnder(columns: Column[], text: string, row: GridRow): Cell[] {
  if (columns.length < 2 || isBlank(text)) return columns.map((column) => ({ column, value: cellText(text) }));
  // Dates have slashes too, so one with spaces around it goes first.
  const parts = [/(?<=^|\s)\/(?=\s|$)|／/, "/"].map((slash) => text.split(slash)).find(({ length }) => length === 2);
  if (parts) return columns.map((column, index) => ({ column, value: cellText(parts[index] ?? "") }));
  const header = columns.map((column) => column.header).join(" / ");
  return refuse(`${quote(text)}: Give two values with " / " between them.`, `${placeOf(row)}, column ${quote(header)}`);
}

function toRow(row: GridRow, columns: Column[][]): Row {
  const cells = row.texts.flatMap((text, index) => cellsUnder(columns[index] ?? [], text, row));
  if (row.texts.length > 1 || cells.length > 1) return { place: placeOf(row), cells };
  return refuse(`${quote(row.texts[0])} is one cell, not a record. Remove it, or check its delimiters.`, placeOf(row));
}

/** One row longer than the rest has a delimiter inside a cell, which has pushed its values into the wrong columns. */
function checkWidths(header: GridRow, body: GridRow[]): void {
  const width = header.texts.length;
  const allAlike = body.length > 1 && body.every(({ texts }) => texts.length === body[0]?.texts.length);
  const long = body.find(({ texts }) => texts.slice(width).some((text) => text !== "" || !allAlike));
  if (!long) return;
  const counts = `This has ${long.texts.length} cells and the header has ${width}.`;
  refuse(`${counts} Put quotes around a value that has the delimiter in it.`, placeOf(long));
}

function gridWarnings(grid: GridRow[], header: GridRow, body: GridRow[]): string[] {
  const above = grid.slice(0, grid.indexOf(header)).filter(({ texts }) => filled(texts).length > 2);
  const lastNamed = header.texts.findLastIndex((text) => text !== "");
  const short = body.find(({ texts }) => texts.length <= lastNamed);
  const unknown = header.texts.flatMap((text, index) => {
    if (text === "") return body.some(({ texts }) => texts[index]) ? [`${index + 1}, which has no header,`] : [];
    return columnsUnder(text).length === 0 ? [quote(text)] : [];
  });
  return [
    ...above.map((row) => `${placeOf(row)} is above the header, so it was left out.`),
    ...unknown.map(unknownColumnWarning),
    ...(short
      ? [`${placeOf(short)} has fewer cells than the header. Cells missing from a row's end were read as blank.`]
      : []),
  ];
}

/** Reads rows of text, from whatever kind of file, by their header. */
export function readGrid(grid: GridRow[]): Sheet {
  const header = findHeader(grid);
  const columns = header.texts.map(columnsUnder);
  const repeatsHeader = ({ texts }: GridRow): boolean => header.texts.every((text, index) => text === texts[index]);
  const body = grid.slice(grid.indexOf(header) + 1).filter((row) => !row.texts.every(isBlank) && !repeatsHeader(row));
  checkWidths(header, body);
  const rows = body.map((row) => toRow(row, columns));
  return { rows, typedByHand: true, warnings: gridWarnings(grid, header, body) };
}
