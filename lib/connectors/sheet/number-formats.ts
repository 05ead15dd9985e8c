import { DAY } from "@/lib/rules/schedule/wall-clock";
import { refuseDamaged, readXml } from "./workbook-archive";

/** What a cell's format says that its number is. `pattern` is for IDs, such as `0000` or `"R-"000`. */
export type NumberFormat = { kind: "number" | "month" | "date" | "time" } | { kind: "padded"; pattern: string[] };

const MOST_STYLES = 100_000;
const LONGEST_CODE = 255;
const DIGITS_KEPT = 15;
/** The serial number of 1970-01-01 in each of the two ways of counting. */
export const EPOCHS = { 1900: 25_569, 1904: 24_107 };
const LAST_TIME = Date.UTC(9999, 0);

const range = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, step) => first + step);

// ECMA-376 part 1, 18.8.30. Those from 27 to 36 and from 50 are the East Asian ones.
const BUILT_IN = new Map<number, NumberFormat>([
  ...[...range(14, 16), ...range(27, 36), ...range(50, 58)].map((id) => [id, { kind: "date" }] as const),
  ...[...range(18, 22), 32, 33, ...range(45, 47)].map((id) => [id, { kind: "time" }] as const),
  ...[17, 34, 52, 55].map((id) => [id, { kind: "month" }] as const),
]);

function formatOf(code: string): NumberFormat {
  const tokens: string[] =
    code.slice(0, LONGEST_CODE).match(/"[^"]*"|[\\_*].|\[[^\]]*\]|General|G\/標準|E[+-]|./gi) ?? [];
  const pattern = tokens.includes(";") ? tokens.slice(0, tokens.indexOf(";")) : tokens;
  const has = (letters: RegExp): boolean => pattern.some((token) => letters.test(token));
  if (has(/^(?:[hs]|\[[hms]+\])$/i)) return { kind: "time" };
  if (has(/^d$/i)) return { kind: "date" };
  if (has(/^[yme]$/i)) return { kind: "month" };
  const shown = pattern.filter((token) => !/^[[_*]/.test(token));
  const isPadded = shown.includes("0") && shown.every((token) => /^[0"\\-]/.test(token));
  return isPadded ? { kind: "padded", pattern: shown } : { kind: "number" };
}

/** By a cell's style number. */
export async function readNumberFormats(chunks: AsyncIterable<Buffer>): Promise<(NumberFormat | undefined)[]> {
  const byId = new Map(BUILT_IN);
  const ids: number[] = [];
  let section = "";
  await readXml(chunks, {
    open(name, { numFmtId, formatCode = "" }) {
      if (["numFmts", "cellStyleXfs", "cellXfs", "dxfs"].includes(name)) section = name;
      else if (name === "numFmt" && section === "numFmts") byId.set(Number(numFmtId), formatOf(formatCode));
      else if (name === "xf" && section === "cellXfs") ids.push(Number(numFmtId));
      if (ids.length + byId.size > MOST_STYLES) refuseDamaged("it has too many styles");
    },
  });
  return ids.map((id) => byId.get(id));
}

function dateText(serial: number, kind: "month" | "date" | "time", epoch: number): string | undefined {
  // A serial number is exact to about a microsecond, so 9:00 may be stored as 8:59:59.9999.
  const time = Math.round((serial - epoch) * DAY);
  if (!(serial >= 0 && time < LAST_TIME)) return undefined;
  const [date = "", clock = ""] = new Date(time)
    .toISOString()
    .replace(/(\.000)?Z$/, "")
    .split("T");
  if (serial < 1) return clock;
  if (time < 0) return undefined;
  if (kind === "time" || time % DAY !== 0) return `${date} ${clock}`;
  return kind === "month" && date.endsWith("-01") ? date.slice(0, 7) : date;
}

function paddedText(digits: string, pattern: string[]): string {
  const places = pattern.filter((token) => token === "0").length;
  const padded = digits.padStart(places, "0");
  const groups = [padded.slice(0, padded.length - places + 1), ...padded.slice(padded.length - places + 1)];
  return pattern.map((token) => (token === "0" ? groups.shift() : token.replace(/^\\|"/g, ""))).join("");
}

/** Spells a number as a person would have typed it. */
export function numberText(stored: string, format: NumberFormat | undefined, epoch: number): string {
  const value = Number(stored);
  if (stored.trim() === "" || !Number.isFinite(value)) return stored;
  // A spreadsheet puts zeros for the digits past its fifteenth. This spelling has such an ID refused.
  if (Math.abs(value) >= 10 ** DIGITS_KEPT) {
    return Number.isSafeInteger(value) && value % 10 !== 0 ? String(value) : value.toExponential().toUpperCase();
  }
  const plain = String(Number(value.toPrecision(DIGITS_KEPT)));
  if (!format || format.kind === "number") return plain;
  if (format.kind === "padded") return /^\d+$/.test(plain) ? paddedText(plain, format.pattern) : plain;
  return dateText(value, format.kind, epoch) ?? plain;
}
