import { isProblem, type FieldError } from "@/lib/base/errors";
import { stopEarly } from "@/lib/base/stop-early";
import { recordSchema, type RunRecord } from "@/lib/protocol/record-schema";
import type { Field } from "@/lib/protocol/sheet-layout";
import { formatDate } from "@/lib/rules/schedule/wall-clock";
import type { Column } from "./columns";
import { findDate, settleDate } from "./dates";
import type { ValueContext } from "./period-names";
import { OUTCOME_FIELDS, withOutcome } from "./read-outcome";
import { Unsettled, quote, textOf, refuse, type Cell, type Row } from "./rows";
import { readClock, readTime, type TimeContext } from "./times";
import { readValue, LONGEST_VALUE } from "./values";
import { isBlank } from "./words";

export type RowResult = { record: RunRecord } | { errors: FieldError[] };

const TIME_OF_DAY = /^(?:午[前後] ?)?[\d０-９]{1,2}[:：時][^/年]{0,30}$/;

function isTimeOfDay({ column: { field }, value }: Cell): boolean {
  return (field === "startedAt" || field === "lastSeenAt") && typeof value === "string" && TIME_OF_DAY.test(value);
}

/** A time with no date is on the day that its run started. A period is no clue: most runs start after theirs. */
function readTimeOfDay(cell: Cell, row: Row, context: TimeContext): string {
  const started = (textOf(row, "startedAt") ?? "").slice(0, LONGEST_VALUE);
  const inStart = findDate(started);
  const date =
    inStart ??
    findDate((textOf(row, "startDate") ?? "").slice(0, LONGEST_VALUE)) ??
    refuse("This time has no date. Write both, as in 2026-10-02 09:00, or add a Start date (開始日) column.");
  const day = formatDate(settleDate(date, context.orders));
  const writtenZone = (inStart && readClock(inStart.rest).zone) || context.writtenZone;
  const onThatDay = (clock: unknown): string => readTime(`${day} ${clock}`, { ...context, writtenZone });
  const time = onThatDay(cell.value);
  if (
    cell.column.field === "lastSeenAt" &&
    Date.parse(time) < Date.parse(onThatDay(inStart?.rest ?? (started || "0:00")))
  ) {
    refuse("This is earlier in the day than the start. Write its date too.");
  }
  return time;
}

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

function cellError(row: Row, { column, value }: Cell, cause: string): FieldError {
  const shown = value === "" || value === null ? "" : `${quote(value)}: `;
  return { path: `${row.place}, column ${quote(column.header)}`, message: shown + cause };
}

function schemaError(row: Row, path: string, cause: string): FieldError {
  const cell = row.cells.find(({ column }) => `${path}.`.startsWith(`${column.field}.`));
  if (!cell) return { path: `${row.place}, column ${quote(path)}`, message: cause };
  return cellError(row, cell, cell.column.field === path ? cause : `${path}: ${cause}`);
}

function nest(values: Map<Field, unknown>): Record<string, unknown> {
  const record: Record<string, unknown> = {};
  for (const [field, value] of values) {
    const dot = field.indexOf(".");
    if (dot < 0) record[field] = value;
    else ((record[field.slice(0, dot)] ??= {}) as typeof record)[field.slice(dot + 1)] = value;
  }
  return record;
}

interface RowContext extends Omit<ValueContext, "typedByHand"> {
  /** Only the file's start has been read. A row that the rest could settle then gives no record and no error. */
  moreFollows: boolean;
}

export function readRow(row: Row, context: RowContext): RowResult {
  const mustWait = (error: unknown): boolean => context.moreFollows && error instanceof Unsettled;
  const values = new Map<Field, unknown>();
  const errors: FieldError[] = [];
  const rowZone = textOf(row, "timeZone");
  for (const cell of row.cells) {
    const { field, zone } = cell.column;
    if (OUTCOME_FIELDS.includes(field)) continue;
    try {
      const { orders, importZone, jobZone, midnightIs } = context;
      const writtenZone = zone ?? rowZone;
      const cellContext = { orders, importZone, jobZone, midnightIs, writtenZone, typedByHand: cell.typedByHand };
      const value = isTimeOfDay(cell)
        ? readTimeOfDay(cell, row, cellContext)
        : readValue(field, cell.value, cellContext);
      if (value === undefined) continue;
      if (values.has(field) && values.get(field) !== value) {
        errors.push(cellError(row, cell, `Another column gives ${field} as ${quote(values.get(field))}. Keep one.`));
      }
      values.set(field, value);
    } catch (error) {
      if (!isProblem(error, "bad_input")) throw error;
      if (mustWait(error)) return { errors };
      errors.push(cellError(row, cell, error.message));
    }
  }
  if (errors.length > 0) return { errors };

  const result = stopEarly(recordSchema).safeParse(nest(values));
  if (!result.success)
    return { errors: result.error.issues.map(({ path, message }) => schemaError(row, path.join("."), message)) };
  try {
    return { record: withOutcome(result.data, row) };
  } catch (error) {
    if (!isProblem(error, "bad_input")) throw error;
    return { errors: mustWait(error) ? [] : error.errors };
  }
}
