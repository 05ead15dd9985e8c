import { checkLimit } from "@/lib/connectors/sheet/limits";
import { readXml } from "./read-xml";

/** Every cell of the longest sheet may have a text of its own, in this many of its columns. */
const TEXTS_PER_ROW = 15;
const ESCAPE = /_x([0-9a-f]{4})_/gi;

/** Gathers one cell's text from its runs, without the readings (ふりがな) that Japanese Excel stores beside them. */
export class CellString {
  private value = "";
  private inText = false;
  private inReading = false;

  open(name: string): void {
    if (name === "rPh") this.inReading = true;
    else if (name === "t" || name === "v") this.inText = !this.inReading;
  }

  text(text: string): void {
    if (this.inText) checkLimit("cellLength", (this.value += text).length);
  }

  close(name: string): void {
    if (name === "rPh") this.inReading = false;
    this.inText = false;
  }

  take(): string {
    const { value } = this;
    this.value = "";
    if (!value.includes("_x")) return value;
    return value.replace(ESCAPE, (_, code: string) => String.fromCharCode(parseInt(code, 16) || 0xfffd));
  }
}

export async function readSharedStrings(chunks: AsyncIterable<Buffer>): Promise<string[]> {
  const strings: string[] = [];
  const string = new CellString();
  await readXml(chunks, {
    open: (name) => string.open(name),
    text: (text) => string.text(text),
    close(name) {
      string.close(name);
      // A copy, as a slice would keep the XML around it in memory.
      if (name === "si") checkLimit("rows", strings.push(Buffer.from(string.take()).toString()) / TEXTS_PER_ROW);
    },
  });
  return strings;
}
