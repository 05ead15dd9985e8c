import { Problem } from "@/lib/base/errors";

const MEGABYTE = 1024 * 1024;

/** Each is well above what a sheet of 100,000 runs needs, in any format. docs/sheets.md states them. */
export const SHEET_LIMITS = {
  bytes: 100 * MEGABYTE,
  unpackedBytes: 256 * MEGABYTE,
  rows: 200_000,
  columns: 256,
  rowBytes: 4 * MEGABYTE,
  cellLength: 1_000_000,
  jsonDepth: 16,
};

const count = (limit: number): string => limit.toLocaleString("en");

const RULES: Record<keyof typeof SHEET_LIMITS, string> = {
  bytes: `A file can be at most ${SHEET_LIMITS.bytes / MEGABYTE} MB. Import it in parts.`,
  unpackedBytes: `A workbook can unpack to at most ${SHEET_LIMITS.unpackedBytes / MEGABYTE} MB. Import it in parts.`,
  rows: `A file can have at most ${count(SHEET_LIMITS.rows)} rows. Import it in parts.`,
  columns: `A file can have at most ${count(SHEET_LIMITS.columns)} columns.`,
  rowBytes: `A row can be at most ${SHEET_LIMITS.rowBytes / MEGABYTE} MB. Look for a quote or bracket that is not closed.`,
  cellLength: `A cell can hold at most ${count(SHEET_LIMITS.cellLength)} characters.`,
  jsonDepth: `JSON can be nested at most ${SHEET_LIMITS.jsonDepth} deep.`,
};

export function checkLimit(limit: keyof typeof SHEET_LIMITS, size: number, place = ""): void {
  if (size > SHEET_LIMITS[limit]) throw new Problem("too_large", `${place && `${place}: `}${RULES[limit]}`);
}
