import { badInput, isProblem, type FieldError } from "@/lib/base/errors";
import type { RunRecord } from "@/lib/protocol/record-schema";
import type { SheetChoices, SheetLayout, ColumnMapping } from "@/lib/protocol/sheet-layout";
import { zoneNamed } from "@/lib/rules/schedule/zones";
import { namingWith, missingFields, type Column, type Naming } from "./columns";
import { DATE_ORDERS, findDate, ordersFitting, type DateOrder } from "./dates";
import { readingOf } from "./outcome-signs";
import { inBatches, type Progress } from "./pacing";
import { isMidnight, isTimedPeriod } from "./period-names";
import { cellsUnder, readRow, type RowResult } from "./read-row";
import { openFile } from "./read-table";
import { refuse, textOf, quote, type Cell, type FileTable, type Row, type Table } from "./rows";
import { LONGEST_VALUE, holdsDates } from "./values";

export interface SheetOptions extends SheetChoices {
  /** For times that name no zone. Without it, each row's job gives the zone. */
  timeZone?: string;
  zoneOfJob: (job: string) => string | undefined;
  /** Of opening the file, from 0 to 1. */
  onProgress?: Progress;
}

interface PlacedRecord {
  /** Where a person would look for it: "Row 5". */
  place: string;
  record: RunRecord;
}

interface OpenedSheet {
  layout: SheetLayout;
  warnings: string[];
  rowCount: number;
  /** Stops giving records at the first bad row, and then throws a `bad_input` problem with all of the bad rows. */
  batches(): AsyncGenerator<PlacedRecord[]>;
}

const MOST_ERRORS = 1000;
const MOST_SAMPLES = 3;
const LONGEST_SAMPLE = 80;
const MOST_WARNINGS = 50;
const NO_HEADER = /^#\d+$/;
/** The share of opening that goes to splitting the file into rows. */
const SPLITTING = 0.8;

/** Keeps each column's first few values. */
function addSamples(samples: string[][], values: unknown[]): void {
  values.forEach((value, index) => {
    const known = samples[index];
    if (!known || known.length >= MOST_SAMPLES || value === "" || value === null) return;
    known.push((typeof value === "string" ? value : JSON.stringify(value)).slice(0, LONGEST_SAMPLE));
  });
}

