import { isUtf8, isAscii } from "node:buffer";
import type { Encoding } from "@/lib/protocol/sheet-layout";
import { inSlices } from "./pauses";
import { quote, refuse } from "./rows";

const BYTE_ORDER_MARK = Buffer.from("\uFEFF");
/** Old Windows tools end a text with Ctrl-Z. */
const END_OF_FILE = 0x1a;
const BYTES_QUOTED = 40;

async function recode(bytes: Buffer, encoding: Encoding): Promise<Buffer> {
  const decoder = new TextDecoder(encoding);
  const parts: Buffer[] = [];
  let line = 1;
  function add(text: string): void {
    const bad = text.indexOf("\uFFFD");
    line += (bad < 0 ? text : text.slice(0, bad)).split("\n").length - 1;
    if (bad >= 0) refuse(`This is not ${encoding} text. The file is damaged, or in another encoding.`, `Line ${line}`);
    parts.push(Buffer.from(text));
  }
  // Only as a stream does Node 20 read windows-1252's quotes, dashes and euro sign.
  for await (const slice of inSlices(bytes)) add(decoder.decode(slice, { stream: true }));
  add(decoder.decode());
  return Buffer.concat(parts);
}

function refuseNul(text: Buffer): void {
  const nul = text.indexOf(0);
  if (nul < 0) return;
  const before = text.toString("utf8", Math.max(0, nul - BYTES_QUOTED), nul).replace(/^.*[\p{Cc}\uFFFD]/su, "");
  const where = before && ` after ${quote(before)}`;
  refuse(`This file has a NUL${where}, so it is damaged, or is not text. Import CSV, TSV, xlsx or JSON.`);
}

/** Gives the text as UTF-8, which most files are already: they are then not copied. */
export async function decodeText(file: Buffer, chosen?: Encoding): Promise<{ text: Buffer; encoding: Encoding }> {
  const encoding = encodingByMark(file) ?? chosen ?? (await findEncoding(file));
  const isWide = encoding.startsWith("utf-16");
  if (!isWide) refuseNul(file);
  const bytes = !isWide && file.at(-1) === END_OF_FILE ? file.subarray(0, -1) : file;
  const text = encoding === "utf-8" && isUtf8(bytes) ? bytes : await recode(bytes, encoding);
  refuseNul(text);
  let start = 0;
  while (start < 9 && text.subarray(start, start + 3).equals(BYTE_ORDER_MARK)) start += 3;
  return { text: text.subarray(start), encoding };
}

const SAMPLE_BYTES = 64 * 1024;

// These match bytes, read as Latin-1. Two characters together are asked for, as `’é` is one in Shift_JIS too.
const SHIFT_JIS_WORD = /[\x81-\x9f][\x80-\xfc][\x81-\x9f].|[\x81-\x9f].[\x81-\x9f][\x80-\xfc]|(?:[\x82\x83][@-~]){2}/;
const SHIFT_JIS_CHARACTER = /[\x81-\x9f][\x80-\xfc]/;
const NOT_WESTERN = /[\x81\x83\x86-\x89\x8d-\x90\x98\x9d\x9f]|[\x80-\xff]{4}/;
const JAPANESE_ONLY = /[ぁ-んァ-ン]|実行/;

export function encodingByMark(bytes: Buffer): Encoding | undefined {
  const start = bytes.toString("hex", 0, 4);
  if (start === "fffe0000" || start === "0000feff") refuse('This file is UTF-32. Save it as "CSV UTF-8".');
  if (start.startsWith("efbbbf")) return "utf-8";
  if (start.startsWith("fffe")) return "utf-16le";
  return start.startsWith("feff") ? "utf-16be" : undefined;
}

function decoded(sample: Buffer, encoding: Encoding): string | null {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(sample, { stream: true });
  } catch {
    return null;
  }
}

/** Any sheet has line breaks and delimiters, and they read as such in only one byte order. */
function utf16Order(sample: Buffer): Encoding | undefined {
  const marks = (encoding: Encoding): number => decoded(sample, encoding)?.match(/[\n\r\t,;:]/g)?.length ?? 0;
  const [little, big] = [marks("utf-16le"), marks("utf-16be")];
  const asBytes = sample.toString("latin1").match(/[\n\r\t,;:]/g)?.length ?? 0;
  if (Math.max(little, big) <= asBytes / 3) return undefined;
  return little > big ? "utf-16le" : "utf-16be";
}

/** The lines that can tell encodings apart, wherever in the file they are. */
async function sampleBeyondAscii(bytes: Buffer): Promise<Buffer> {
  let offset = 0;
  for await (const slice of inSlices(bytes)) {
    if (!isAscii(slice)) break;
    offset += slice.length;
  }
  return bytes.subarray(offset, offset + SAMPLE_BYTES);
}

function legacyEncoding(sample: Buffer): Encoding {
  const asUtf8 = sample.toString("utf8");
  const count = (pattern: RegExp): number => asUtf8.match(pattern)?.length ?? 0;
  // Damaged UTF-8 must be reported as that, and not read as something else.
  if (count(/[\u0080-\ufffc]/g) > count(/\ufffd/g)) return "utf-8";
  if (JAPANESE_ONLY.test(decoded(sample, "euc-jp") ?? "")) return "euc-jp";
  const raw = sample.toString("latin1");
  const fitsShiftJis = decoded(sample, "shift_jis") !== null;
  if (fitsShiftJis && SHIFT_JIS_WORD.test(raw)) return "shift_jis";
  if (!NOT_WESTERN.test(raw) && !(fitsShiftJis && SHIFT_JIS_CHARACTER.test(raw))) return "windows-1252";
  return refuse(
    'This file is not UTF-8, and its encoding cannot be told. Choose it, or save the file as "CSV UTF-8".',
    "encoding",
  );
}

/** For a file with no byte order mark. */
export async function findEncoding(bytes: Buffer): Promise<Encoding> {
  const start = bytes.subarray(0, SAMPLE_BYTES);
  // A file with a NUL that is not UTF-16 is no text, which decoding reports.
  if (start.includes(0)) return utf16Order(start) ?? "utf-8";
  if (!isUtf8(bytes)) return legacyEncoding(await sampleBeyondAscii(bytes));
  return bytes.includes("\x1b$B") && isAscii(bytes) ? "iso-2022-jp" : "utf-8";
}
