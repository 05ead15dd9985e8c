import { inspect } from "node:util";
import { Problem, badInput } from "@/lib/errors";
import type { Column } from "./columns";

export interface Cell {
  column: Column;
  value: unknown;
}

export interface Row {
  /** Where a person would look for it: "Row 5", "Line 2". */
  place: string;
  cells: Cell[];
}

/** What each file format is read into, before any value is interpreted. */
export interface Sheet {
  rows: Row[];
  /** People typed it, so a dash or なし in a text is a blank. A program's text is kept exactly. */
  typedByHand: boolean;
  warnings: string[];
}

export const MOST_ROWS = 200_000;
const LONGEST_QUOTE = 80;

export function checkRowCount(count: number): void {
  if (count <= MOST_ROWS) return;
  throw new Problem("too_large", `A file can have at most ${MOST_ROWS.toLocaleString("en")} rows. Import it in parts.`);
}

export function quote(value: unknown): string {
  const text = typeof value === "string" ? value : inspect(value, { depth: 1, breakLength: Infinity });
  return `"${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}"`;
}

/** A cell's reader leaves `place` out: the row and the column are added by its caller. */
export function refuse(message: string, place = ""): never {
  throw badInput({ path: place, message });
}
