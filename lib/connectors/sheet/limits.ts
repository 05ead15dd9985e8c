import { Problem } from "@/lib/base/errors";
import type { Statement } from "@/lib/base/statement";
import { say } from "./say";

const MEGABYTE = 1024 * 1024;

/** Each is well above what a sheet of 100,000 runs needs, in any format. docs/reference/sheets.md states them. */
export const SHEET_LIMITS = {
  bytes: 100 * MEGABYTE,
  unpackedBytes: 256 * MEGABYTE,
  rows: 200_000,
  columns: 256,
  rowBytes: 4 * MEGABYTE,
  cellLength: 1_000_000,
  jsonDepth: 16,
};

export function checkLimit(limit: keyof typeof SHEET_LIMITS, size: number, place?: Statement): void {
  const most = SHEET_LIMITS[limit];
  if (size <= most) return;
  const cause = say(limit, { most: (/bytes$/i.test(limit) ? most / MEGABYTE : most).toLocaleString("en") });
  throw new Problem("too_large", place ? say("at", { place, cause }) : cause);
}
