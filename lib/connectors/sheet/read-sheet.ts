import { badInput, isProblem, type FieldError } from "@/lib/base/errors";
import type { Statement } from "@/lib/base/statement";
import type { RunRecord } from "@/lib/protocol/record-schema";
import type { SheetChoices, SheetLayout, SheetMapping } from "@/lib/protocol/sheet-layout";
import { zoneNamed } from "@/lib/rules/schedule/zones";
import { namingWith, missingFields, type Column } from "./columns";
import { DATE_ORDERS, findDate, ordersFitting, type DateOrder } from "./dates";
import { joinMappings } from "./join-mappings";
import { readingOf } from "./outcome-signs";
import { WordSurvey, holdsWords, interpreter } from "./own-words";
import { inBatches, type Progress } from "./pacing";
import { isMidnight, isTimedPeriod } from "./period-names";
import { cellsUnder, readRow, type RowResult } from "./read-row";
import { openFile } from "./read-table";
import { quoted, refuse, shown } from "./refusals";
import { textOf, type Cell, type FileTable, type Row, type Table } from "./rows";
import { say } from "./say";
import { LONGEST_VALUE, holdsDates } from "./values";

export interface SheetOptions extends SheetChoices {
  /** For times that name no zone. Without it, each row's job gives the zone. */
  timeZone?: string;
  zoneOfJob: (job: string) => string | undefined;
  /** What is remembered for a sheet with these headers. */
  recall?: (headers: string[]) => Promise<SheetMapping | undefined>;
  /** Of opening the file, from 0 to 1. */
  onProgress?: Progress;
}

interface PlacedRecord {
  /** Where a person would look for it: "Row 5". */
  place: Statement;
  record: RunRecord;
  hasDerivedId: boolean;
}