function layoutOf(table: FileTable, samples: string[][], naming: Naming, mapping: ColumnMapping): SheetLayout {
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

function warningsOf(table: FileTable, { columns }: SheetLayout): string[] {
  const unknown = columns
    .filter((column) => column.unknown)
    .map(({ header }) => (NO_HEADER.test(header) ? `${header.slice(1)}, which has no header,` : quote(header)))
    .map((name) => `Column ${name} is not known, so its values were left out.`);
  const warnings = [...unknown, ...table.warnings];
  const more = warnings.length - MOST_WARNINGS;
  return more > 0 ? [...warnings.slice(0, MOST_WARNINGS), `There are ${more} more warnings.`] : warnings;
}

/** Refuses a file that cannot be read until a person has chosen something. */
function requireChoices({ needsWorksheet, worksheets, missing, columns }: SheetLayout): void {
  if (needsWorksheet) {
    refuse(`More than one worksheet holds records. Choose one of ${worksheets.map(quote).join(", ")}.`, "worksheet");
  }
  if (missing.length === 0) return;
  const names = missing.map((field) => (field === "job" ? "Job (仕事名)" : "Run ID (実行ID)")).join(" and no ");
  const headers = quote(columns.map(({ header }) => header).join(", "));
  refuse(`The header has no ${names} column. It has ${headers}. Rename a column, or map it.`);
}

/** Most files write their dates this way, which has no order to settle. */
const YEAR_FIRST = /^\d{4}[-/]\d\d?[-/]\d\d?(.?)/;

const isSurveyed = ({ field }: Column): boolean => field === "job" || holdsDates(field);

/** What only the whole file can say about any one of its dates. */
class DateSurvey {
  orders: DateOrder[] = [...DATE_ORDERS];
  private readonly timedJobs = new Set<string | undefined>();
  private readonly midnights = new Set<string>();

  add(row: Row): void {
    for (const { column, value } of row.cells) {
      if (!holdsDates(column.field) || typeof value !== "string" || value.length > LONGEST_VALUE) continue;
      const isPeriod = column.field === "period";
      const [yearFirst, more] = YEAR_FIRST.exec(value) ?? [];
      const date = (!yearFirst || (isPeriod && more)) && findDate(value);
      if (!date) continue;
      this.orders = ordersFitting(date, this.orders);
      if (isPeriod && isTimedPeriod(date.rest)) this.timedJobs.add(textOf(row, "job"));
      if (isPeriod && isMidnight(date.rest) && this.midnights.size < 2) this.midnights.add(value);
    }
  }

  /** Several periods, all at 0:00, are days that a program wrote out with a time. */
  midnightOf(job: string | undefined): "day" | "slot" | undefined {
    if (this.timedJobs.has(job)) return "slot";
    return this.timedJobs.size === 0 && this.midnights.size > 1 ? "day" : undefined;
  }
}

type UnknownColumn = Omit<Row["unknown"][number], "value"> & { index: number };

function toRow(
  place: string,
  values: unknown[],
  columns: Column[][],
  { format }: Table,
  unknown: UnknownColumn[] = [],
): Row | FieldError[] {
  try {
    const cells: Cell[] = [];
    columns.forEach((under, index) => {
      if (under.length > 0) cells.push(...cellsUnder(under, values[index], format !== "json", place));
    });
    return {
      place,
      cells,
      unknown: unknown.map(({ header, reading, index }) => ({ header, reading, value: values[index] })),
    };
  } catch (error) {
    if (isProblem(error, "bad_input")) return error.errors;
    throw error;
  }
}

async function sheetOf(
  table: FileTable,
  naming: Naming,
  options: SheetOptions,
  moreFollows: boolean,
): Promise<OpenedSheet> {
  const { mapping = {}, zoneOfJob, onProgress } = options;
  const importZone = options.timeZone || undefined;
  const columns = table.headers.map(naming);

  const dates = new DateSurvey();
  const dateColumns = columns.map((under) => (under.some(isSurveyed) ? under : []));
  const samples = table.headers.map((): string[] => []);
  let surveyed = 0;
  for await (const batch of inBatches(table.rows())) {
    for (const { place, values } of batch) {
      addSamples(samples, values);
      const row = toRow(place, values, dateColumns, table);
      if ("cells" in row) dates.add(row);
    }
    surveyed += batch.length;
    onProgress?.(SPLITTING + ((1 - SPLITTING) * surveyed) / table.rowCount);
  }
  const layout = layoutOf(table, samples, naming, mapping);
  const unknown = layout.columns
    .filter((column) => column.unknown)
    .map(({ header }) => ({ header, reading: readingOf(header), index: table.headers.indexOf(header) }));
  const orders = options.dateOrder ? [options.dateOrder] : dates.orders;

  function read(row: Row): RowResult {
    const job = textOf(row, "job");
    const jobZone = job === undefined ? undefined : zoneOfJob(job);
    return readRow(row, { orders, importZone, jobZone, midnightIs: dates.midnightOf(job), moreFollows });
  }

  function* results(): Generator<{ place: string; result: RowResult }> {
    for (const { place, values } of table.rows()) {
      const row = toRow(place, values, columns, table, unknown);
      yield { place, result: "cells" in row ? read(row) : { errors: row } };
    }
  }

  async function* batches(): AsyncGenerator<PlacedRecord[]> {
    if (table.headers.length > 0) requireChoices(layout);
    if (table.rowCount === 0) refuse("The file has no records.");
    const errors: FieldError[] = [];
    for await (const batch of inBatches(results())) {
      const records: PlacedRecord[] = [];
      for (const { place, result } of batch) {
        if ("record" in result) records.push({ place, record: result.record });
        else errors.push(...result.errors.slice(0, MOST_ERRORS - errors.length));
      }
      if (errors.length >= MOST_ERRORS) break;
      if (errors.length === 0) yield records;
    }
    if (errors.length > 0) throw badInput(...errors);
  }

  return { layout, warnings: warningsOf(table, layout), rowCount: table.rowCount, batches };
}

export async function recordsOf({ batches }: OpenedSheet): Promise<RunRecord[]> {
  const records: RunRecord[] = [];
  for await (const batch of batches()) records.push(...batch.map(({ record }) => record));
  return records;
}

/**
 * Finds a file's format and columns. It succeeds with columns that are unknown or missing, so that they can be mapped. Of a
 * large file that is refused for its first rows, the rest is not read.
 */
export async function openSheet(file: Uint8Array, options: SheetOptions): Promise<OpenedSheet> {
  if (options.timeZone) zoneNamed(options.timeZone);
  const naming = namingWith(options.mapping ?? {});
  const { start, readWhole } = await openFile(
    Buffer.from(file.buffer, file.byteOffset, file.byteLength),
    options,
    naming,
  );
  if (start?.rowCount) {
    const firstRows = await sheetOf(start, naming, { ...options, onProgress: undefined }, true);
    try {
      await recordsOf(firstRows);
    } catch (refusal) {
      // The layout is still given, so that a person can map the columns.
      return {
        ...firstRows,
        batches() {
          throw refusal;
        },
      };
    }
  }
  return sheetOf(await readWhole((fraction) => options.onProgress?.(fraction * SPLITTING)), naming, options, false);
}
