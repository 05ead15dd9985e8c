import { pipeline } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { z } from "zod";
import { CSV_START, csvLine, type CsvCell } from "@/lib/base/csv";
import { digest } from "@/lib/base/digest";
import { instant } from "@/lib/base/fields";
import { maskFields } from "@/lib/base/mask-secrets";
import { stopEarly } from "@/lib/base/stop-early";
import { SHEET_LIMITS } from "@/lib/connectors/sheet/limits";
import { inBatches, inSlices } from "@/lib/connectors/sheet/pacing";
import { withMaskedNames } from "@/lib/core/records/clean-record";
import { ORIGIN, type JudgingRules, type TracedRecord } from "@/lib/core/records/origin";
import { jobInput } from "@/lib/protocol/job-definition";
import { recordSchema, type RunRecord } from "@/lib/protocol/record-schema";

/** A record as it was stored. `check` shows whether anyone has changed the line since. A job's first has its rules. */
export type ExportLine = RunRecord & { recordId: string; receivedAt: string; jobRules?: JudgingRules; check?: string };

/** How each column's cell is written: as it is, or as JSON. */
const COLUMNS = {
  job: "text",
  period: "text",
  runId: "text",
  status: "text",
  startedAt: "text",
  lastSeenAt: "text",
  lastStage: "text",
  failedStage: "text",
  "input.id": "text",
  "input.modifiedAt": "text",
  "input.rows": "json",
  "input.emptyConfirmed": "json",
  "artifact.location": "text",
  "artifact.period": "text",
  "artifact.check": "text",
  "artifact.sha256": "text",
  external: "text",
  effects: "json",
  notepad: "json",
  notes: "json",
  reason: "text",
  nextOwner: "text",
  resumeWhen: "text",
  orderId: "text",
  host: "text",
  exitCode: "json",
  costUsd: "json",
  log: "text",
  recordId: "text",
  receivedAt: "text",
  jobRules: "json",
  check: "text",
  // A new column goes at the end, so that an export from before it can still be read and checked.
  stages: "json",
  refusal: "json",
  leftRunning: "json",
  usedWorkFolder: "json",
  skippedBy: "text",
  reasonStatement: "json",
  noteStatements: "json",
  "artifact.bytes": "json",
  stageStates: "json",
} as const;

type Fields = Record<string, unknown>;

const PATHS = Object.entries(COLUMNS).map(([name, kind]) => {
  const [outer = "", inner] = name.split(".");
  return { outer, inner, kind };
});
export const CSV_HEADER = CSV_START + csvLine(Object.keys(COLUMNS));
const CHECK_AT = Object.keys(COLUMNS).indexOf("check");
/** As far as every export has it. */
const CSV_HEADER_START = CSV_START + csvLine(Object.keys(COLUMNS).slice(0, CHECK_AT + 1)).trimEnd();
const JSON_START = '{"recordId":';

function valuesOf(line: ExportLine): unknown[] {
  return PATHS.map(({ outer, inner }) => {
    const value = (line as Fields)[outer];
    return inner ? (value as Fields | undefined)?.[inner] : value;
  });
}

function checkOf(line: ExportLine): string {
  const values = valuesOf(line).toSpliced(CHECK_AT, 1);
  const count = Math.max(CHECK_AT, values.findLastIndex((value) => value !== undefined) + 1);
  // The letter keeps a spreadsheet from taking it for a number or a formula.
  return `c${digest(JSON.stringify(values.slice(0, count))).slice(0, 11)}`;
}

function cellOf(value: unknown): CsvCell {
  if (typeof value === "object") return JSON.stringify(value);
  // `csvLine` puts an apostrophe before a formula. With one before every apostrophe too, the first is always ours.
  return typeof value === "string" && value.startsWith("'") ? `'${value}` : (value as CsvCell);
}

export const WRITE_LINE = {
  csv: (line: ExportLine): string => csvLine(valuesOf({ ...line, check: checkOf(line) }).map(cellOf)),
  jsonl: ({ recordId, ...rest }: ExportLine): string =>
    `${JSON.stringify({ recordId, ...rest, check: checkOf({ recordId, ...rest }) })}\n`,
};

/** Throws a `SyntaxError` for a cell that should hold JSON and does not. */
function lineFromCells(cells: string[]): ExportLine {
  const line: Fields = {};
  for (const [index, { outer, inner, kind }] of PATHS.entries()) {
    const text = cells[index];
    if (!text) continue;
    const value: unknown = kind === "json" ? JSON.parse(text) : text.replace(/^'/, "");
    line[outer] = inner ? { ...(line[outer] as Fields), [inner]: value } : value;
  }
  return line as ExportLine;
}

const jobRules = jobInput.pick({ stages: true, silenceSeconds: true, maxDurationSeconds: true }).required();
const arrival = z.object({ recordId: z.uuid(), receivedAt: instant, jobRules: jobRules.optional(), check: z.string() });

const startsWith = (bytes: Buffer, text: string): boolean =>
  bytes.subarray(0, Buffer.byteLength(text)).toString() === text;

async function* csvLines(bytes: Buffer): AsyncGenerator<unknown> {
  const slices = inSlices(bytes.subarray(bytes.indexOf("\n") + 1));
  // An error in either part comes out of the loop.
  const rows = pipeline(slices, parse({ record_delimiter: "\r\n" }), () => undefined);
  for await (const cells of rows) yield lineFromCells(cells as string[]);
}

function* jsonLines(bytes: Buffer): Generator<unknown> {
  for (let at = 0; at < bytes.length;) {
    const end = bytes.indexOf("\n", at) + 1 || bytes.length;
    yield JSON.parse(bytes.toString("utf8", at, end));
    at = end;
  }
}

function untouched(line: unknown, now: Date): TracedRecord | null {
  const [record, own] = [stopEarly(recordSchema).safeParse(line).data, stopEarly(arrival).safeParse(line).data];
  if (!record || !own || own.check !== checkOf(line as ExportLine)) return null;
  const receivedAt = new Date(Math.min(Date.parse(own.receivedAt), now.getTime()));
  const exported = { id: own.recordId, receivedAt, jobRules: maskFields(own.jobRules) };
  return { ...withMaskedNames(record), [ORIGIN]: { exported } };
}

/**
 * Reads our own export to the letter, where a sheet's reader would tidy it: "none" is a reason here, and `2026/10` a
 * period's name. Null for any other file, and for an export that was edited or saved by a spreadsheet.
 */
export async function readExport(bytes: Buffer, now: Date): Promise<TracedRecord[] | null> {
  const lines = startsWith(bytes, CSV_HEADER_START)
    ? csvLines(bytes)
    : startsWith(bytes, JSON_START)
      ? jsonLines(bytes)
      : [];
  async function* checked(): AsyncGenerator<TracedRecord | null> {
    for await (const line of lines) yield untouched(line, now);
  }
  const records = new Map<string | undefined, TracedRecord>();
  let count = 0;
  try {
    for await (const batch of inBatches(checked())) {
      for (const record of batch) {
        if (!record || ++count > SHEET_LIMITS.rows) return null;
        records.set(record[ORIGIN]?.exported?.id, record);
      }
    }
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof CsvError) return null;
    throw error;
  }
  return count > 0 ? [...records.values()] : null;
}
