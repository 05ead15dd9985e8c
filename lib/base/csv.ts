import Papa from "papaparse";

export type CsvCell = string | number | boolean | null | undefined;

/** Goes before the first line. Without it Excel reads the file in the system's code page, and garbles Japanese. */
export const CSV_START = "\uFEFF";

// Some spreadsheets drop leading spaces before they look for a formula, and Japanese ones take the full-width signs too.
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** One line of RFC 4180, with its ending. Text stays text in a spreadsheet, and a number stays a number. */
export function csvLine(cells: readonly CsvCell[]): string {
  return `${Papa.unparse([cells], { quotes: (cell) => typeof cell === "string", escapeFormulae: FORMULA })}\r\n`;
}

export function csvFile(rows: readonly (readonly CsvCell[])[]): string {
  return CSV_START + rows.map(csvLine).join("");
}
