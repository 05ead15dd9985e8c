import { setImmediate } from "node:timers/promises";
import { type FieldError, badInput } from "@/lib/errors";
import type { RunRecord } from "@/lib/records/record-schema";
import { zoneNamed } from "@/lib/schedule/zones";
import { columnsUnder } from "./columns";
import { DATE_ORDERS, type DateOrder, findDate, ordersFitting } from "./dates";
import { decodeText } from "./decode-text";
import { isTimedPeriod } from "./period-names";
import { readGrid } from "./read-grid";
import { looksLikeJson, readJson } from "./read-json";
import { readRow, textOf } from "./read-row";
import { type Row, type Sheet, refuse } from "./rows";
import { splitDelimited } from "./split-delimited";
import { holdsDates } from "./values";

export interface SheetOptions {
  /** For times that name no zone. Without it, each row's job gives the zone. */
  timeZone?: string;
  zoneOfJob: (job: string) => string | undefined;
}

export interface SheetResult {
  records: RunRecord[];
  warnings: string[];
}

const MOST_ERRORS = 1000;
const MOST_WARNINGS = 50;
const ROWS_BETWEEN_PAUSES = 500;

function looksLikeCard(text: string): boolean {
  const labels = text.slice(0, 2000).match(/^[^:：\n]+(?=[:：])/gm) ?? [];
  const fields = labels.flatMap(columnsUnder).map(({ field }) => field);
  return fields.includes("job") && fields.includes("runId");
}

/** The one place that knows the formats. A new one gives a `Sheet`, or a grid of text for `readGrid`. */
async function readFormat(bytes: Uint8Array): Promise<Sheet> {
  const text = decodeText(bytes);
  if (text.trim() === "") refuse("The file is empty.");
  if (looksLikeJson(text)) return readJson(text);
  try {
    return readGrid(await splitDelimited(text));
  } catch (error) {
    if (!looksLikeCard(text)) throw error;
    return refuse('Records typed as "label: value" lines cannot be imported. Use a header row, then a row for each.');
  }
}

/** A large file must not hold up the heartbeats of running jobs. */
async function* withPauses(rows: Row[]): AsyncGenerator<Row> {
  for (const [index, row] of rows.entries()) {
    if (index % ROWS_BETWEEN_PAUSES === 0) await setImmediate();
    yield row;
  }
}

/** What only the whole file can say about any one of its dates. */
async function surveyDates(rows: Row[]): Promise<{ orders: DateOrder[]; timedJobs: Set<string | undefined> }> {
  let orders = [...DATE_ORDERS];
  const timedJobs = new Set<string | undefined>();
  for await (const row of withPauses(rows)) {
    for (const { column, value } of row.cells) {
      const date = holdsDates(column.field) && typeof value === "string" && findDate(value);
      if (!date) continue;
      orders = ordersFitting(date, orders);
      if (column.field === "period" && isTimedPeriod(date.rest)) timedJobs.add(textOf(row, "job"));
    }
  }
  return { orders, timedJobs };
}

function limitWarnings(warnings: string[]): string[] {
  const more = warnings.length - MOST_WARNINGS;
  return more > 0 ? [...warnings.slice(0, MOST_WARNINGS), `There are ${more} more warnings.`] : warnings;
}

/** Reads a whole file or none of it: any bad row throws a `bad_input` problem with its place, column and value. */
export async function readSheet(bytes: Uint8Array, { timeZone, zoneOfJob }: SheetOptions): Promise<SheetResult> {
  const importZone = timeZone || undefined;
  if (importZone) zoneNamed(importZone);
  const { rows, typedByHand, warnings } = await readFormat(bytes);
  if (rows.length === 0) refuse("The file has no records.");
  const { orders, timedJobs } = await surveyDates(rows);

  const records: RunRecord[] = [];
  const errors: FieldError[] = [];
  for await (const row of withPauses(rows)) {
    const job = textOf(row, "job");
    const jobZone = job === undefined ? undefined : zoneOfJob(job);
    const result = readRow(row, { typedByHand, orders, importZone, jobZone, hasTimedPeriods: timedJobs.has(job) });
    if ("record" in result) records.push(result.record);
    else errors.push(...result.errors.slice(0, MOST_ERRORS));
    if (errors.length >= MOST_ERRORS) break;
  }
  if (errors.length > 0) throw badInput(...errors);
  return { records, warnings: limitWarnings(warnings) };
}
