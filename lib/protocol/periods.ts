import type { Statement } from "@/lib/base/statement";
import type { VoidCause } from "@/lib/rules/decision/acts";
import type { Breach } from "@/lib/rules/decision/ranges";
import type { EffectState, Report } from "@/lib/rules/decision/report";
import type {
  Author,
  CapUsage,
  ChecklistItem,
  ClosedAs,
  Gate,
  JudgedRun,
  NeededPeriod,
  StageMark,
  State,
  StoppedState,
  Verdict,
} from "@/lib/rules/decision/types";
import type { AssistantFinding } from "./assistants";
import type { AuditEntryView } from "./audit";
import type { SourcedCounts } from "./batches";
import type { Chain, MissedPeriods } from "./chains";
import type { ApprovalRequest, HandoffView } from "./handoffs";
import type { Progress, UnwatchedSpan } from "./health";
import type { StageItemsView } from "./items";
import type { JobView } from "./jobs";
import type { OrderView } from "./orders";
import type { PlanSummary } from "./plans";
import type { ProbeView } from "./probes";
import type { JobSource } from "./sources";
import type { SpanView } from "./spans";

// Every time in a view is an RFC 3339 string in UTC.

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** The tag that a view is limited to. With no jobs, an empty view says nothing about any job. */
export interface TagView {
  name: string;
  jobs: number;
}

export interface HandedOff {
  to: string;
  accepted: boolean;
}

export interface PeriodRow extends Verdict {
  job: string;
  period: string;
  version: number;
  /** The job's zone, where it has a cron schedule. */
  timeZone: string | null;
  jobConfirmed: boolean;
  urgent: boolean;
  /** Its slot, else its first run's start. */
  at: string;
  /** Since when it has been in this state. */
  since: string;
  stages: StageMark[];
  /** The least settled state among the external stages' effects; null where none is recorded. */
  external: EffectState | null;
  /** Some run may have written, so a plain rerun could do it twice. */
  mayHaveWritten: boolean;
  owner: string | null;
  /** A person has it. Without this, `owner` is only whom the run named. */
  taken: boolean;
  /** Why it stopped, cut short. These are the job's own words, unless there is a statement too. */
  stopReason: string | null;
  stopStatement?: Statement;
  durationSeconds: number | null;
  /** For each stage that has items. */
  items: SourcedCounts[];
  /** Set where it was due while no server was watching, so a record may have been lost. */
  unwatched?: UnwatchedSpan;
  /** Set where the row stands for several periods. */
  span?: SpanView;
}

export interface TriageRow extends PeriodRow {
  /** How many more of this job's periods match the filter, folded into this row. */
  folded: number;
  /** Another period of the job, which is working through items now. Only the job's first row has it. */
  atWork?: PeriodRow;
  /** The jobs that cannot run until this job's stops are settled. Their own periods have no rows. */
  waitingJobs: string[];
  /** The first and the last of the stops that they wait for. */
  holding: { from: string; to: string };
  /** Set where the job has missed more than one start. Only the job's first row has it. */
  missed?: MissedPeriods;
  handedOff?: HandedOff;
  /** Set where a success is outside its expected range. */
  breaches?: Breach[];
  /** Its job was archived, and has run again. */
  returned: boolean;
  /** Set where its job does not have the view's tag: the jobs with the tag that it keeps from running. */
  holds?: string[];
}

export const SKIP_CAUTIONS = ["taken", "handed_off", "answered", "noted", "artifact"] as const;

/** Why a stop is left out of a bulk skip. A person can skip it in spite of any but `retry_pending`. */
export interface SkipCaution {
  code: (typeof SKIP_CAUTIONS)[number] | "retry_pending";
  person: Author | null;
  /** With `retry_pending`, the system that is about to rerun it. */
  system?: string;
}

export interface SkippableRow extends PeriodRow {
  cautions: SkipCaution[];
}

export interface Skippable extends Page<SkippableRow> {
  /** Stops that match and could be skipped too, but do not fit in one list. */
  more: number;
  /** Stops that match but may have written, or may still be running. Each needs a decision of its own. */
  unsafe: number;
  /** Stops that are in the view only because they keep a job with the tag from running. They are another team's to skip. */
  otherTeams: number;
  tag?: TagView;
}

export interface WatcherHealth {
  lastPassAt: string | null;
  fresh: boolean;
  /** Set while it is not fresh only because it is still working through what came due in an outage. */
  catchingUp?: Progress;
}

/** With a tag, every list and count is limited to it. */
export interface Triage {
  tag?: TagView;
  /** One row per job: its worst period that matches. */
  rows: TriageRow[];
  /** Rows on all pages. */
  total: number;
  pageSize: number;
  /** Periods in each stopped state, within the search and the time window. */
  counts: Record<StoppedState, number>;
  /** All open stops, whatever the other filters, but for those that only wait: the number for the tab's title. */
  openStops: number;
  /** Periods that only wait, for another job's stop or for their turn in a plan. */
  waiting: number;
  /** Those that are running or stopped, newest first. */
  plans: PlanSummary[];
  /** Jobs with nothing stopped, each with its latest period: the first 60, those that came back, are in motion or are paused first. */
  quietJobs: {
    job: string;
    confirmed: boolean;
    paused: boolean;
    watched: boolean;
    returned: boolean;
    latest: (Verdict & { period: string }) | null;
    /** Set while that period is under way. */
    atWork?: PeriodRow;
  }[];
  jobs: {
    total: number;
    quiet: number;
    watched: number;
    paused: number;
    unconfirmed: number;
    withPendingChange: number;
    returned: number;
  };
  watcher: WatcherHealth;
  /** The times in the last three days when no server was watching, oldest first. */
  unwatched: UnwatchedSpan[];
  now: string;
}

