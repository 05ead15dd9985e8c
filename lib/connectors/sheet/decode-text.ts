import { isAscii, isUtf8 } from "node:buffer";
import { detectAll } from "jschardet";
import type { Encoding } from "@/lib/protocol/sheet-layout";
import { inSlices } from "./pacing";
import { refuse } from "./refusals";
import { say } from "./say";

const BYTE_ORDER_MARK = Buffer.from("\uFEFF");
/** Old Windows tools end a text with Ctrl-Z. */
const END_OF_FILE = 0x1a;
const BYTES_QUOTED = 40;
const SAMPLE_BYTES = 64 * 1024;
/** In any longer text, jschardet takes a run of kana for noise. */
const SHORT_BYTES = 15;
const CODE_PAGES: Record<string, Encoding> = { CP932: "shift_jis", "EUC-JP": "euc-jp", "Windows-1252": "windows-1252" };

// These match bytes, read as Latin-1. Two characters together are asked for, as `’é` is one in Shift_JIS too.
const SHIFT_JIS_WORD = /[\x81-\x9f][\x80-\xfc][\x81-\x9f].|[\x81-\x9f].[\x81-\x9f][\x80-\xfc]|(?:[\x82\x83][@-~]){2}/;
const SHIFT_JIS_CHARACTER = /[\x81-\x9f][\x80-\xfc]/;
const NOT_WESTERN = /[\x81\x83\x86-\x89\x8d-\x90\x98\x9d\x9f]|[\x80-\xff]{4}/;

const count = (sample: Buffer, encoding: string, pattern: RegExp): number =>
  new TextDecoder(encoding).decode(sample, { stream: true }).match(pattern)?.length ?? 0;

function guessesFor(bytes: Buffer): Encoding[] {
  // The space keeps the first word from being taken for the mark of an image or a font.
  const guesses = detectAll(Buffer.concat([Buffer.from(" "), bytes]), {
    detectEncodings: Object.keys(CODE_PAGES),
    minimumThreshold: 0,
  });
  return guesses.flatMap(({ encoding }) => CODE_PAGES[encoding ?? ""] ?? []);
}

/** A detector always answers, and on a sheet's few words it is often wrong. So the text must bear its guess out. */
function findCodePage(sample: Buffer): Encoding | undefined {
  const raw = sample.toString("latin1");
  // It gets each word beyond ASCII once. Given whole rows, it reads a column of 成功 and 失敗 as Western.
  const words = [...new Set(raw.replace(/[^@-\xff]+/g, "\n").split(/(?<=\n)/))];
  const telling = Buffer.from(words.filter((word) => /[\x80-\xff]/.test(word)).join(""), "latin1");
  const fitsShiftJis = count(sample, "shift_jis", /\ufffd/) === 0;
  return [...guessesFor(telling), ...guessesFor(telling.subarray(0, SHORT_BYTES))].find((guess) => {
    if (guess === "shift_jis") return fitsShiftJis && SHIFT_JIS_WORD.test(raw);
    if (guess === "euc-jp") return count(sample, guess, /[ぁ-んァ-ン]|実行/) > 0;
    return !NOT_WESTERN.test(raw) && !(fitsShiftJis && SHIFT_JIS_CHARACTER.test(raw));
  });
}

/** A sheet's delimiters read as such in only one byte order. jschardet goes by letters, and mistakes rows of numbers. */
function findByteOrder(start: Buffer): Encoding | undefined {
  const marks = (encoding: Encoding): number => count(start, encoding, /[\n\r\t,;:]/g);
  const [little = 0, big = 0] = (["utf-16le", "utf-16be"] as const).map((order) =>
    count(start, order, /\ufffd/) > 0 ? 0 : marks(order),
  );
  if (Math.max(little, big) <= marks("utf-8") / 3) return undefined;
  return little > big ? "utf-16le" : "utf-16be";
}

async function findEncoding(file: Buffer): Promise<Encoding> {
  const start = file.subarray(0, SAMPLE_BYTES);
  // A file with a NUL that is not UTF-16 is no text, which decoding reports.
  if (start.includes(0)) return findByteOrder(start) ?? "utf-8";
  if (isUtf8(file)) return file.includes("\x1b$B") && isAscii(file) ? "iso-2022-jp" : "utf-8";
  let plainUntil = 0;
  for await (const slice of inSlices(file)) {
    if (!isAscii(slice)) break;
    plainUntil += slice.length;
  }
  const sample = file.subarray(plainUntil, plainUntil + SAMPLE_BYTES);
  // Damaged UTF-8 must be reported as that, and not read as something else.
  if (count(sample, "utf-8", /[\u0080-\ufffc]/g) > count(sample, "utf-8", /\ufffd/g)) return "utf-8";
  return findCodePage(sample) ?? refuse(say("unknownEncoding"), "encoding");
}

function encodingByMark(bytes: Buffer): Encoding | undefined {
  const start = bytes.toString("hex", 0, 4);
  if (start === "fffe0000" || start === "0000feff") refuse(say("utf32"));
  if (start.startsWith("efbbbf")) return "utf-8";
  if (start.startsWith("fffe")) return "utf-16le";
  return start.startsWith("feff") ? "utf-16be" : undefined;
}

async function recode(bytes: Buffer, encoding: Encoding): Promise<Buffer> {
  const decoder = new TextDecoder(encoding);
  const parts: Buffer[] = [];
  let line = 1;
  function add(text: string): void {
    const bad = text.indexOf("\uFFFD");
    line += (bad < 0 ? text : text.slice(0, bad)).split("\n").length - 1;
    if (bad >= 0) refuse(say("wrongEncoding", { encoding }), say("line", { number: line }));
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
  refuse(before ? say("nulAfter", { text: before }) : say("nul"));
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
