import type { Statement } from "@/lib/base/statement";
import { ARTIFACT_CHECKS, EFFECT_STATES } from "@/lib/rules/decision/report";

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
  | "stageStates"
  | "input.id"
  | "input.modifiedAt"
  | "input.rows"
  | "input.emptyConfirmed"
  | "artifact.location"
  | "artifact.period"
  | "artifact.bytes"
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

const OUTCOMES = ["succeeded", "failed", "running", "unknown"] as const;

/** The fields for which a team can have words of its own, and what such a word can mean. */
export const WORD_MEANINGS = {
  status: OUTCOMES,
  outcome: OUTCOMES,
  external: EFFECT_STATES,
  "artifact.check": ARTIFACT_CHECKS,
  "input.emptyConfirmed": ["true", "false"],
} as const;
export type WordField = keyof typeof WORD_MEANINGS;

export const LONGEST_OWN_WORD = 100;

/** Width, case and an emoji's style do not count. Punctuation does: ※ and * may be two marks. */
export const ownWordKey = (word: string): string =>
  word.normalize("NFKC").replaceAll("\uFE0F", "").trim().toLowerCase();

/** By field, and then by word. Null reads the word as a blank. It wins over a word that is known. */
export type WordMapping = Partial<Record<WordField, Record<string, string | null>>>;

/** What a person has said about a sheet. It is remembered for the next sheet with the same headers. */
export interface SheetMapping {
  mapping?: ColumnMapping;
  words?: WordMapping;
}

export interface SheetChoices extends SheetMapping {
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

export interface SheetWord {
  field: WordField;
  /** Of the first column that has it. */
  header: string;
  word: string;
  cells: number;
  /** What it means if nobody says: one of `WORD_MEANINGS`, `refused`, `completed` or `ended`. Null if a person has to say. */
  usualMeaning: string | null;
  /** A person has said what it means. */
  mapped: boolean;
}

export const needsMeaning = ({ usualMeaning, mapped }: SheetWord): boolean => !usualMeaning && !mapped;

/** Whether a row's error is only that its word needs a meaning. */
export function asksForMeaning(error: Statement | undefined): boolean {
  const cause = error?.values?.cause;
  return typeof cause === "object" ? asksForMeaning(cause) : !!error?.code.startsWith("importErrors.sheet.wordFor");
}

/** What a person needs to see to map the columns and the words. */
export interface SheetLayout {
  format: "delimited" | "xlsx" | "json" | "cards";
  encoding: Encoding | null;
  /** A workbook's visible worksheets, and the one that was read. */
  worksheets: string[];
  worksheet: string | null;
  /** Several worksheets hold records and none was chosen. Until one is, reading the records is refused. */
  needsWorksheet: boolean;
  columns: SheetColumn[];
  /** While there are any, reading the records is refused. A period or a time can stand in for `runId`. */
  missing: ("job" | "runId")[];
  words: SheetWord[];
  /** The mapping in use: what was sent, on top of what was remembered. */
  applied: Required<SheetMapping>;
}
