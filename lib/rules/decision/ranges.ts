import type { JudgedRun } from "./types";

export const MEASURES = ["durationSeconds", "inputRows", "artifactBytes"] as const;

export type Measure = (typeof MEASURES)[number];

/** Both ends count as inside. An end that is null is open. */
export interface Range {
  min: number | null;
  max: number | null;
}

export type Ranges = Partial<Record<Measure, Range>>;

/** Ranges as a person confirmed them. They hold for the runs that end from then on, until the next ones do. */
export interface ConfirmedRanges {
  ranges: Ranges;
  /** The end of the job's latest success at that time, for which they hold too. */
  latestEnd?: number;
  by: string;
  at: number;
}

/** `value` is null where the run did not report the measure. */
export interface Breach extends Range {
  measure: Measure;
  value: number | null;
}

/** A measure that says nothing about this run is left out. Null is one that it should have reported. */
export function measuresOf(run: JudgedRun, skippedItems = false): Partial<Record<Measure, number | null>> {
  const isPartial = run.reused.length > 0 || skippedItems;
  // A run with nothing to do makes no artifact, and what a resume inherits has been vouched for.
  const missing = run.verdict.reason === "nothing_to_do" || isPartial ? undefined : null;
  return {
    durationSeconds: isPartial ? undefined : run.durationSeconds,
    inputRows: run.input.rows ?? missing,
    artifactBytes: run.artifact.bytes ?? missing,
  };
}

export function breachesOf(run: JudgedRun, confirmed: ConfirmedRanges[], skippedItems: boolean): Breach[] {
  const ranges = confirmed.findLast(({ at, latestEnd }) => at <= run.heardAt || latestEnd === run.heardAt)?.ranges;
  if (!ranges) return [];
  const values = measuresOf(run, skippedItems);
  return MEASURES.flatMap((measure) => {
    const [range, value] = [ranges[measure], values[measure]];
    if (!range || value === undefined) return [];
    const isInside = value !== null && value >= (range.min ?? 0) && value <= (range.max ?? Infinity);
    return isInside ? [] : { measure, value, ...range };
  });
}

export const FEWEST_TO_SUGGEST_FROM = 5;

/** Sizes drift slowly, while a busy host can double a duration overnight. Short runs vary by a few seconds anyway. */
const MARGINS: Record<Measure, { factor: number; slack: number }> = {
  durationSeconds: { factor: 3, slack: 10 },
  inputRows: { factor: 2, slack: 0 },
  artifactBytes: { factor: 2, slack: 0 },
};

/** To two digits, and a long duration to whole minutes, so that it reads like a number that a person chose. */
function rounded(measure: Measure, value: number, round: (value: number) => number): number {
  const unit = measure === "durationSeconds" && value >= 120 ? 60 : 1;
  const step = unit * 10 ** Math.max(0, Math.floor(Math.log10(Math.max(1, value / unit))) - 1);
  return Math.max(0, round(value / step) * step);
}

export interface Suggestion extends Range {
  usual: number;
  /** How many runs it rests on. */
  runs: number;
}

/** The tenth of the values at each end is left out, so that a bad run in the history does not pass for usual. */
export function suggestRange(measure: Measure, values: number[]): Suggestion | null {
  if (values.length < FEWEST_TO_SUGGEST_FROM) return null;
  const sorted = values.toSorted((a, b) => a - b);
  const cut = Math.ceil(sorted.length / 10);
  const [low = 0, usual = 0, high = 0] = [sorted[cut], sorted[sorted.length >> 1], sorted.at(-cut - 1)];
  const { factor, slack } = MARGINS[measure];
  return {
    min: rounded(measure, Math.min(low / factor, low - slack), Math.floor),
    max: rounded(measure, Math.max(high * factor, high + slack), Math.ceil),
    usual,
    runs: values.length,
  };
}
