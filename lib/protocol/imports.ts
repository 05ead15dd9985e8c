import type { ProblemAnswer } from "@/lib/base/errors";
import type { Statement } from "@/lib/base/statement";
import type { RunRecord } from "./record-schema";
import type { SheetLayout, SheetMapping } from "./sheet-layout";

export interface FieldChange {
  field: string;
  from: string | null;
  to: string | null;
}

/** An imported record that a corrected row replaces. It counts until a person voids it. */
export interface Correction {
  recordId: string;
  job: string;
  period: string;
  runId: string;
  changes: FieldChange[];
}

export interface ImportAnswer {
  accepted: number;
  duplicates: number;
  warnings: string[];
  /** With a dry run only. */
  records?: RunRecord[];
}

/** The answer with `detail=true`. Its `records` are only the first few. */
export interface ImportDetail extends ImportAnswer {
  /** The first of `correctionCount`. */
  corrections: Correction[];
  correctionCount: number;
  /** The `warnings`, for a page to word. */
  warningStatements: Statement[];
  /** How many rows had no run ID, and were given one. */
  derivedRunIds: number;
  /** The mapping that was used is not the one remembered. An import that is no dry run remembers it. */
  mappingChanged: boolean;
}

export interface ImportProgress {
  step: "opening" | "reading" | "comparing" | "storing";
  /** Of the step, from 0 to 1. */
  share: number;
}

/** `use` adds what is sent to what is remembered, `replace` starts afresh, and `ignore` neither reads nor changes it. */
export const REMEMBERED_USES = ["use", "replace", "ignore"] as const;
export type RememberedUse = (typeof REMEMBERED_USES)[number];

export interface RememberedMapping extends Required<SheetMapping> {
  id: string;
  headers: string[];
  by: string;
  savedAt: string;
}

/** One line of the answer with `detail=true`. The last is a result or a problem. */
export interface ImportEvent {
  progress?: ImportProgress;
  /** Comes before the rows are read, so that a file which is refused can still be mapped. */
  layout?: SheetLayout;
  /** Comes with the layout, if a remembered mapping is in use. */
  remembered?: RememberedMapping;
  result?: ImportDetail;
  problem?: ProblemAnswer;
}

export interface ImportView {
  id: string;
  name: string | null;
  by: string;
  status: "storing" | "finished" | "cut_off" | "finished_later";
  total: number;
  done: number;
  accepted: number;
  startedAt: string;
}
