import { badInput, fieldErrors, isProblem, type FieldError } from "@/lib/base/errors";
import { invalid } from "@/lib/base/invalid";
import type { Statement } from "@/lib/base/statement";
import { stopEarly } from "@/lib/base/stop-early";
import { recordSchema, type RunRecord } from "@/lib/protocol/record-schema";
import type { Field } from "@/lib/protocol/sheet-layout";
import { formatDate } from "@/lib/rules/schedule/wall-clock";
import type { Column } from "./columns";
import { findDate, settleDate } from "./dates";
import { deriveRunId } from "./derived-ids";
import { signsIn } from "./outcome-signs";
import type { ValueContext } from "./period-names";
import { OUTCOME_FIELDS, withOutcome } from "./read-outcome";
import { Unsettled, cellError, errorAt, refuse, shown } from "./refusals";
import { textOf, type Cell, type Row } from "./rows";
import { say } from "./say";
import { readClock, readTime, type TimeContext } from "./times";
import { readValue, LONGEST_VALUE } from "./values";
import { isBlank } from "./words";

/** `unfilled` is a row that was prepared for a run, and says nothing of one yet. */
export type RowResult = { record: RunRecord; hasDerivedId: boolean } | { errors: FieldError[] } | { unfilled: true };

const TIME_OF_DAY = /^(?:午[前後] ?)?[\d０-９]{1,2}[:：時][^/年]{0,30}$/;

function isTimeOfDay({ column: { field }, value }: Cell): boolean {
  return (field === "startedAt" || field === "lastSeenAt") && typeof value === "string" && TIME_OF_DAY.test(value);
}

/** A time with no date is on the day that its run started. A period is no clue: most runs start after theirs. */
function readTimeOfDay(cell: Cell, row: Row, context: TimeContext): string {
  const started = (textOf(row, "startedAt") ?? "").slice(0, LONGEST_VALUE);
  const inStart = findDate(started);
  const dateText = inStart ? started : (textOf(row, "startDate") ?? "").slice(0, LONGEST_VALUE);
  const date = findDate(dateText) ?? refuse(say("noDate"));
  if (date.readings.length === 0) refuse(say("noSuchDay", { date: shown(dateText) }));
  const day = formatDate(settleDate(date, context.orders));
  const writtenZone = (inStart && readClock(inStart.rest).zone) || context.writtenZone;
  const onThatDay = (clock: unknown): string => readTime(`${day} ${clock}`, { ...context, writtenZone });
  const time = onThatDay(cell.value);
  if (
    cell.column.field === "lastSeenAt" &&
    Date.parse(time) < Date.parse(onThatDay(inStart?.rest ?? (started || "0:00")))
  ) {
    refuse(say("beforeStart"));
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
export function cellsUnder(columns: Column[], value: unknown, typedByHand: boolean, place: Statement): Cell[] {
  if (typeof value !== "string") return columns.map((column) => ({ column, value: value ?? null, typedByHand }));
  const cell = (column: Column, text: string): Cell =>
    typedByHand ? typedCell(column, text) : { column, value: text, typedByHand };
  if (columns.length < 2 || isBlank(value)) return columns.map((column) => cell(column, value));
  const parts = SLASHES.map((slash) => value.split(slash, 3)).find(({ length }) => length > 1);
  if (parts?.length === 2) return columns.map((column, index) => cell(column, parts[index]?.trim() ?? ""));
  const header = columns.map((column) => column.header).join(" / ");
  throw badInput(cellError(place, header, value, say("twoValues")));
}

const causeOf = (error?: FieldError): Statement => error?.statement ?? invalid("notValid");

function schemaError({ place, cells }: Row, error: FieldError): FieldError {
  const [path, cause] = [error.path, causeOf(error)];
  const cell = cells.find(({ column }) => `${path}.`.startsWith(`${column.field}.`));
  if (!cell) return cellError(place, path, null, cause);
  const { header, field } = cell.column;
  return cellError(place, header, cell.value, field === path ? cause : say("insideValue", { path, cause }));
}

/** What a team fills in ahead of a run. */
const PREPARED: Field[] = ["job", "period", "startDate", "timeZone", "host", "nextOwner"];

function isUnfilled({ cells, unknown }: Row, values: Map<Field, unknown>): boolean {
  const isEmpty = ({ value, meaning }: Cell): boolean =>
    value === null || meaning === null || (typeof value === "string" && isBlank(value));
  return (
    (values.has("period") || values.has("startDate")) &&
    cells.every((cell) => PREPARED.includes(cell.column.field) || isEmpty(cell)) &&
    unknown.every(({ header, value }) => signsIn(header, value, "other").length === 0)
  );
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

const mustWait = (error: unknown, { moreFollows }: RowContext): boolean => moreFollows && error instanceof Unsettled;

function readCells(row: Row, context: RowContext): Map<Field, unknown> | FieldError[] {
  const values = new Map<Field, unknown>();
  const errors: FieldError[] = [];
  const rowZone = textOf(row, "timeZone");
  for (const cell of row.cells) {
    const { field, zone } = cell.column;
    if (OUTCOME_FIELDS.includes(field)) continue;
    const fail = (cause: Statement): unknown =>
      errors.push(cellError(row.place, cell.column.header, cell.value, cause));
    try {
      const { orders, importZone, jobZone, midnightIs } = context;
      const writtenZone = zone ?? rowZone;
      const cellContext = { orders, importZone, jobZone, midnightIs, writtenZone, typedByHand: cell.typedByHand };
      const value = isTimeOfDay(cell)
        ? readTimeOfDay(cell, row, cellContext)
        : readValue(field, cell.meaning === undefined ? cell.value : cell.meaning, cellContext);
      if (value === undefined) continue;
      if (values.has(field) && values.get(field) !== value)
        fail(say("columnsDisagree", { other: shown(values.get(field)) }));
      values.set(field, value);
    } catch (error) {
      if (!isProblem(error, "bad_input")) throw error;
      if (mustWait(error, context)) return errors;
      fail(causeOf(error.errors[0]));
    }
  }
  return errors.length > 0 ? errors : values;
}

export function readRow(row: Row, context: RowContext): RowResult {
  const values = readCells(row, context);
  if (Array.isArray(values)) return { errors: values };
  const hasDerivedId = !values.has("runId");
  if (hasDerivedId) {
    if (isUnfilled(row, values)) return { unfilled: true };
    const runId = deriveRunId(nest(values));
    if (!runId) return { errors: [errorAt(row.place, say("nothingNamesRun"))] };
    values.set("runId", runId);
  }

  const result = stopEarly(recordSchema).safeParse(nest(values));
  if (!result.success) return { errors: fieldErrors(result.error).map((error) => schemaError(row, error)) };
  try {
    return { record: withOutcome(result.data, row), hasDerivedId };
  } catch (error) {
    if (!isProblem(error, "bad_input")) throw error;
    return { errors: mustWait(error, context) ? [] : error.errors };
  }
}
