import type { StoppedState } from "@/lib/rules/decision/types";

/** The seconds are null where `count` is 0. */
export interface Times {
  count: number;
  meanSeconds: number | null;
  longestSeconds: number | null;
}

export interface ResponseTimes extends Times {
  medianSeconds: number | null;
}

/** Of the periods whose scheduled time is in a range. One with no scheduled time counts at its first run's start. */
export interface Figures {
  /** The sum of `ok`, `stopped`, `closed`, `underWay` and `paused`, which count them by their state now. */
  periods: number;
  ok: number;
  stopped: number;
  closed: number;
  /** Due, running or resuming. */
  underWay: number;
  paused: number;
  /** Those of `stopped` that another job or a plan holds up. */
  waiting: number;
  /** Those that have had a stop of their own, whatever has become of it. Each counts once, as it first stopped. */
  everStopped: number;
  /** Those of `ok` that had no stop, and those that had one. */
  firstTime: number;
  recovered: number;
  /** `firstTime` and `everStopped` together: the periods that the rates are of. */
  rated: number;
  /** `ok` and `firstTime` as parts of `rated`, from 0 to 1. Null where nothing is rated. */
  successRate: number | null;
  firstTimeRate: number | null;
  stopsByState: Record<StoppedState, number>;
  /** The nights in which at least one of those stops began. */
  nights: number;
  /** From a stop until a person first took it or acted on it. */
  acknowledge: ResponseTimes;
  /** From a stop until the period succeeded, or was closed as done. */
  recover: ResponseTimes;
  /** The resumes that started. */
  resumes: number;
  /** The runs that have ended, failed ones too. `duration` is of those whose start and end are known. */
  runs: number;
  duration: Times & { totalSeconds: number };
  costUsd: number;
}

/** By the reader's clock. It begins when "last night" does on Triage and the timeline. */
export const NIGHT_HOURS = { from: 18, to: 9 };

export interface JobFigures extends Figures {
  job: string;
  tags: string[];
  archived: boolean;
}

export interface TagFigures extends Figures {
  tag: string;
  jobs: number;
}

export interface StageStops {
  /** Null for stops that came before any stage, such as a missed start. */
  stage: string | null;
  stops: number;
  stopsByState: Figures["stopsByState"];
}

export interface Series {
  /** Days are the time zone's. Weeks begin on Monday at 00:00 UTC, and a step of many years has several. */
  unit: "hour" | "day" | "week";
  steps: (Figures & { from: string; to: string })[];
}

export interface Stats {
  /** One for each job, by name. */
  items: JobFigures[];
  /** `from` is in the range, and `to` is not. Null where it is open. */
  from: string | null;
  to: string | null;
  timeZone: string;
  total: Figures;
  tags: TagFigures[];
  /** Most stops first. */
  stages: StageStops[];
  series: Series;
}

/** Each ends with today. */
export const RANGE_PRESETS = { "7d": 7, "30d": 30, "90d": 90, "365d": 365 } as const;
export type RangePreset = keyof typeof RANGE_PRESETS;
export const DEFAULT_PRESET: RangePreset = "30d";

/** The range that a page shows. */
export interface ChosenRange {
  /** Null where the address gives the ends. */
  preset: RangePreset | null;
  /** Both are in the range. */
  firstDay: string;
  lastDay: string;
  /** As instants: `from` is in the range, and `to` is not. */
  from: string;
  to: string;
  timeZone: string;
  /** The address gave a range that cannot be used, so this is the default one. */
  refused: boolean;
}
