import { inspect } from "node:util";
import { Problem, badInput } from "@/lib/base/errors";
import type { SheetLayout, Field } from "@/lib/protocol/sheet-layout";
import type { Column } from "./columns";
import type { Reading } from "./outcome-signs";
import { isBlank } from "./words";

export interface Cell {
  column: Column;
  value: unknown;
  /** A person typed it, so a dash or なし is a blank. A program's text, or one marked as text, is kept exactly. */
  typedByHand: boolean;
}

export interface Row {
  /** Where a person would look for it: "Row 5", "Line 2". */
  place: string;
  cells: Cell[];
  /** Its values in the columns that are neither known nor mapped. */
  unknown: { header: string; reading: Reading; value: unknown }[];
}

/** What each file format is read into, before any header or value is interpreted. */
export interface Table {
  format: SheetLayout["format"];
  /** No two are alike. */
  headers: string[];
  rowCount: number;
  /** Each row is made when it is asked for, as all of a large file's at once would not fit in memory. */
  rows(): Iterable<{ place: string; values: unknown[] }>;
  warnings: string[];
}

export type FileTable = Table & Pick<SheetLayout, "encoding" | "worksheets" | "worksheet" | "needsWorksheet">;

export const SAVE_AS = "Save the sheet as xlsx or CSV, and import that.";

/** Stands for a formula that was never worked out, so that it is not taken for a blank. */
export const NO_RESULT = "#FORMULA!";

const LONGEST_QUOTE = 80;

/** The text of one of a row's fields; undefined if it is blank. */
export function textOf(row: Row, field: Field): string | undefined {
  const value = row.cells.find(({ column }) => column.field === field)?.value;
  return typeof value === "string" && !isBlank(value) ? value.trim() : undefined;
}

export function quote(value: unknown): string {
  const text =
    typeof value === "string"
      ? value
      : inspect(value, { depth: 1, breakLength: Infinity, compact: true, maxArrayLength: 20 });
  return `"${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}"`;
}

/** A cell's reader leaves `place` out: the row and the column are added by its caller. */
export function refuse(message: string, place = ""): never {
  throw badInput({ path: place, message });
}

/** The refusal of something that another row of the file could have settled. */
export class Unsettled extends Problem {
  constructor(message: string, place = "") {
    super("bad_input", message, [{ path: place, message }]);
  }
}
