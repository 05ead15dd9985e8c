import { checkLimit } from "./limits";
import { type Extent, inSlices } from "./pauses";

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
