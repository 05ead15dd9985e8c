import { SaxesParser } from "saxes";
import { checkLimit } from "@/lib/connectors/sheet/limits";
import { inSlices } from "@/lib/connectors/sheet/pauses";
import { refuseDamaged } from "./archive";

const MOST_DEPTH = 64;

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
    if (++depth > MOST_DEPTH) refuseDamaged("its XML is nested too deeply");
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
