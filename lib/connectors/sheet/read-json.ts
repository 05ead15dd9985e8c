import { shapeFault } from "@/lib/base/json-shape";
import { checkLimit } from "./limits";
import { inBatches, inSlices, type Extent } from "./pauses";
import { quote, refuse, type Table } from "./rows";

const BYTES_AT_EACH_END = 10_000;
const LIST_START = /^\s*(\{\s*"(?:records|runs|rows|items|data)"\s*:\s*)?\[/;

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
    const cause = (error as SyntaxError).message.replace(/\s+/g, " ");
    const position = Number(/position (\d+)/.exec(cause)?.[1] ?? 0);
    return refuse(`This is not valid JSON: ${cause}`, `Line ${line + countLines(text.slice(0, position)) - 1}`);
  }
}

/** What is between the brackets of `[…]` or `{"records": […]}`; null if the file is no such list. */
function insideList(text: Buffer): { inside: Buffer; line: number } | null {
  const [start, wrapper] = LIST_START.exec(text.toString("utf8", 0, BYTES_AT_EACH_END)) ?? [];
  if (!start) return null;
  const tail = text.subarray(-BYTES_AT_EACH_END).toString("latin1");
  const [end] = (wrapper ? /\]\s*\}\s*$/ : /\]\s*$/).exec(tail) ?? [];
  if (!end) refuse("This is not valid JSON: the file must end where its list of records does. It may be cut short.");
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
export async function readJson(file: Buffer, extent: Extent): Promise<Table> {
  const list = insideList(file);
  const text = list?.inside ?? file;
  const spans = await splitJson(text, list?.line ?? 1, extent);
  const keys = new Map<string, number>();

  const placeOf = (line: number, index: number): string => (list ? `Record ${index + 1}` : `Line ${line}`);

  function rowOf({ start, end, line }: Span, index: number): { place: string; values: unknown[] } {
    const place = placeOf(line, index);
    // Files that were joined have a byte order mark where each began, which trimming takes off.
    const record = parseRecord(text.toString("utf8", start, end).trim(), line);
    if (!isObject(record)) refuse(`${quote(record)}: A record must be a JSON object.`, place);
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

  function* checkedRows(): ReturnType<Table["rows"]> {
    for (const [index, span] of spans.entries()) {
      const fault = shapeFault(text.subarray(span.start, span.end));
      yield fault ? refuse(fault, placeOf(span.line, index)) : rowOf(span, index);
    }
  }

  // Any record may bring a key of its own, so all of them are looked at before the columns are known.
  let rowCount = 0;
  for await (const batch of inBatches(checkedRows())) rowCount += batch.length;
  return { format: "json", headers: [...keys.keys()], rowCount, rows, warnings: [] };
}

/** Where one record's text is in its file. */
export interface Span {
  start: number;
  end: number;
  line: number;
}

const [NEWLINE, RETURN, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = Buffer.from('\n\r ",:\\');
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from("[]{}");

/** For JSON inside one cell. */
export function checkNesting(text: string): void {
  let depth = 0;
  let inString = false;
  for (const [mark] of text.matchAll(/\\.|["[\]{}]/g)) {
    if (mark === '"') inString = !inString;
    else if (!inString && "[{".includes(mark)) checkLimit("jsonDepth", ++depth);
    else if (!inString && "]}".includes(mark)) depth--;
  }
}

/**
 * Finds the values that follow one another in a text, so that each can be parsed by itself: parsing a large file
 * whole would hold up the server. It checks the limits, and leaves the syntax to the parser.
 */
export async function splitJson(text: Buffer, firstLine: number, { mostBytes, onProgress }: Extent): Promise<Span[]> {
  const spans: Span[] = [];
  const now = { at: -1, line: firstLine, depth: 0, inString: false, escaped: false, lastMark: 0, lastByte: 0 };
  let open: Span | undefined;

  function close(end: number): void {
    if (!open) return;
    checkLimit("rowBytes", end - open.start, `Line ${open.line}`);
    checkLimit("rows", spans.push({ start: open.start, end, line: open.line }));
    open = undefined;
    now.depth = 0;
    now.inString = false;
  }

  function readMark(byte: number): void {
    if (byte === COMMA && now.depth === 0) return close(now.at);
    // A record that was cut short must not swallow the one on the next line.
    const awaitsValue = now.lastMark === COMMA || now.lastMark === COLON || now.lastMark === OPEN_ARRAY;
    if (byte === OPEN_OBJECT && now.lastByte === NEWLINE && !awaitsValue) close(now.at);
    open ??= { start: now.at, end: now.at, line: now.line };
    now.lastMark = byte;
    if (byte === QUOTE) now.inString = true;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) checkLimit("jsonDepth", ++now.depth, `Line ${now.line}`);
    else if ((byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) && --now.depth <= 0) close(now.at + 1);
  }

  function read(byte: number): void {
    now.at++;
    if (byte === NEWLINE || byte === RETURN) {
      if (now.inString || now.depth === 0) close(now.at);
      if (byte === RETURN || now.lastByte !== RETURN) now.line++;
    } else if (now.inString) {
      if (byte === QUOTE && !now.escaped) now.inString = false;
      now.escaped = byte === BACKSLASH && !now.escaped;
    } else if (byte > (SPACE as number)) readMark(byte);
    now.lastByte = byte;
  }

  for await (const slice of inSlices(text, onProgress)) {
    slice.forEach(read);
    if (now.at > mostBytes && spans.length > 0) return spans;
    if (open) checkLimit("rowBytes", now.at - open.start, `Line ${open.line}`);
  }
  close(text.length);
  return spans;
}
