import type { Column } from "./columns";
import { type Cell, quote, refuse } from "./rows";
import { isBlank } from "./words";

const TEXT_FORMULA = /^="([^"]*)"$/;
const STARTS_LIKE_A_FORMULA = /^(?:[\t\r\n']|\s*[=+\-@＝＋－＠])/;
/** As in `'-x' is not an option`. */
const QUOTED_WORD = /^'[^'\s=]+'(?:$|[\s:,.])/;
/** Dates and paths have slashes too, so one with spaces around it goes first. */
const SLASHES = [/(?<=^|\s)[/／](?=\s|$)/, "／", "/"];

/** Undoes the two ways of telling a spreadsheet that a cell is text: `="0041"` and `'0041`. */
function markedText(text: string): string | undefined {
  if (!text.startsWith("'")) return TEXT_FORMULA.exec(text)?.[1];
  const rest = text.slice(1);
  if (QUOTED_WORD.test(text)) return undefined;
  return STARTS_LIKE_A_FORMULA.test(rest) || /^\d[^']*$/.test(rest) || isBlank(rest) ? rest : undefined;
}

function typedCell(column: Column, text: string): Cell {
  const marked = markedText(text.trim());
  return { column, value: marked ?? text.trim(), typedByHand: marked === undefined };
}

/** One cell for each of the columns under a header. */
export function cellsUnder(columns: Column[], value: unknown, typedByHand: boolean, place: string): Cell[] {
  if (typeof value !== "string") return columns.map((column) => ({ column, value: value ?? null, typedByHand }));
  const cell = (column: Column, text: string): Cell =>
    typedByHand ? typedCell(column, text) : { column, value: text, typedByHand };
  if (columns.length < 2 || isBlank(value)) return columns.map((column) => cell(column, value));
  const parts = SLASHES.map((slash) => value.split(slash, 3)).find(({ length }) => length > 1);
  if (parts?.length === 2) return columns.map((column, index) => cell(column, parts[index]?.trim() ?? ""));
  const header = columns.map((column) => column.header).join(" / ");
  return refuse(`${quote(value)}: Give two values with " / " between them.`, `${place}, column ${quote(header)}`);
}
