import type { Verdict } from "@/lib/rules/decision/types";
import type { UnwatchedSpan } from "./health";
import type { TagView } from "./periods";
import type { ResumeExtent } from "./resume-words";

/** A run that did work. A refused start is none. */
export interface TimelineRun extends Verdict {
  startedAt: string;
  /** Until its end, its last sign of life, or now while it is running. Null where its records do not say. */
  seconds: number | null;
  /** It carried out a resume request. */
  resume?: true;
}

export interface TimelineStop extends Verdict {
  at: string;
  /** Null where no run began. */
  stage: string | null;
}

export interface TimelineResume extends ResumeExtent {
  /** When it was requested. */
  at: string;
  by: string;
}

/** Its verdict is the present one. Its runs, stops and resumes are oldest first, and some may lie outside the window. */
export interface TimelinePeriod extends Verdict {
  period: string;
  /** Null where no start was expected. */
  dueAt: string | null;
  runs: TimelineRun[];
  stops?: TimelineStop[];
  resumes?: TimelineResume[];
}

/** Periods that succeeded or were paused, never stopped, and lie too close together to be told apart. */
export interface MergedPeriods extends Verdict {
  /** The times of the first and of the last. */
  from: string;
  to: string;
  count: number;
}

/** In the order in which they are shown. */
export const TIMELINE_GROUPS = ["open", "settled", "active", "idle"] as const;

export interface TimelineJob {
  job: string;
  /** It has an open stop; it stopped in the window, and no longer is; it has other periods there; it has none. */
  group: (typeof TIMELINE_GROUPS)[number];
  confirmed: boolean;
  paused: boolean;
  watched: boolean;
  /** The stops from before the window's end that are open now, and the worst of them. */
  open?: Verdict & {
    period: string;
    since: string;
    count: number;
    /** Set where some of `count` only wait for another job or a plan. */
    waiting?: number;
  };
  /** Set for a job without the tag, whose stop keeps these jobs from running. */
  holds?: string[];
  periods: TimelinePeriod[];
  merged: MergedPeriods[];
}

export interface Timeline {
  /** `from` is in the window and `to` is not. */
  from: string;
  to: string;
  tag?: TagView;
  /** Jobs in each group. A shift report counts them all, and lists only the first. */
  counts: Record<TimelineJob["group"], number>;
  /** Set where some of the jobs in `counts.open` only wait for another job or a plan. They are the last of that group. */
  waiting?: number;
  /** All periods in the window, merged or not. */
  periods: number;
  jobs: TimelineJob[];
  unwatched: UnwatchedSpan[];
  /** False where no server is checking schedules now, so a missed start may be absent. */
  watching: boolean;
}

type ShownGroup = TimelineJob["group"] | "waiting";

/** Pages show a job that only waits apart from those with a stop of their own. */
export function shownGroup({ group, open }: TimelineJob): ShownGroup {
  return open && open.waiting === open.count ? "waiting" : group;
}

export function shownCounts({ counts, waiting = 0 }: Timeline): Record<ShownGroup, number> {
  return { ...counts, open: counts.open - waiting, waiting };
}
