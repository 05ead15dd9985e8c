import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import { CsvError, type Options, parse } from "csv-parse";
import { type GridRow, ROWS_SEARCHED_FOR_HEADER, headerScore } from "./read-grid";
import { checkRowCount, refuse } from "./rows";

const DELIMITERS = [",", "\t", ";", "|"];
const CHARACTERS_SEARCHED_FOR_HEADER = 200_000;
const BYTES_BETWEEN_PAUSES = 32 * 1024;
const FIX_QUOTES = 'Put a cell that has quotes in quotes, and double those inside it: "a ""b"" c".';

async function* withPauses(text: string): AsyncGenerator<Buffer> {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += BYTES_BETWEEN_PAUSES) {
    yield bytes.subarray(start, start + BYTES_BETWEEN_PAUSES);
    await setImmediate();
  }
}

/** The rows before the first broken quote, and the number of its row. */
async function split(text: string, options: Options): Promise<{ rows: GridRow[]; brokenRow?: number }> {
  const rows: GridRow[] = [];
  const parser = parse({
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    skip_empty_lines: true,
    trim: true,
    ...options,
    on_record: (texts: string[], { empty_lines }) => {
      checkRowCount(rows.push({ number: rows.length + empty_lines + 1, texts }));
      return null;
    },
  });
  try {
    await pipeline(withPauses(text), parser.resume());
    return { rows };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return { rows, brokenRow: rows.length + Number(error.empty_lines) + 1 };
  }
}

/** Lets a typed `5" disk` through, but not a quote that was left open and has swallowed the next row. */
async function splitWithStrayQuotes(text: string, delimiter: string): Promise<GridRow[]> {
  const { rows, brokenRow } = await split(text, { delimiter, relax_quotes: true });
  const swallowing = rows.find(({ texts }) => texts.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell)));
  const broken = swallowing?.number ?? brokenRow;
  return broken ? refuse(`A quote is not closed where its cell ends. ${FIX_QUOTES}`, `Row ${broken}`) : rows;
}

/** The delimiter under which an early row looks most like a header. */
async function findDelimiter(text: string): Promise<string | undefined> {
  const lines = text.slice(0, CHARACTERS_SEARCHED_FOR_HEADER).match(/[^\r\n]+/g) ?? [];
  const start = lines.slice(0, ROWS_SEARCHED_FOR_HEADER).join("\n");
  const splits = await Promise.all(DELIMITERS.map((delimiter) => split(start, { delimiter, relax_quotes: true })));
  const scores = splits.map(({ rows }) => Math.max(0, ...rows.map(({ texts }) => headerScore(texts))));
  return DELIMITERS[scores.indexOf(Math.max(1, ...scores))];
}

/** Gives no rows when nothing looks like a header. */
export async function splitDelimited(text: string): Promise<GridRow[]> {
  const delimiter = await findDelimiter(text);
  if (!delimiter) return [];
  const { rows, brokenRow } = await split(text, { delimiter });
  return brokenRow ? splitWithStrayQuotes(text, delimiter) : rows;
}
