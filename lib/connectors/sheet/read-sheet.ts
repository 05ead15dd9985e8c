import { badInput, isProblem, type FieldError } from "@/lib/base/errors";
import type { RunRecord } from "@/lib/protocol/record-schema";
import type { SheetChoices, SheetLayout } from "@/lib/protocol/sheet-layout";
import { zoneNamed } from "@/lib/rules/schedule/zones";
import { cellsUnder } from "./cells";
import { namingWith, type Column, type Naming } from "./columns";
import { addSamples, layoutOf, requireChoices, warningsOf } from "./describe-table";
import { readingOf } from "./outcome-signs";
import { inBatches, type Progress } from "./pauses";
import { readRow, type RowResult } from "./read-row";
import { openFile, type FileTable } from "./read-table";
import { refuse, textOf, type Cell, type Row, type Table } from "./rows";
import { DateSurvey, isSurveyed } from "./survey";

export interface SheetOptions extends SheetChoices {
  /** For times that name no zone. Without it, each row's job gives the zone. */
  timeZone?: string;
  zoneOfJob: (job: string) => string | undefined;
  /** Of opening the file, from 0 to 1. */
  onProgress?: Progress;
}

export interface PlacedRecord {
  /** Where a person would look for it: "Row 5". */
  place: string;
  record: RunRecord;
}

export interface OpenedSheet {
  layout: SheetLayout;
  warnings: string[];
  rowCount: number;
  /** Stops giving records at the first bad row, and then throws a `bad_input` problem with all of the bad rows. */
  batches(): AsyncGenerator<PlacedRecord[]>;
}

export interface SheetResult {
  records: RunRecord[];
  warnings: string[];
  layout: SheetLayout;
}

const MOST_ERRORS = 1000;
/** The share of opening that goes to splitting the file into rows. */
const SPLITTING = 0.8;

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

async function recordsOf({ batches }: OpenedSheet): Promise<RunRecord[]> {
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

/** Reads a whole file or none of it: any bad row throws a `bad_input` problem with its place, column and value. */
export async function readSheet(bytes: Uint8Array, options: SheetOptions): Promise<SheetResult> {
  const sheet = await openSheet(bytes, options);
  return { records: await recordsOf(sheet), warnings: sheet.warnings, layout: sheet.layout };
}
