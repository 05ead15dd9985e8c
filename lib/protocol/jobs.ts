import type { Statement } from "@/lib/base/statement";
import type { Ranges } from "@/lib/rules/decision/ranges";
import type { DayOff } from "@/lib/rules/schedule/calendar";
import type { Chain, MissedPeriods } from "./chains";
import type { DrillView } from "./drills";
import type { ChosenRange, Stats } from "./figures";
import type { JobDefinition, JobInput } from "./job-definition";
import type { ResumeWay } from "./orders";
import type { PeriodRow } from "./periods";
import type { PlanSummary } from "./plans";
import type { ExpectedRanges } from "./ranges";
import type { JobSource } from "./sources";

/** `wrapped` is one command, and `stages` is a job of a resumegate.yaml. */
export interface JobRunner {
  kind: "wrapped" | "stages";
  /** The command mentions RESUMEGATE_PERIOD, so it is taken to work on that period and not on today. */
  mentionsPeriod?: boolean;
}

export interface HostView {
  /** Tells apart two hosts that have one name. */
  key: string;
  name: string;
  seenAt: string;
  /** How far its clock was ahead of the server's at its latest start. Null where they were within a minute. */
  clockAheadSeconds: number | null;
}

export interface ArchiveView {
  at: string;
  by: string;
  reason: string;
}

export interface JobView extends JobDefinition {
  name: string;
  /** Oldest first. Each still finds the job. */
  formerNames: string[];
  /** Set while it is archived. */
  archive: ArchiveView | null;
  /** Set where it was archived and has run again, until a person archives or unarchives it. */
  returned: (ArchiveView & { returnedAt: string }) | null;
  /** A pause that has not begun. */
  plannedPause: { from: string; until: string | null; by: string; reason: string | null } | null;
  /** What a success is expected to stay within. Null until a person has confirmed a range. */
  expected: { ranges: Ranges; by: string; at: string } | null;
  /** A person has looked at the definition. Until then the job is never shown green. */
  confirmed: boolean;
  paused: boolean;
  pause: { since: string; until: string | null; by: string; reason: string | null; reasonStatement?: Statement } | null;
  /** A job token's change that waits for a person. `id` names exactly this change. */
  pendingChange: { id: string; by: string; at: string; change: JobInput } | null;
  /** The 50 keys that changed last; null where the job has no notepad. */
  notepad: Record<string, string> | null;
  webhookSecretSet: boolean;
  /** How a resume would really be carried out: `resume.via`, within what the job's source can do. */
  resumeWay: ResumeWay;
  /** Where its runs are read from, its ID there, and the resume that can be done there. */
  source: { id: string; key: string; way: ResumeWay } | null;
  /** The agent that last asked for this job's orders. */
  agent: { name: string; seenAt: string; online: boolean } | null;
  /** Null where no runner has been heard from, as for a job that is known only by its records. */
  runner: JobRunner | null;
  /** The hosts that have started it lately, the latest first. */
  hosts: HostView[];
}

export interface UpcomingSlots {
  slots: string[];
  /** One for each slot. */
  periods: string[];
  /** The days that the calendar left out on the way to the last slot. */
  daysOff: DayOff[];
  /** Set where some slot lies past the last date for which holidays are known. */
  holidaysUnknownAfter: string | null;
}

export interface SchedulePreview extends UpcomingSlots {
  mostRunsPerDay: number;
}

export interface JobPage {
  job: JobView;
  source: JobSource | null;
  /** The latest 60, newest first. */
  periods: PeriodRow[];
  lastAttempt: PeriodRow | null;
  lastSuccess: PeriodRow | null;
  openStops: number;
  /** Periods that only wait for another job or a plan. They are not among `openStops`. */
  waiting: number;
  /** Whether any channel is set up for alerts to go to. */
  hasChannel: boolean;
  /** Null without a cron schedule, and while it is archived. */
  upcoming: UpcomingSlots | null;
  /** The latest. */
  drill: DrillView | null;
  /** The server's public address, if one is configured. */
  publicUrl: string | null;
  /** For its latest period. Null where the job needs no other, and none needs it. */
  chain: Chain | null;
  /** The jobs that need it, but for archived ones. */
  neededBy: string[];
  missed: MissedPeriods | null;
  /** The latest five that began with this job or have a step of it, newest first. */
  plans: PlanSummary[];
  ranges: ExpectedRanges;
}

/** A job in the range that its page shows. */
export interface JobHistory {
  range: ChosenRange;
  /** Of the whole range. */
  stats: Stats;
  /** One page, newest first. */
  periods: PeriodRow[];
  /** Periods on all pages. */
  total: number;
  page: number;
  pageSize: number;
}