interface OpenedSheet {
  layout: SheetLayout;
  /** Complete once the batches have been read. */
  warnings(): Statement[];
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

function layoutOf(
  table: FileTable,
  samples: string[][],
  words: SheetLayout["words"],
  applied: SheetLayout["applied"],
): SheetLayout {
  const naming = namingWith(applied.mapping);
  const { format, encoding, worksheets, worksheet, needsWorksheet, headers } = table;
  const columns = headers
    .map((header, index) => {
      const fields = naming(header).map(({ field }) => field);
      const unknown = fields.length === 0 && !Object.hasOwn(applied.mapping, header);
      return { header, fields, unknown, samples: samples[index] ?? [] };
    })
    .filter((column) => !NO_HEADER.test(column.header) || column.samples.length > 0);
  const missing = missingFields(headers, naming);
  return { format, encoding, worksheets, worksheet, needsWorksheet, columns, missing, words, applied };
}

function warningsOf(table: FileTable, { columns }: SheetLayout, unfilled: Statement[]): Statement[] {
  const unknown = columns
    .filter((column) => column.unknown)
    .map(({ header }) =>
      NO_HEADER.test(header)
        ? say("unnamedColumn", { number: header.slice(1) })
        : say("unknownColumn", { header: shown(header) }),
    );
  const leftOut = unfilled[0] ? [say("unfilledRows", { count: unfilled.length, place: unfilled[0] })] : [];
  const warnings = [...leftOut, ...unknown, ...table.warnings];
  const count = warnings.length - MOST_WARNINGS;
  return count > 0 ? [...warnings.slice(0, MOST_WARNINGS), say("moreWarnings", { count })] : warnings;
}

/** Refuses a file that cannot be read until a person has chosen something. */
function requireChoices({ needsWorksheet, worksheets, missing, columns }: SheetLayout): void {
  if (needsWorksheet) refuse(say("severalWorksheets", { names: quoted(worksheets) }), "worksheet");
  if (missing.length === 0) return;
  const headers = quoted([columns.map(({ header }) => header).join(", ")]);
  refuse(say(missing.includes("job") ? "noJobColumn" : "noRunColumn", { headers }));
}

/** Most files write their dates this way, which has no order to settle. */
const YEAR_FIRST = /^\d{4}[-/]\d\d?[-/]\d\d?(.?)/;

const isSurveyed = ({ field }: Column): boolean => field === "job" || holdsDates(field) || holdsWords(field);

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

/** Makes a row of the values under these columns. */
const rowMaker =
  (columns: Column[][], { format }: Table, interpret: (cell: Cell) => Cell, unknown: UnknownColumn[] = []) =>
  (place: Statement, values: unknown[]): Row | FieldError[] => {
    try {
      const cells: Cell[] = [];
      columns.forEach((under, index) => {
        if (under.length > 0) cells.push(...cellsUnder(under, values[index], format !== "json", place).map(interpret));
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
  };

/** One pass over the rows, for what has to be known before any of them is read. */
async function survey(
  table: FileTable,
  columns: Column[][],
  applied: SheetLayout["applied"],
  onProgress?: Progress,
): Promise<{ layout: SheetLayout; dates: DateSurvey }> {
  const dates = new DateSurvey();
  const words = new WordSurvey(columns.flat().map(({ field }) => field));
  const toRow = rowMaker(
    columns.map((under) => (under.some(isSurveyed) ? under : [])),
    table,
    interpreter(applied.words),
  );
  const samples = table.headers.map((): string[] => []);
  let surveyed = 0;
  for await (const batch of inBatches(table.rows())) {
    for (const { place, values } of batch) {
      addSamples(samples, values);
      const row = toRow(place, values);
      if (!("cells" in row)) continue;
      dates.add(row);
      words.add(row);
    }
    surveyed += batch.length;
    onProgress?.(SPLITTING + ((1 - SPLITTING) * surveyed) / table.rowCount);
  }
  return { layout: layoutOf(table, samples, words.words, applied), dates };
}

async function sheetOf(table: FileTable, options: SheetOptions, moreFollows: boolean): Promise<OpenedSheet> {
  const { mapping = {}, words = {}, zoneOfJob, onProgress } = options;
  const importZone = options.timeZone || undefined;
  const columns = table.headers.map(namingWith(mapping));
  const { layout, dates } = await survey(table, columns, { mapping, words }, onProgress);
  const unknown = layout.columns
    .filter((column) => column.unknown)
    .map(({ header }) => ({ header, reading: readingOf(header), index: table.headers.indexOf(header) }));
  const orders = options.dateOrder ? [options.dateOrder] : dates.orders;
  const toRow = rowMaker(columns, table, interpreter(words), unknown);
  const unfilled: Statement[] = [];

  function read(row: Row): RowResult {
    const job = textOf(row, "job");
    const jobZone = job === undefined ? undefined : zoneOfJob(job);
    return readRow(row, { orders, importZone, jobZone, midnightIs: dates.midnightOf(job), moreFollows });
  }

  function* results(): Generator<{ place: Statement; result: RowResult }> {
    for (const { place, values } of table.rows()) {
      const row = toRow(place, values);
      yield { place, result: "cells" in row ? read(row) : { errors: row } };
    }
  }

  async function* batches(): AsyncGenerator<PlacedRecord[]> {
    if (table.headers.length > 0) requireChoices(layout);
    if (table.rowCount === 0) refuse(say("noRecords"));
    const errors: FieldError[] = [];
    for await (const batch of inBatches(results())) {
      const records: PlacedRecord[] = [];
      for (const { place, result } of batch) {
        if ("record" in result) records.push({ place, ...result });
        else if ("unfilled" in result) unfilled.push(place);
        else errors.push(...result.errors.slice(0, MOST_ERRORS - errors.length));
      }
      if (errors.length >= MOST_ERRORS) break;
      if (errors.length === 0) yield records;
    }
    if (errors.length > 0) throw badInput(...errors);
  }

  return { layout, warnings: () => warningsOf(table, layout, unfilled), rowCount: table.rowCount, batches };
}

export async function recordsOf({ batches }: OpenedSheet): Promise<RunRecord[]> {
  const records: RunRecord[] = [];
  for await (const batch of batches()) records.push(...batch.map(({ record }) => record));
  return records;
}

/** As much of a file as shows its headers: the start of a large text, and the whole of any other. */
async function firstLook(
  bytes: Buffer,
  options: SheetOptions,
): Promise<{ table: FileTable; readWhole?: () => Promise<FileTable> }> {
  const file = await openFile(bytes, options, namingWith(options.mapping ?? {}));
  const readWhole = (): Promise<FileTable> => file.readWhole((share) => options.onProgress?.(share * SPLITTING));
  return file.start?.rowCount ? { table: file.start, readWhole } : { table: await readWhole() };
}

/**
 * Finds a file's format and columns. It succeeds with columns that are unknown or missing, so that they can be mapped. Of a
 * large file that is refused for its first rows, the rest is not read.
 */
export async function openSheet(file: Uint8Array, options: SheetOptions): Promise<OpenedSheet> {
  if (options.timeZone) zoneNamed(options.timeZone);
  const { table, readWhole } = await firstLook(Buffer.from(file.buffer, file.byteOffset, file.byteLength), options);
  const remembered = await options.recall?.(table.headers.filter((header) => !NO_HEADER.test(header)));
  // The mapping bears on which rows are records, so the file is split again.
  if (remembered)
    return openSheet(file, { ...options, ...joinMappings(table.headers, remembered, options), recall: undefined });
  if (!readWhole) return sheetOf(table, options, false);

  const firstRows = await sheetOf(table, { ...options, onProgress: undefined }, true);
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
  return sheetOf(await readWhole(), options, false);
}
