import type { Statement } from "@/lib/base/statement";
import type { SheetLayout, Field } from "@/lib/protocol/sheet-layout";
import type { Column } from "./columns";
import type { Reading } from "./outcome-signs";
import { isBlank } from "./words";

export interface Cell {
  column: Column;
  value: unknown;
  /** A person typed it, so a dash or なし is a blank. A program's text, or one marked as text, is kept exactly. */
  typedByHand: boolean;
  /** What a person has said that the value means. Null is a blank. */
  meaning?: string | null;
}

export interface Row {
  /** Where a person would look for it: "Row 5", "Line 2". */
  place: Statement;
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
  rows(): Iterable<{ place: Statement; values: unknown[] }>;
  warnings: Statement[];
}

export type FileTable = Table & Pick<SheetLayout, "encoding" | "worksheets" | "worksheet" | "needsWorksheet">;

/** Stands for a formula that was never worked out, so that it is not taken for a blank. */
export const NO_RESULT = "#FORMULA!";

/** The text of one of a row's fields; undefined if it is blank. */
export function textOf(row: Row, field: Field): string | undefined {
  const value = row.cells.find(({ column }) => column.field === field)?.value;
  return typeof value === "string" && !isBlank(value) ? value.trim() : undefined;
}
