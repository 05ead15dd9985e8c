import { isUtf8 } from "node:buffer";
import type { Encoding } from "@/lib/protocol/sheet-layout";
import { encodingByMark, findEncoding } from "./find-encoding";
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
