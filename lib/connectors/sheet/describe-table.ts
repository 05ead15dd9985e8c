import type { ColumnMapping, SheetLayout } from "@/lib/protocol/sheet-layout";
import { missingFields, type Naming } from "./columns";
import type { FileTable } from "./read-table";
import { quote, refuse } from "./rows";

const MOST_SAMPLES = 3;
const LONGEST_SAMPLE = 80;
const MOST_WARNINGS = 50;
const NO_HEADER = /^#\d+$/;

/** Keeps each column's first few values. */
export function addSamples(samples: string[][], values: unknown[]): void {
  values.forEach((value, index) => {
    const known = samples[index];
    if (!known || known.length >= MOST_SAMPLES || value === "" || value === null) return;
    known.push((typeof value === "string" ? value : JSON.stringify(value)).slice(0, LONGEST_SAMPLE));
  });
}

export function layoutOf(table: FileTable, samples: string[][], naming: Naming, mapping: ColumnMapping): SheetLayout {
  const { format, encoding, worksheets, worksheet, needsWorksheet, headers } = table;
  const columns = headers
    .map((header, index) => {
      const fields = naming(header).map(({ field }) => field);
      const unknown = fields.length === 0 && !Object.hasOwn(mapping, header);
      return { header, fields, unknown, samples: samples[index] ?? [] };
    })
    .filter((column) => !NO_HEADER.test(column.header) || column.samples.length > 0);
  return { format, encoding, worksheets, worksheet, needsWorksheet, columns, missing: missingFields(headers, naming) };
}

export function warningsOf(table: FileTable, { columns }: SheetLayout): string[] {
  const unknown = columns
    .filter((column) => column.unknown)
    .map(({ header }) => (NO_HEADER.test(header) ? `${header.slice(1)}, which has no header,` : quote(header)))
    .map((name) => `Column ${name} is not known, so its values were left out.`);
  const warnings = [...unknown, ...table.warnings];
  const more = warnings.length - MOST_WARNINGS;
  return more > 0 ? [...warnings.slice(0, MOST_WARNINGS), `There are ${more} more warnings.`] : warnings;
}

/** Refuses a file that cannot be read until a person has chosen something. */
export function requireChoices({ needsWorksheet, worksheets, missing, columns }: SheetLayout): void {
  if (needsWorksheet) {
    refuse(`More than one worksheet holds records. Choose one of ${worksheets.map(quote).join(", ")}.`, "worksheet");
  }
  if (missing.length === 0) return;
  const names = missing.map((field) => (field === "job" ? "Job (仕事名)" : "Run ID (実行ID)")).join(" and no ");
  const headers = quote(columns.map(({ header }) => header).join(", "));
  refuse(`The header has no ${names} column. It has ${headers}. Rename a column, or map it.`);
}
