export const MEASURES = ["durationSeconds", "inputRows", "artifactBytes"] as const;

export type Measure = (typeof MEASURES)[number];

/** Both ends count as inside. An end that is null is open. */
export interface Range {
  min: number | null;
  max: number | null;
}

export type Ranges = Partial<Record<Measure, Range>>;

/** Ranges as a person confirmed them. They hold for the runs that end at `from` or later, until the next ones do. */
export interface ConfirmedRanges {
  ranges: Ranges;
  from: number;
  by: string;
  at: number;
}