export interface RunView extends Omit<JudgedRun, "startedAt" | "beganAt" | "lastSeenAt" | "heardAt"> {
  startedAt: string | null;
  lastSeenAt: string;
  stages: StageMark[];
  /** No record named the period, so a person may move this run to another. */
  periodInferred: boolean;
  /** Seconds after its slot, where that is more than the grace. */
  lateSeconds: number | null;
  /** Where the start is a whole number of hours from its slot: a hint at the host's time zone. */
  hoursOff: number | null;
}

export interface ChecklistItemView extends Omit<ChecklistItem, "given" | "lapsesAt"> {
  given: (Omit<NonNullable<ChecklistItem["given"]>, "at"> & { at: string }) | null;
  lapsesAt: string | null;
}

export interface DecisionView extends Verdict {
  job: string;
  period: string;
  version: number;
  dueAt: string | null;
  since: string;
  /** Set where it is one of the periods of a span. */
  span?: SpanView;
  /** When retention last removed records of it. Its verdict and what its runs did are kept. */
  recordsRemovedAt: string | null;
  /** Stages of which a part is done, and is kept by a resume. Their questions are about the rest. */
  partlyKept: string[];
  /** The period's own stage strip. */
  stages: StageMark[];
  /** Oldest first, refused starts included. */
  runs: RunView[];
  /** The run whose verdict is the period's; null with no run, or where an order went silent. */
  decidingRunId: string | null;
  items: StageItemsView[];
  /** The periods that it needs. */
  upstream: Pick<NeededPeriod, "job" | "period" | "standing">[];
  /** The jobs that cannot run until this period is settled. */
  waitingJobs: string[];
  /** The plan, running or stopped, that has yet to finish it. */
  planId: string | null;
  checklist: ChecklistItemView[];
  /** What lies behind the answers that are void for `new_facts`. */
  voidCause: VoidCause | null;
  /** Where the run's success lies outside the job's expected ranges, also once a person has accepted it. */
  breaches?: Breach[];
  gate: Gate;
  /** What the gate's blockers call the job's source. */
  system: string | null;
  probes: ProbeView;
  /** What AI assistants have attached, oldest first. */
  findings: AssistantFinding[];
  /** Writing stages that count as done. */
  doneStages: string[];
  /** Stages that a lead has allowed to be repeated. */
  repeatStages: string[];
  /** The names of the variables whose values differ in the job's latest start. The values stay on the host. */
  changedVariables: string[];
  caps: CapUsage;
  approval: { by: Author; at: string } | null;
  approvalRequest: ApprovalRequest | null;
  closure: {
    as: ClosedAs;
    reason: string;
    reasonStatement?: Statement;
    reference: string | null;
    by: Author;
    at: string;
    /** How many periods, this one included, were skipped with it and are still closed. */
    batchSize: number;
  } | null;
  /** The verification or dispute that stands. */
  review: {
    kind: "verification" | "dispute";
    text: string | null;
    statement?: Statement;
    by: Author;
    at: string;
  } | null;
  /** Oldest first. */
  orders: OrderView[];
  handoffs: HandoffView[];
  notes: { text: string; by: Author; at: string }[];
  now: string;
}

export interface RecordView {
  id: string;
  runId: string;
  receivedAt: string;
  report: Report;
  voided: { reason: string; by: string; at: string } | null;
}

/** A decision page has at least this many of the latest runs, and of the latest refused starts. */
export const LATEST_RUNS = 5;

/** All that the decision page shows. */
export interface DecisionPage {
  source: JobSource | null;
  decision: DecisionView;
  /** How many runs `decision` leaves out, where the period has very many. `unended` are among those that `worked`. */
  otherRuns?: Record<"worked" | "unended" | "refused", number>;
  job: JobView;
  /** The newest 100, newest first. */
  records: RecordView[];
  /** Who did what: the newest 100, newest first. */
  history: AuditEntryView[];
  /** Who can take a hand-off, the reader included. */
  people: (Author & { joined: boolean })[];
  /** Whether a lead other than the reader exists. */
  otherLeadExists: boolean;
  /** Null where the job needs no other, and none needs it. */
  chain: Chain | null;
  /** Set where the period was due while no server was watching. */
  unwatched: UnwatchedSpan | null;
}

export type StateCounts = Partial<Record<State, number>>;

/** The run that the verdict rests on, else the latest that really started. */
export function mainRun({ runs, decidingRunId }: DecisionView): RunView | undefined {
  return runs.find(({ runId }) => runId === decidingRunId) ?? runs.findLast(({ status }) => status !== "refused");
}
