import { format as formatNumber, isValidFormat, tokenize } from "numfmt";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { say } from "./say";
import { refuseDamaged, readXml } from "./workbook-archive";

/** What a cell's format says that its number is. `pattern` is for IDs, such as `0000` or `"R-"000`. */
export type NumberFormat = { kind: "month" | "date" | "time" } | { kind: "padded"; pattern: string } | undefined;

const MOST_STYLES = 100_000;
const LONGEST_CODE = 255;
const DIGITS_KEPT = 15;
/** The serial number of 1970-01-01 in each of the two ways of counting. */
export const EPOCHS = { 1900: 25_569, 1904: 24_107 };
const LAST_TIME = Date.UTC(9999, 0);

/** ECMA-376 part 1, 18.8.30. numfmt's own list lacks the East Asian formats, which are those from 27 to 36 and from 50. */
const BUILT_IN = {
  date: [14, 15, 16, 27, 28, 29, 30, 31, 35, 36, 50, 51, 53, 54, 56, 57, 58],
  time: [18, 19, 20, 21, 22, 32, 33, 45, 46, 47],
  month: [17, 34, 52, 55],
};

function formatOf(code: string): NumberFormat {
  // numfmt's own verdict on a format refuses some that programs write, such as `hh:mm:ss.000000`.
  const all = tokenize(`${code};`).map(({ raw }) => raw);
  const tokens = all.slice(0, all.indexOf(";"));
  const has = (letters: RegExp): boolean => tokens.some((token) => letters.test(token));
  if (has(/^(?:h+|s+|\[[hms]+\])$/i)) return { kind: "time" };
  if (has(/^d+$/i)) return { kind: "date" };
  if (has(/^[yme]+$/i)) return { kind: "month" };
  const shown = tokens.filter((token) => !/^[[_*]/.test(token));
  const isPadded = shown.includes("0") && shown.every((token) => /^[0"\\-]/.test(token));
  const pattern = shown.join("");
  return isPadded && isValidFormat(pattern) ? { kind: "padded", pattern } : undefined;
}

/** By a cell's style number. */
export async function readNumberFormats(chunks: AsyncIterable<Buffer>): Promise<NumberFormat[]> {
  const byId = new Map<number, NumberFormat>();
  for (const kind of ["date", "time", "month"] as const) for (const id of BUILT_IN[kind]) byId.set(id, { kind });
  const ids: number[] = [];
  let section = "";
  await readXml(chunks, {
    open(name, { numFmtId, formatCode = "" }) {
      if (["numFmts", "cellStyleXfs", "cellXfs", "dxfs"].includes(name)) section = name;
      else if (name === "numFmt" && section === "numFmts")
        byId.set(Number(numFmtId), formatOf(formatCode.slice(0, LONGEST_CODE)));
      else if (name === "xf" && section === "cellXfs") ids.push(Number(numFmtId));
      if (ids.length + byId.size > MOST_STYLES) refuseDamaged(say("tooManyStyles"));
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

/** Spells a number as a person would have typed it. */
export function numberText(stored: string, format: NumberFormat, epoch: number): string {
  const value = Number(stored);
  if (stored.trim() === "" || !Number.isFinite(value)) return stored;
  // A spreadsheet puts zeros for the digits past its fifteenth. This spelling has such an ID refused.
  if (Math.abs(value) >= 10 ** DIGITS_KEPT) {
    return Number.isSafeInteger(value) && value % 10 !== 0 ? String(value) : value.toExponential().toUpperCase();
  }
  const plain = String(Number(value.toPrecision(DIGITS_KEPT)));
  if (!format) return plain;
  if (format.kind === "padded") return /^\d+$/.test(plain) ? formatNumber(format.pattern, Number(plain)) : plain;
  return dateText(value, format.kind, epoch) ?? plain;
}
