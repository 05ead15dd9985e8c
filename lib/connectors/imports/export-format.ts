import { CSV_START, csvLine, type CsvCell } from "@/lib/base/csv";
import { digest } from "@/lib/base/digest";
import type { JudgingRules } from "@/lib/core/records/origin";
import type { RunRecord } from "@/lib/protocol/record-schema";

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
} as const;

type Fields = Record<string, unknown>;

const PATHS = Object.entries(COLUMNS).map(([name, kind]) => {
  const [outer = "", inner] = name.split(".");
  return { outer, inner, kind };
});
export const CSV_HEADER = CSV_START + csvLine(Object.keys(COLUMNS));
const CHECK_AT = Object.keys(COLUMNS).indexOf("check");
/** As far as every export has it. */
export const CSV_HEADER_START = CSV_START + csvLine(Object.keys(COLUMNS).slice(0, CHECK_AT + 1)).trimEnd();
export const JSON_START = '{"recordId":';

function valuesOf(line: ExportLine): unknown[] {
  return PATHS.map(({ outer, inner }) => {
    const value = (line as Fields)[outer];
    return inner ? (value as Fields | undefined)?.[inner] : value;
  });
}

export function checkOf(line: ExportLine): string {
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
export function lineFromCells(cells: string[]): ExportLine {
  const line: Fields = {};
  for (const [index, { outer, inner, kind }] of PATHS.entries()) {
    const text = cells[index];
    if (!text) continue;
    const value: unknown = kind === "json" ? JSON.parse(text) : text.replace(/^'/, "");
    line[outer] = inner ? { ...(line[outer] as Fields), [inner]: value } : value;
  }
  return line as ExportLine;
}
