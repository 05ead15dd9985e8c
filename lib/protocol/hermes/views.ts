// What Hermes' host sends, and what the pages get. Times are RFC 3339.

import type { Expirable } from "@/lib/protocol/sources";

export const MOST_OUTPUT_LENGTH = 32_000;
export const MOST_TEXT_LENGTH = 4000;
export const MOST_NOTEPAD_KEYS = 200;
export const MOST_INCIDENTS = 20;
export const MOST_FINDINGS = 20;
export const MOST_ATTEMPTS_AT_ONCE = 500;

export type HermesSchedule =
  | { kind: "cron"; expr: string }
  | { kind: "interval"; minutes: number }
  | { kind: "once"; runAt: string }
  | { kind: "other"; text: string };

export interface NotepadEntry {
  key: string;
  value: string;
  updatedAt: string | null;
}

export interface Incident {
  id: string;
  state: string;
  error: string;
  firstSeenAt: string | null;
  lastSeenAt: string | null;
}

/** A rerun that Hermes has planned by itself, off the job's schedule. */
export interface PendingRetry {
  /** The attempt that failed. */
  of: string;
  at: string;
}

export interface HermesJob {
  id: string;
  name: string;
  /** False for one that only the ledger knows: it was removed, or was a one-off that has finished. */
  listed: boolean;
  /** Null where no further start is planned. */
  schedule: HermesSchedule | null;
  paused: boolean;
  pausedReason: string | null;
  deliver: string | null;
  nextRunAt: string | null;
  pendingRetry?: PendingRetry;
  /** Null where it could not be read. */
  notepad: NotepadEntry[] | null;
  incidents: Incident[];
  /** What `hermes cron doctor` says of it. Null where the doctor gave no answer. */
  findings: string[] | null;
}

export interface HermesOutput {
  /** From the profile's home. */
  file: string;
  /** What Hermes would deliver: the file without its heading and prompt. */
  text: string;
  cut: boolean;
  /** It had nothing to report, so nothing was to be delivered. */
  silent: boolean;
}

export interface HermesAttempt {
  id: string;
  jobId: string;
  /** As the ledger has it, because a later Hermes may know more than five. */
  status: string;
  /** What started it. */
  source: string | null;
  pid: number | null;
  /** Whether its process lives. Null for one that has ended. */
  alive: boolean | null;
  claimedAt: string;
  startedAt: string | null;
  finishedAt: string | null;
  scheduledAt: string | null;
  error: string | null;
  deliveryOutcome: string | null;
  deliveryError: string | null;
  /** A target took the message, and gave no receipt for it. */
  deliveryUnverified?: boolean;
  /** It failed before it reached a model, so the agent did nothing. */
  reachedNoModel?: boolean;
  /** The failed attempt that Hermes reran with this one. */
  retryOf?: string;
  output: HermesOutput | null;
}

/** One profile, or with `more` a part of one. */
export interface HermesSync {
  source: string;
  host: string;
  profile: string;
  timeZone: string;
  /** By the host's clock, just before the ledger was read. */
  readAt: string;
  /** The sender stays, and carries out resumes. */
  watching: boolean;
  jobs: HermesJob[];
  attempts: HermesAttempt[];
  more: boolean;
  /** What is wrong although the ledger was read, such as a stopped ticker. */
  faults: string[];
}

export interface HermesOrder {
  id: string;
  job: string;
  period: string;
  hermesJobId: string;
}

export interface SyncReceipt {
  newJobs: number;
  records: number;
  warnings: string[];
  orders: HermesOrder[];
}

/** What became of an attempt's delivery. Before Hermes noted it, `not_recorded` is all that can be said of most. */
export type Delivery = "failed" | "no_target" | "queued" | "unconfirmed" | "delivered" | "none" | "not_recorded";

export interface AttemptEvidence extends HermesAttempt, Expirable {
  /** Null unless it completed. */
  delivery: Delivery | null;
  /** What its last record said, and that record's time. */
  recorded: { digest: string; at: number };
}

export interface JobEvidence extends HermesJob {
  host: string;
  profile: string;
  /** Stands for the definition that it was last given. */
  defined: string;
  delivers: boolean;
}
