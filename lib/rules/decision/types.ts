import type { Statement } from "@/lib/base/statement";
import type { Disagreement, ProbeReport } from "./findings";
import type { RunFold } from "./fold";
import type { ItemRuling, ItemTally } from "./items";
import type { ConfirmedRanges } from "./ranges";
import type { Artifact, Effect, Input, Report, RunStatus, StageState, StartRefusal } from "./report";
import type { Stage } from "./stages";

/** In the order of the stop-and-resume table. */
export const STOPPED_STATES = ["not_started", "stopped_at_input", "saved_not_notified", "unknown"] as const;
export const STATES = [...STOPPED_STATES, "resuming", "running", "due", "paused", "ok", "closed"] as const;

export type State = (typeof STATES)[number];
export type StoppedState = (typeof STOPPED_STATES)[number];

export function isStopped(state: State): state is StoppedState {
  return (STOPPED_STATES as readonly State[]).includes(state);
}

export const REASONS = [
  // not_started
  "no_start",
  "start_refused",
  "upstream_stopped",
  "upstream_skipped",
  "upstream_late",
  "upstream_done",
  "requested",
  // stopped_at_input
  "empty_input",
  "input_failed",
  "compute_failed",
  "write_refused",
  "written_earlier",
  "failed",
  // saved_not_notified
  "delivery_unknown",
  "delivered",
  "not_delivered",
  // unknown
  "silent",
  "overdue",
  "source_silent",
  "restored",
  "reported_unknown",
  "contradiction",
  "order_unproven",
  "no_detail",
  "failed_after_last_stage",
  "partial_write",
  "duplicate",
  "possible_duplicate",
  "disputed",
  "items_left",
  "stale_input",
  "out_of_range",
  // resuming
  "issued",
  "claimed",
  "started",
  // running, due, paused
  "running",
  "within_grace",
  "waiting",
  "paused",
  // ok
  "verified",
  "reported",
  "nothing_to_do",
  // closed
  "done",
  "by_hand",
  "skipped",
  "superseded",
  "no_runs",
] as const;

export type Reason = (typeof REASONS)[number];

export interface Verdict {
  state: State;
  reason: Reason;
}

/** A stop with no checklist: a person first says whether its success is one. */
export function awaitsReview({ reason }: Verdict): boolean {
  return reason === "out_of_range";
}

export interface Caps {
  resumes: number | null;
  durationSeconds: number | null;
  costUsd: number | null;
}

/** A job's own checklist item. It is listed as `check:<id>`. */
export interface CustomCheck {
  id: string;
  question: string;
  howToCheck?: string;
}

export const DEFAULT_WAIT_SECONDS = 3600;
export const LONGEST_WAIT_SECONDS = 7 * 86_400;

/** The part of a job's definition that the decision reads. */
export interface JobRules {
  /** No part of the definition, and set only where the job has a source. */
  sourceTimes?: SourceTimes;
  stages: Stage[];
  /** `each`, unless given. */
  catchUp?: "each" | "latest";
  graceSeconds: number;
  silenceSeconds: number;
  maxDurationSeconds: number;
  answerTtlSeconds: number;
  caps: Caps;
  needsApproval: boolean;
  checks: CustomCheck[];
  /** A person says that a stage with items does nothing else that must not be done twice. */
  restSafe?: boolean;
  /** No part of the definition either. Oldest first. */
  ranges?: ConfirmedRanges[];
  /** How long a start waits for the periods that it needs. */
  waitSeconds?: number;
}

/** For a job whose runs are read from another system: all is known up to `syncedAt`, and news is overdue after `staleAt`. */
interface SourceTimes {
  syncedAt: number | null;
  staleAt: number;
}

/** What whoever carries out a resume is able to do. */
export type ResumeScope = "any_stage" | "whole_job" | "failed_stage";

/** A rerun that a job's system can carry out now. */
export interface ResumeOffer {
  /** The run that it would run again. Null stands for a period that has no run. */
  runId: string | null;
  /** Exactly the stages that it would run. Without it, those that the system's scope allows. */
  run?: string[];
  /** It can run any set of stages that has all of these. */
  including?: string[];
}

