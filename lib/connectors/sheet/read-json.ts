import { shapeFault } from "@/lib/base/json-shape";
import type { Statement } from "@/lib/base/statement";
import { SHEET_LIMITS, checkLimit } from "./limits";
import { inBatches, type Extent } from "./pacing";
import { refuse, shown } from "./refusals";
import type { Table } from "./rows";
import { say } from "./say";

const BYTES_AT_EACH_END = 10_000;
const LIST_START = /^\s*(\{\s*"(?:records|runs|rows|items|data)"\s*:\s*)?\[/;

const [NEWLINE, RETURN, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = Buffer.from('\n\r ",:\\');
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from("[]{}");

/** Where one record's text is in its file. */
interface Span {
  start: number;
  end: number;
  line: number;
}

/**
 * Where the value at `start` ends. `JSON.parse` is given one record at a time, as a whole file would hold up the server, and
 * only after its limits are checked. The syntax is left to it.
 */
export function endOfJson(text: Buffer, start = 0, place?: Statement): number {
  let [depth, inString, awaitsValue] = [0, false, true];
  const last = Math.min(text.length, start + SHEET_LIMITS.rowBytes + 1);
  for (let at = start; at < last; at++) {
    const byte = text[at] as number;
    if (byte === NEWLINE || byte === RETURN) {
      if (inString || depth === 0) return at;
    } else if (inString) {
      if (byte === BACKSLASH) at++;
      inString = byte !== QUOTE;
    } else if (byte > (SPACE as number)) {
      // A record that was cut short must not swallow the one on the next line.
      if (byte === OPEN_OBJECT && text[at - 1] === NEWLINE && !awaitsValue) return at;
      if (byte === COMMA && depth === 0) return at;
      if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && --depth <= 0) return at + 1;
      if (byte === OPEN_LIST || byte === OPEN_OBJECT) checkLimit("jsonDepth", ++depth, place);
      inString = byte === QUOTE;
      awaitsValue = byte === COMMA || byte === COLON || byte === OPEN_LIST;
    }
  }
  return last;
}

function* spansIn(text: Buffer, line: number, mostBytes: number): Generator<Span> {
  for (let at = 0, end = 0; at < text.length && end <= mostBytes; at++) {
    const byte = text[at] as number;
    if (byte === RETURN || (byte === NEWLINE && text[at - 1] !== RETURN)) line++;
    if (at < end || byte <= (SPACE as number) || byte === COMMA) continue;
    const place = say("line", { number: line });
    end = endOfJson(text, at, place);
    checkLimit("rowBytes", end - at, place);
    yield { start: at, end, line };
  }
}

export function looksLikeJson(text: Buffer): boolean {
  return /^\s*(?:\/\/.*[\r\n]\s*)?(\{|\[\s*[{\]])/.test(text.toString("utf8", 0, BYTES_AT_EACH_END));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const countLines = (text: string): number => text.split("\n").length;

function parseRecord(text: string, line: number): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = Number(/position (\d+)/.exec((error as SyntaxError).message)?.[1] ?? 0);
    return refuse(say("notJson"), say("line", { number: line + countLines(text.slice(0, position)) - 1 }));
  }
}

/** What is between the brackets of `[…]` or `{"records": […]}`; null if the file is no such list. */
function insideList(text: Buffer): { inside: Buffer; line: number } | null {
  const [start, wrapper] = LIST_START.exec(text.toString("utf8", 0, BYTES_AT_EACH_END)) ?? [];
  if (!start) return null;
  const tail = text.subarray(-BYTES_AT_EACH_END).toString("latin1");
  const [end] = (wrapper ? /\]\s*\}\s*$/ : /\]\s*$/).exec(tail) ?? [];
  if (!end) refuse(say("jsonCutShort"));
  return { inside: text.subarray(Buffer.byteLength(start), -end.length), line: countLines(start) };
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
export async function readJson(file: Buffer, { mostBytes, onProgress }: Extent): Promise<Table> {
  const list = insideList(file);
  const text = list?.inside ?? file;
  const spans: Span[] = [];
  const keys = new Map<string, number>();

  const placeOf = (line: number, index: number): Statement =>
    list ? say("record", { number: index + 1 }) : say("line", { number: line });

  function rowOf({ start, end, line }: Span, index: number): { place: Statement; values: unknown[] } {
    const place = placeOf(line, index);
    // Files that were joined have a byte order mark where each began, which trimming takes off.
    const record = parseRecord(text.toString("utf8", start, end).trim(), line);
    if (!isObject(record)) refuse(say("value", { value: shown(record), cause: say("notObject") }), place);
    const values: unknown[] = [];
    for (const [key, value] of flatten(record)) {
      if (!keys.has(key)) checkLimit("columns", keys.set(key, keys.size).size, place);
      if (typeof value === "string") checkLimit("cellLength", value.length, place);
      values[keys.get(key) as number] = value;
    }
    return { place, values };
  }

  function* rows(): ReturnType<Table["rows"]> {
    for (const [index, span] of spans.entries()) yield rowOf(span, index);
  }

  function* checked(): Generator<number> {
    for (const span of spansIn(text, list?.line ?? 1, mostBytes)) {
      const index = spans.length;
      checkLimit("rows", spans.push(span));
      const fault = shapeFault(text.subarray(span.start, span.end));
      if (fault) refuse(fault, placeOf(span.line, index));
      rowOf(span, index);
      yield span.end / text.length;
    }
  }

  // Any record may bring a key of its own, so all of them are looked at before the columns are known.
  for await (const shares of inBatches(checked())) onProgress?.(shares.at(-1) as number);
  return { format: "json", headers: [...keys.keys()], rowCount: spans.length, rows, warnings: [] };
}
