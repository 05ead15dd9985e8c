import { isProblem, type FieldError } from "@/lib/base/errors";
import { stopEarly } from "@/lib/base/stop-early";
import { recordSchema, type RunRecord } from "@/lib/protocol/record-schema";
import type { Field } from "./columns";
import { OUTCOME_FIELDS, withOutcome } from "./read-outcome";
import { Unsettled, quote, textOf, type Cell, type Row } from "./rows";
import { isTimeOfDay, readTimeOfDay } from "./time-of-day";
import { readValue, type ValueContext } from "./values";

export type RowResult = { record: RunRecord } | { errors: FieldError[] };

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
