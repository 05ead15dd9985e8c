import type { Verdict } from "@/lib/rules/decision/types";
import { DEFAULT_PRESET, RANGE_PRESETS } from "./figures";
import type { JobView } from "./jobs";

export const RECENT_PERIODS = 10;
export const RATE_DAYS = RANGE_PRESETS[DEFAULT_PRESET];
export const PAGE_SIZES = [50, 200, 500] as const;

export const JOB_SORTS = ["job", "tags", "owner", "recent", "rate"] as const;

/** Archived jobs are only in `archived`. */
export const JOB_STATUSES = [
  "stopped",
  "waiting",
  "recentStop",
  "unconfirmed",
  "pendingChange",
  "paused",
  "returned",
  "unowned",
  "archived",
] as const;

export type JobStatus = (typeof JOB_STATUSES)[number];

export interface JobListFilter {
  /** A part of a name, a former name, a tag or an owner. */
  search?: string;
  tag?: string | null;
  owner?: string | null;
  status?: JobStatus | null;
  /** Only jobs whose success rate is known, and below this percentage. */
  below?: number | null;
  sort?: (typeof JOB_SORTS)[number];
  descending?: boolean;
  page?: number;
  pageSize?: number;
  /** Whose days the success rate is of. */
  timeZone?: string;
}

export interface RecentPeriod extends Verdict {
  period: string;
}

export interface JobListRow extends Pick<
  JobView,
  "name" | "formerNames" | "schedule" | "stages" | "tags" | "owner" | "confirmed" | "paused"
> {
  archived: boolean;
  returned: boolean;
  hasPlannedPause: boolean;
  hasPendingChange: boolean;
  openStops: number;
  /** Periods that only wait for another job or a plan. They are not among `openStops`. */
  waiting: number;
  /** Oldest first. */
  recent: RecentPeriod[];
  latest: RecentPeriod | null;
  /** Over the last `RATE_DAYS` days. Null where no period counts yet. */
  success: { rate: number; ok: number; periods: number } | null;
}

export interface JobList {
  rows: JobListRow[];
  /** Rows on all pages. */
  total: number;
  /** The page that was asked for, or the last one. */
  page: number;
  pageSize: number;
  /** What there is to filter by. */
  tags: string[];
  owners: string[];
  /** How many jobs each status would show, within the other filters. Not counted for `recentStop`. */
  counts: Partial<Record<JobStatus, number>>;
}
