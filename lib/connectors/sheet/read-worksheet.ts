import { Grid, textsOf, type GridRow } from "./grid";
import { checkLimit } from "./limits";
import { numberText, type NumberFormat } from "./number-formats";
import { inBatches } from "./pacing";
import { NO_RESULT } from "./rows";
import { shown } from "./refusals";
import { say } from "./say";
import { refuseDamaged, readXml, type Attributes, type XmlReader } from "./workbook-archive";

const MERGES_PER_ROW = 5;
/** Every cell of the longest sheet may have a text of its own, in this many of its columns. */
const TEXTS_PER_ROW = 15;
const ESCAPE = /_x([0-9a-f]{4})_/gi;

/** What a workbook's worksheets share. */
export interface Shared {
  strings: string[];
  formats: NumberFormat[];
  epoch: number;
}

/** Gathers one cell's text from its runs, without the readings (ふりがな) that Japanese Excel stores beside them. */
class CellString {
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

/** The first column of a merged range that spans several rows. */
interface Merge {
  column: number;
  top: number;
  bottom: number;
}

/** A cell that is merged downwards, such as a job's name beside its runs, belongs to each of its rows. */
async function fillMerges(rows: GridRow[], merges: Merge[]): Promise<GridRow[]> {
  if (merges.length === 0) return rows;
  const waiting = merges.toSorted((a, b) => b.top - a.top);
  const open = new Map<number, { text: string; bottom: number }>();
  const grid = new Grid();
  for await (const batch of inBatches(rows)) {
    for (const row of batch) {
      const texts = textsOf(row);
      for (let merge = waiting.at(-1); merge && merge.top <= row.number; merge = waiting.at(-1)) {
        waiting.pop();
        const text = merge.top === row.number && texts[merge.column];
        if (text) open.set(merge.column, { text, bottom: merge.bottom });
      }
      for (const [column, { text, bottom }] of open) {
        if (row.number <= bottom) texts[column] = text;
        else open.delete(column);
      }
      grid.add(row.number, texts);
    }
  }
  return grid.rows;
}

/** `C7` is in column 2. */
function columnOf(reference: string): number {
  let column = 0;
  for (let index = 0; reference.charCodeAt(index) >= 65; index++)
    column = column * 26 + (reference.charCodeAt(index) & 31);
  return column > 0 ? column - 1 : refuseDamaged(say("badReference", { reference: shown(reference) }));
}

class WorksheetReader implements XmlReader {
  readonly grid = new Grid();
  readonly merges: Merge[] = [];
  private readonly string = new CellString();
  private row = 0;
  private column = -1;
  private texts: string[] = [];
  private cell: Attributes | null = null;
  private hasFormula = false;

  constructor(
    private readonly shared: Shared,
    private readonly mostRows: number,
  ) {}

  open(name: string, attributes: Attributes): void {
    if (name === "c") {
      this.cell = attributes;
      this.hasFormula = false;
      this.column = attributes.r ? columnOf(attributes.r) : this.column + 1;
    } else if (name === "row") {
      this.row = Number(attributes.r) || this.row + 1;
      this.column = -1;
    } else if (name === "f") this.hasFormula = true;
    else if (name === "mergeCell") this.addMerge(attributes.ref ?? "");
    else if (this.cell) this.string.open(name);
  }

  text(text: string): void {
    this.string.text(text);
  }

  close(name: string): void {
    this.string.close(name);
    if (name === "c" && this.cell) {
      const text = this.cellText(this.cell, this.string.take());
      this.cell = null;
      if (text.trim() === "") return;
      checkLimit("columns", this.column + 1, say("row", { number: this.row }));
      this.texts[this.column] = text;
    } else if (name === "row") {
      this.grid.add(this.row, this.texts);
      this.texts = [];
    }
  }

  done(): boolean {
    return this.grid.rows.length >= this.mostRows;
  }

  private cellText({ t: type = "n", s: style = "0" }: Attributes, stored: string): string {
    if (stored === "") return this.hasFormula && type !== "str" ? NO_RESULT : "";
    if (type === "s")
      return this.shared.strings[Number(stored)] ?? refuseDamaged(say("textMissing", { number: this.row }));
    if (type === "b") return stored === "1" || stored === "true" ? "TRUE" : "FALSE";
    const format = this.shared.formats[Number(style)];
    if (type === "d") {
      // A cell has no zone, whatever letter its writer has put after the time.
      const time = stored.replace(/Z$/, "");
      return format?.kind === "time" ? time : time.replace(/T00:00:00(?:\.0+)?$/, "");
    }
    return type === "n" ? numberText(stored, format, this.shared.epoch) : stored;
  }

  private addMerge(range: string): void {
    const [, top, bottom] = /^[A-Z]+(\d+):[A-Z]+(\d+)$/.exec(range) ?? [];
    if (top === bottom) return;
    this.merges.push({ column: columnOf(range), top: Number(top), bottom: Number(bottom) });
    checkLimit("rows", this.merges.length / MERGES_PER_ROW);
  }
}

export async function readWorksheet(
  chunks: AsyncIterable<Buffer>,
  shared: Shared,
  mostRows = Infinity,
): Promise<GridRow[]> {
  const reader = new WorksheetReader(shared, mostRows);
  await readXml(chunks, reader);
  return fillMerges(reader.grid.rows, reader.merges);
}
