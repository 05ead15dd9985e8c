import { pipeline } from "node:stream/promises";
import { CsvError, parse, type Options } from "csv-parse";
import { isProblem } from "@/lib/base/errors";
import type { Naming } from "./columns";
import { Grid, textsOf, type GridRow } from "./grid";
import { SHEET_LIMITS, checkLimit } from "./limits";
import { inSlices, type Extent } from "./pacing";
import { ROWS_SEARCHED_FOR_HEADER, findHeader, holdsRecords } from "./read-grid";
import { refuse } from "./refusals";
import { say } from "./say";

const DELIMITERS = [",", "\t", ";", "|"];
const BYTES_SEARCHED_FOR_HEADER = 200_000;
const SEPARATOR_LINE = /^"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])/i;
/** A spreadsheet may write out every one of its million rows, so empty ones count for less. */
const EMPTY_ROWS_PER_ROW = 6;

/** The rows before the first broken quote, and the number of its row. */
async function split(
  text: Buffer,
  options: Options,
  { mostBytes, onProgress }: Extent = { mostBytes: Infinity },
): Promise<{ rows: GridRow[]; brokenRow?: number }> {
  const grid = new Grid();
  let number = 0;
  let bytesInRow = 0;
  const enough = new AbortController();
  const parser = parse({
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    skip_empty_lines: true,
    trim: true,
    ...options,
    on_record: (texts: string[], { records, empty_lines, bytes }) => {
      number = records + empty_lines;
      bytesInRow = 0;
      grid.add(number, texts);
      checkLimit("rows", number / EMPTY_ROWS_PER_ROW);
      // Fewer rows could be the top of a form, whose labels go down its first column.
      if (bytes > mostBytes && grid.rows.length > SHEET_LIMITS.columns) enough.abort();
      return null;
    },
  });
  async function* slices(): AsyncGenerator<Buffer> {
    for await (const slice of inSlices(text, onProgress)) {
      checkLimit("rowBytes", bytesInRow, say("row", { number: number + 1 }));
      bytesInRow += slice.length;
      yield slice;
    }
  }
  try {
    await pipeline(slices(), parser.resume(), { signal: enough.signal });
    return { rows: grid.rows };
  } catch (error) {
    if (enough.signal.aborted) return { rows: grid.rows };
    if (!(error instanceof CsvError)) throw error;
    return { rows: grid.rows, brokenRow: Number(error.records) + Number(error.empty_lines) + 1 };
  }
}

/** Lets a typed `5" disk` through, but not a quote that was left open and has swallowed the next row. */
async function splitWithStrayQuotes(text: Buffer, delimiter: string, { mostBytes }: Extent): Promise<GridRow[]> {
  const { rows, brokenRow } = await split(text, { delimiter, relax_quotes: true }, { mostBytes });
  const swallowing = rows.find((row) => textsOf(row).some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell)));
  const broken = swallowing?.number ?? brokenRow;
  return broken ? refuse(say("openQuote"), say("row", { number: broken })) : rows;
}

/**
 * The delimiter under which the first rows name our columns best, and whether they do have a complete header. A library's
 * guess counts cells, which a title above the header misleads.
 */
export async function findDelimiter(text: Buffer, naming: Naming): Promise<{ delimiter: string; isTable: boolean }> {
  const head = text.toString("utf8", 0, BYTES_SEARCHED_FOR_HEADER);
  const declared = SEPARATOR_LINE.exec(head)?.[1];
  if (declared) return { delimiter: declared, isTable: true };
  const start = Buffer.from((head.match(/[^\r\n]+/g) ?? []).slice(0, ROWS_SEARCHED_FOR_HEADER * 2).join("\n"));
  const trials = [];
  for (const delimiter of DELIMITERS) {
    const trial = await split(start, { delimiter, relax_quotes: true }).catch((error: unknown) => {
      // Under the right delimiter, the split of the whole file reports the limit.
      if (isProblem(error)) return null;
      throw error;
    });
    const rows = trial?.rows ?? [];
    const header = findHeader(rows, naming);
    const isTable = Boolean(header?.complete) || holdsRecords(rows, naming);
    trials.push({
      delimiter,
      isTable,
      score: header?.score ?? 0,
      width: trial ? (header?.names.length ?? 0) : Infinity,
    });
  }
  return trials.reduce((best, next) =>
    (Number(next.isTable) - Number(best.isTable) || next.score - best.score || next.width - best.width) > 0
      ? next
      : best,
  );
}

export async function splitDelimited(text: Buffer, delimiter: string, extent: Extent): Promise<GridRow[]> {
  const table = text.subarray(Buffer.byteLength(SEPARATOR_LINE.exec(text.toString("utf8", 0, 300))?.[0] ?? ""));
  const { rows, brokenRow } = await split(table, { delimiter }, extent);
  return brokenRow ? splitWithStrayQuotes(table, delimiter, extent) : rows;
}