export const CONTRADICTIONS = [
  "unknown_stage",
  "artifact_failed_check",
  "artifact_other_period",
  "effect_outside_writing_stage",
  "effect_ahead_of_stage",
  "empty_with_rows",
  "run_id_reused",
  "order_not_followed",
  "reuse_unproven",
] as const;

export interface Contradiction {
  code: (typeof CONTRADICTIONS)[number];
  /** The stage or period that it is about. */
  subject?: string;
}

/** A run's records, read against its job's stages. Times are milliseconds since 1970. */
export interface Run {
  runId: string;
  status: RunStatus;
  /** Null where no record gave the start. */
  startedAt: number | null;
  /** Its start, else its first record: runs are ordered by this. */
  beganAt: number;
  lastSeenAt: number;
  /** Null where the start, or any later time, is unknown. */
  durationSeconds: number | null;
  /** Like `lastSeenAt`, but never later than the record's arrival. */
  heardAt: number;
  lastStage: string | null;
  failedStage: string | null;
  /** Stage names, the reused ones included. */
  finished: string[];
  reused: string[];
  /** Those of `reused` that it took from earlier runs by its own word, and not by an order. */
  borrowed: string[];
  /** Stages that have not run, and for which nothing is left to do. */
  notNeeded: string[];
  /** Unfinished stages that it has begun, or may have. */
  atWork: string[];
  failedStages: string[];
  /** Its own word on the stages that have one. */
  stageStates: Record<string, StageState>;
  input: Input;
  artifact: Artifact;
  effects: Effect[];
  notepad: Record<string, string> | null;
  /** Why it stopped. These are the job's own words, unless there is a statement too. */
  reason: string | null;
  reasonStatement?: Statement;
  nextOwner: string | null;
  resumeWhen: string | null;
  host: string | null;
  exitCode: number | null;
  costUsd: number | null;
  orderId: string | null;
  /** What the job itself noted on the way. */
  notes: string[];
  noteStatements?: Statement[];
  /** Why it was refused. Null for a run that worked, and for a refusal that gave no code. */
  refusal: StartRefusal | null;
  /** How many processes its command left in the background. */
  leftRunning: number;
  usedWorkFolder: boolean;
  skippedBy: NonNullable<Report["skippedBy"]> | null;
  /** Zero rows, reported by this run itself and not confirmed as really empty. */
  emptyInput: boolean;
  /** Its order reuses a write, and it has named neither that order nor the stage at which it began. */
  orderUnproven: boolean;
  contradictions: Contradiction[];
}

export type StageProgress = "finished" | "reused" | "running" | "failed" | "in_doubt" | "not_begun" | "not_needed";

export interface StageMark extends Stage {
  progress: StageProgress;
}

export interface JudgedRun extends Run {
  verdict: Verdict;
  mayHaveWritten: string[];
  /** The runs whose place this one took by an order. */
  replaces: string[];
  /** A started order has taken its place, so it counts only through what the new run inherits. */
  replaced: boolean;
}

export const LIVE_ORDER_STATUSES = ["issued", "claimed", "started"] as const;
export type OrderStatus = (typeof LIVE_ORDER_STATUSES)[number] | "finished" | "cancelled" | "expired" | "unknown";

export function isLive(order: { status: OrderStatus }): boolean {
  return (LIVE_ORDER_STATUSES as readonly OrderStatus[]).includes(order.status);
}

export interface Inheritance {
  /** The stages that it does not run. Without it, those that are listed before its first. */
  reused?: string[];
  /** Those of them that have no result, because they were not needed. */
  notNeeded?: string[];
  /** The stages that it runs and at which an earlier run had stopped, so it cannot pass them by. */
  retried?: string[];
  input: Input;
  artifact: Artifact;
  effects: Effect[];
  /** The stages that it runs again without their finished items. */
  continues?: { stage: string; restInDoubt: boolean }[];
}

