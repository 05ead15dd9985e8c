import { Grid, type GridRow } from "@/lib/connectors/sheet/grid";
import { checkLimit } from "@/lib/connectors/sheet/limits";
import { NO_RESULT } from "@/lib/connectors/sheet/rows";
import { refuseDamaged } from "./archive";
import { fillMerges, type Merge } from "./merged-cells";
import { numberText, type NumberFormat } from "./number-formats";
import { readXml, type Attributes, type XmlReader } from "./read-xml";
import { CellString } from "./strings";

const MERGES_PER_ROW = 5;

/** What a workbook's worksheets share. */
export interface Shared {
  strings: string[];
  formats: (NumberFormat | undefined)[];
  epoch: number;
}

/** `C7` is in column 2. */
function columnOf(reference: string): number {
  let column = 0;
  for (let index = 0; reference.charCodeAt(index) >= 65; index++)
    column = column * 26 + (reference.charCodeAt(index) & 31);
  return column > 0 ? column - 1 : refuseDamaged(`${reference} names no cell`);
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
      checkLimit("columns", this.column + 1, `Row ${this.row}`);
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
      return this.shared.strings[Number(stored)] ?? refuseDamaged(`a text in row ${this.row} is missing`);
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
