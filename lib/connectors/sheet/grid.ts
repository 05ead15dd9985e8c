import { checkLimit } from "./limits";
import { say } from "./say";

/** No text that reaches a grid has a NUL in it. */
const BETWEEN_CELLS = "\0";
const BYTES_PER_CHARACTER = 2;

export interface GridRow {
  /** As a spreadsheet counts: empty rows count, and line breaks inside a cell do not. */
  number: number;
  /** With the empty cells at its end. */
  width: number;
  /** One string takes a fraction of the memory that an array of them does. */
  packed: string;
}

export const textsOf = ({ packed }: GridRow): string[] => packed.split(BETWEEN_CELLS);

/** The rows that have anything in them, from whatever kind of file, kept within the limits. */
export class Grid {
  readonly rows: GridRow[] = [];
  private characters = 0;

  add(number: number, texts: string[], width = texts.length): void {
    const filled = texts.slice(0, texts.findLastIndex((text) => text?.trim()) + 1);
    if (filled.length === 0) return;
    const place = say("row", { number });
    checkLimit("rows", this.rows.length + 1);
    checkLimit("columns", filled.length, place);
    let length = 0;
    filled.forEach((text) => {
      checkLimit("cellLength", text.length, place);
      length += text.length;
    });
    checkLimit("rowBytes", length, place);
    // A workbook stores a text once, however many cells repeat it.
    this.characters += length + filled.length;
    checkLimit("unpackedBytes", this.characters * BYTES_PER_CHARACTER);
    this.rows.push({ number, width, packed: filled.join(BETWEEN_CELLS) });
  }
}