/** How far each run's records had come: run ID and its last record's sequence. */
export type RunMarks = [runId: string, sequence: number][];

export interface OrderFacts {
  id: string;
  status: OrderStatus;
  fromStage: string;
  run: string[];
  /** The period's stages when it was issued. Its present ones, unless given. */
  stages?: Stage[];
  /** The period's version and pulse when it was issued: it may start only while both are unchanged. */
  version: number;
  pulse: string;
  issuedAt: number;
  expiresAt: number;
  claimedAt: number | null;
  /** It has gone out to another system, so it may be running and cannot be called back. */
  sent: boolean;
  /** The run that carries it out, once it has started. */
  runId: string | null;
  inherits: Inheritance;
  replaces: RunMarks;
}

/** Only a `done:` item takes `partly`. */
export const ANSWERS = ["yes", "no", "partly", "cannot_tell"] as const;
export type Answer = (typeof ANSWERS)[number];

export interface Author {
  id: string;
  name: string;
}

export type ClosedAs = "done" | "by_hand" | "skipped" | "superseded";

export type ActDetail =
  | { kind: "answer"; item: string; answer: Answer; pulse: string; note?: string }
  | { kind: "items"; stage: string; ruling: ItemRuling; count: number; note?: string }
  | { kind: "approval"; fromStage: string; run?: string[]; answers: [item: string, answer: Answer][] }
  | { kind: "decline"; reason: string }
  | { kind: "closure"; as: ClosedAs; reason: string; reference?: string; marks: RunMarks; writes: string[] }
  | { kind: "reopening"; reason: string }
  | { kind: "verification"; note?: string }
  | { kind: "dispute"; reason: string }
  | { kind: "cap_raise"; cap: keyof Caps; to: number; reason: string }
  | { kind: "repeat"; stage: string; reason: string }
  | { kind: "restore"; backupAt: string }
  | { kind: "note"; text: string };

/** Something that a person did to a period, at one of its versions. */
export type Act = ActDetail & { at: number; version: number; by: Author; reasonStatement?: Statement };

/** All that a period's verdict depends on. */
export interface PeriodFacts {
  /** Its stages are the period's, which the job may have changed since. */
  job: JobRules;
  period: string;
  version: number;
  /** The slot at which a start was expected, if there is one. */
  dueAt: number | null;
  pausedAtSlot: boolean;
  /** It has a slot, which the job's calendar leaves out. */
  dayOff?: boolean;
  /** It had runs whose records are all void, or were moved. */
  hasVoidRuns?: boolean;
  /** A run has the period's stages, unless it has its own. */
  runs: { runId: string; fold: RunFold; stages?: Stage[] }[];
  /** Oldest first. */
  orders: OrderFacts[];
  /** Oldest first. */
  acts: Act[];
  items?: ItemTally[];
  /** One for each job that it needs. */
  upstream?: NeededPeriod[];
  /** A running plan has it, and has not reached it yet. */
  planned?: boolean;
  /** A plan has asked for a run that nothing else expected. */
  requested?: boolean;
}

/** `recovering` is in a running plan, or is being run again after a stop. `skipped` covers a pause, and `absent` has no record at all. */
export type Standing = "done" | "under_way" | "absent" | "stopped" | "recovering" | "skipped";

/** What a period knows of one that it needs. It is a copy, so that a verdict rests on the period's own facts. */
export interface NeededPeriod {
  job: string;
  period: string;
  standing: Standing;
  /** With `done`: a run that began before this time cannot have had the result. */
  readyAt?: number;
  /** The run or closure that made it done. A later record of the same run does not move `readyAt`. */
  doneBy?: string;
  /** When it was seen to turn done. Its record may have come long after `readyAt`. */
  doneSeenAt?: number;
  /** It was done, and has since been put in doubt or done again. */
  redone?: boolean;
  /** It has been seen stopped. */
  hadStopped?: boolean;
  /** Its stop calls for a person, or a person is at work on it. */
  attended?: boolean;
  /** With `absent`: it lies before its job was watched, so its absence says nothing. */
  unwatched?: boolean;
  /** Its job polls, so an earlier run's result is there while this one works. */
  polls?: boolean;
}

