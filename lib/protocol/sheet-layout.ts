/**
 * A record's fields by their path in the API. `outcome` and `error` only bear on the row's status, and `startDate` and
 * `timeZone` only complete its times.
 */
export type Field =
  | "job"
  | "period"
  | "runId"
  | "status"
  | "outcome"
  | "error"
  | "startedAt"
  | "lastSeenAt"
  | "lastStage"
  | "failedStage"
  | "input.id"
  | "input.modifiedAt"
  | "input.rows"
  | "input.emptyConfirmed"
  | "artifact.location"
  | "artifact.period"
  | "artifact.check"
  | "artifact.sha256"
  | "external"
  | "effects"
  | "notepad"
  | "notes"
  | "reason"
  | "nextOwner"
  | "resumeWhen"
  | "orderId"
  | "host"
  | "exitCode"
  | "costUsd"
  | "log"
  | "startDate"
  | "timeZone";

/** What a person may choose when the file does not say. */
export const ENCODINGS = [
  "utf-8",
  "utf-16le",
  "utf-16be",
  "shift_jis",
  "euc-jp",
  "iso-2022-jp",
  "windows-1252",
  "windows-1250",
  "macintosh",
] as const;
export type Encoding = (typeof ENCODINGS)[number];

/** By a column's `header`. Null leaves the column out, without a warning. It wins over a header that is known. */
export type ColumnMapping = Record<string, Field | null>;

export interface SheetChoices {
  mapping?: ColumnMapping;
  worksheet?: string;
  encoding?: Encoding;
  /** Settles 03/04/2026. */
  dateOrder?: "day first" | "month first" | "year first";
}

export interface SheetColumn {
  /** As the file spells it. A column with none is `#3`, and the second of two that are alike is `Notes #5`. */
  header: string;
  /** None if it is unknown or left out, and two for `仕事名 / 対象期間`. */
  fields: Field[];
  /** Neither known nor mapped. */
  unknown: boolean;
  /** Its first few values. */
  samples: string[];
}

/** What a person needs to see to map the columns. */
export interface SheetLayout {
  format: "delimited" | "xlsx" | "json" | "cards";
  encoding: Encoding | null;
  /** A workbook's visible worksheets, and the one that was read. */
  worksheets: string[];
  worksheet: string | null;
  /** Several worksheets hold records and none was chosen. Until one is, reading the records is refused. */
  needsWorksheet: boolean;
  columns: SheetColumn[];
  /** Required fields that no column gives. While there are any, reading the records is refused. */
  missing: Field[];
}
