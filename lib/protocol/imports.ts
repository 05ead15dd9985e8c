import type { FieldError, ProblemCode } from "@/lib/base/errors";
import type { RunRecord } from "./record-schema";
import type { SheetLayout } from "./sheet-layout";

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
}

export interface ImportProgress {
  step: "opening" | "reading" | "comparing" | "storing";
  /** Of the step, from 0 to 1. */
  share: number;
}

/** One line of the answer with `detail=true`. The last is a result or a problem. */
export interface ImportEvent {
  progress?: ImportProgress;
  /** Comes before the rows are read, so that a file which is refused can still be mapped. */
  layout?: SheetLayout;
  result?: ImportDetail;
  problem?: { code: ProblemCode; detail: string; errors: FieldError[] };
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