/** What the checklist and the gate need besides. */
export interface GateFacts extends PeriodFacts {
  jobPaused: boolean;
  hasNotepad: boolean;
  /** Its notepad was restored from a backup, and nobody has confirmed the values. */
  notepadHeld?: boolean;
  laterPeriodSaved: boolean;
  handoffOpen: boolean;
  probes: ProbeReport[];
  /** Any stage, unless given. */
  resumeScope?: ResumeScope;
  /** Where they are given, no other resume can be carried out. */
  offers?: ResumeOffer[];
  /** Its source has failed or gone stale, so there may be runs that are not known here. */
  sourceDown?: boolean;
  /** What its source is going to do for it by itself. */
  queuedAtSource?: "retry" | "delivery";
  /** Its command may work on "today", which is no longer the period's day or slot. */
  mayWorkOnAnotherDay?: boolean;
}

export const FIXED_ITEMS = [
  "was_due",
  "host_ready",
  "not_running",
  "input_ready",
  "upstream_ready",
  "notepad_agrees",
  "newer_safe",
  "same_work",
  "rest_safe",
  "resend_allowed",
] as const;

export interface ChecklistItem {
  /** One of `FIXED_ITEMS`, `done:<stage>`, `rest_done:<stage>`, `vanished:<stage>` or `check:<id>`. */
  item: string;
  answer: Answer | null;
  /** The answer that stands, or the last one that no longer does. */
  given: { answer: Answer; by: Author; at: number; note: string | null } | null;
  /** Why `given` no longer stands. */
  voided: "new_facts" | "heartbeat" | "lapsed" | null;
  lapsesAt: number | null;
}

export const BLOCKERS = [
  "paused",
  "upstream_not_done",
  "cap_resumes",
  "cap_duration",
  "cap_cost",
  "needs_approval",
  "handoff_open",
  "probe_disagrees",
  "source_down",
  "notepad_restored",
  "retry_pending",
  "delivery_queued",
  "only_whole_job",
  "only_failed_stage",
  "not_offered",
] as const;

export interface Blocker {
  code: (typeof BLOCKERS)[number];
  message: string;
}

export interface HandOffCause {
  code: "cannot_tell" | "partly" | "items_left" | "later_stage_done" | "confirmed_effect" | "notepad_disagrees";
  item: string;
}

/** One resume that a gate allows. */
export interface Start {
  /** The first of `run`. No two starts of a gate have the same. */
  fromStage: string;
  /** In the job's order. The other stages are reused. */
  run: string[];
}

export interface Gate {
  action: "none" | "locked" | "hand_off" | "close" | "resume";
  /** Set with `resume` only. */
  fromStage: string | null;
  /** With `resume`: the stages that it runs, in the job's order. `fromStage` is the first, and the others are reused. */
  run: string[];
  /** With `resume`: the usual start, then those that differ from it in how much finished work that wrote nothing they reuse. */
  starts: Start[];
  /** The `fromStage` of each of `starts`. */
  startOptions: string[];
  /** Where it would start if no blocker held. Set once the checklist allows a resume. */
  readyFrom: string | null;
  /** What it would run from there. */
  readyRun: string[];
  /** For a job that is safe to run again and waits only for `not_running`: what it would run after a Yes. */
  runIfIdle: string[];
  /** Items that are unanswered, or whose `no` keeps the gate locked. `items:<stage>` stands for all that it has in doubt. */
  waitingFor: string[];
  handOffCauses: HandOffCause[];
  blockers: Blocker[];
  /** What lies behind `probe_disagrees`. */
  disagreements: Disagreement[];
  /** Done stages that a lead may now allow to be repeated. */
  repeatable: string[];
}

export type CapUsage = Record<keyof Caps, { used: number; limit: number | null }>;
