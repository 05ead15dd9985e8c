import { crc32 } from "node:zlib";
import { SaxesParser } from "saxes";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import type { Statement } from "@/lib/base/statement";
import { checkLimit } from "./limits";
import { inSlices, type Progress } from "./pacing";
import { refuse, shown } from "./refusals";
import { say } from "./say";

const MOST_PARTS = 10_000;
const MOST_DEPTH = 64;

/** A workbook's parts, by their paths in lower case. */
export interface Archive {
  has(path: string): boolean;
  read(path: string, onProgress?: Progress): AsyncGenerator<Buffer>;
}

export const isZip = (bytes: Buffer): boolean => ["504b0304", "504b0506"].includes(bytes.toString("hex", 0, 4));

/** An error is a library's own, and is quoted as it is. */
export function refuseDamaged(cause: Error | Statement): never {
  const detail = "text" in cause ? cause : cause.message.slice(0, 200);
  return refuse(say("damaged", { detail }));
}

async function entriesOf(zip: ZipFile): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  return entries;
}

/** The sizes that it declares are checked before anything is unpacked, and a part that outgrows its own is cut off. */
export async function openArchive(bytes: Buffer): Promise<Archive> {
  const zip = await yauzl.fromBufferPromise(bytes, { validateEntrySizes: true }).catch(refuseDamaged);
  if (zip.entryCount > MOST_PARTS) refuse(say("hugeZip"));
  const entries = await entriesOf(zip).catch(refuseDamaged);
  const unpackedBytes = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  checkLimit("unpackedBytes", unpackedBytes);
  if (entries.some((entry) => entry.isEncrypted())) refuse(say("encrypted"));
  const byPath = new Map(entries.map((entry) => [entry.fileName.toLowerCase(), entry]));

  async function* unpack(entry: Entry): AsyncGenerator<Buffer> {
    try {
      yield* await zip.openReadStreamPromise(entry);
    } catch (error) {
      refuseDamaged(error as Error);
    }
  }

  async function* read(path: string, onProgress?: Progress): AsyncGenerator<Buffer> {
    const entry = byPath.get(path) ?? refuseDamaged(say("partMissing", { path: shown(path) }));
    let checksum = 0;
    let size = 0;
    for await (const chunk of unpack(entry)) {
      checksum = crc32(chunk, checksum);
      size += chunk.length;
      onProgress?.(size / entry.uncompressedSize);
      yield chunk;
    }
    if (checksum !== entry.crc32) refuseDamaged(say("badChecksum", { path: shown(path) }));
  }

  return { has: (path) => byPath.has(path), read };
}

export type Attributes = Record<string, string | undefined>;

/** Names come without their prefix, which some programs write and others do not. */
export interface XmlReader {
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
  /** True once the rest is not needed. */
  done?(): boolean;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Reads as the bytes come, so that a worksheet is never in memory whole. Declared entities are not expanded. */
export async function readXml(chunks: AsyncIterable<Buffer>, reader: XmlReader): Promise<void> {
  const parser = new SaxesParser();
  const decoder = new TextDecoder();
  let depth = 0;
  let bytesSinceTag = 0;
  parser.on("error", refuseDamaged);
  parser.on("opentag", ({ name, attributes }) => {
    if (++depth > MOST_DEPTH) refuseDamaged(say("deepXml"));
    bytesSinceTag = 0;
    reader.open(localName(name), attributes);
  });
  parser.on("closetag", ({ name }) => {
    depth--;
    reader.close?.(localName(name));
  });
  parser.on("text", (text) => reader.text?.(text));
  parser.on("cdata", (text) => reader.text?.(text));

  for await (const chunk of chunks) {
    for await (const slice of inSlices(chunk)) {
      checkLimit("rowBytes", (bytesSinceTag += slice.length));
      parser.write(decoder.decode(slice, { stream: true }));
      if (reader.done?.()) return;
    }
  }
  parser.close();
}
