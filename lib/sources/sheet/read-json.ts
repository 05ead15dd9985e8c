import { type Column, columnNamed, unknownColumnWarning } from "./columns";
import { type Row, type Sheet, checkRowCount, quote, refuse } from "./rows";

interface Item {
  place: string;
  value: unknown;
}

export function looksLikeJson(text: string): boolean {
  return /^\s*(\{|\[\s*[{\]])/.test(text);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function tryParse(text: string): { value: unknown } | { cause: string } {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    return { cause: (error as SyntaxError).message.replace(/\s+/g, " ") };
  }
}

function refuseJson(text: string, cause: string): never {
  const position = /position (\d+)/.exec(cause)?.[1];
  const place = position ? `Line ${text.slice(0, Number(position)).split("\n").length}` : "";
  return refuse(`This is not valid JSON: ${cause}`, place);
}

function readLine(line: string, index: number): Item[] {
  if (line.trim() === "") return [];
  const place = `Line ${index + 1}`;
  const parsed = tryParse(line.trim());
  return "value" in parsed ? [{ place, ...parsed }] : refuse(`This is not valid JSON: ${parsed.cause}`, place);
}

function readItems(text: string): Item[] {
  const whole = tryParse(text);
  if ("value" in whole) {
    const values = [whole.value].flat();
    checkRowCount(values.length);
    return values.map((value, index) => ({ place: `Record ${index + 1}`, value }));
  }
  const isJsonLines = /^\s*\{[^\r\n]*[^\s]/.test(text);
  if (!isJsonLines) refuseJson(text, whole.cause);
  const lines = text.trimEnd().split(/\r\n?|\n/);
  checkRowCount(lines.length);
  return lines.flatMap(readLine);
}

/** Names what is inside `input` and `artifact` as a table's header would: `input.rows`. */
function flatten(record: Record<string, unknown>): [string, unknown][] {
  return Object.entries(record).flatMap(([key, value]): [string, unknown][] =>
    isObject(value) && /^(input|artifact)$/i.test(key)
      ? Object.entries(value).map(([innerKey, inner]) => [`${key}.${innerKey}`, inner])
      : [[key, value]],
  );
}

/** One record, an array of them, or one on each line. */
export function readJson(text: string): Sheet {
  const columns = new Map<string, Column | undefined>();
  const rows = readItems(text).map(({ place, value: record }): Row => {
    if (!isObject(record)) refuse(`${quote(record)}: A record must be a JSON object.`, place);
    const cells = flatten(record).flatMap(([key, value]) => {
      if (!columns.has(key)) columns.set(key, columnNamed(key));
      const column = columns.get(key);
      return column ? [{ column, value }] : [];
    });
    return { place, cells };
  });
  const unknown = [...columns.keys()].filter((key) => !columns.get(key));
  return { rows, typedByHand: false, warnings: unknown.map((key) => unknownColumnWarning(quote(key))) };
}
