import type { Statement } from "@/lib/base/statement";
import type { Stage } from "./stages";

export const RUN_STATUSES = ["running", "succeeded", "failed", "unknown", "refused"] as const;
export const EFFECT_STATES = ["not_done", "confirmed", "unknown"] as const;
/**
 * What a run says of one stage. `skipped` did not begin, so it wrote nothing. `not_needed` was left out by the job's own
 * condition. `reused` has its result from an earlier run of the period.
 */
export const STAGE_STATES = ["running", "succeeded", "failed", "skipped", "not_needed", "reused"] as const;
export const ARTIFACT_CHECKS = ["passed", "failed", "unchecked"] as const;

export type RunStatus = (typeof RUN_STATUSES)[number];
export type StageState = (typeof STAGE_STATES)[number];
export type EffectState = (typeof EFFECT_STATES)[number];

export interface Input {
  id?: string;
  modifiedAt?: string;
  rows?: number;
  emptyConfirmed?: boolean;
}

export interface Artifact {
  location?: string;
  period?: string;
  check?: (typeof ARTIFACT_CHECKS)[number];
  sha256?: string;
  bytes?: number;
}

/** The effect that stands for a stage as a whole, and the key of one that names none. */
export const DEFAULT_KEY = "default";

export interface Effect {
  key: string;
  stage: string;
  state: EffectState;
  ref?: string;
}

export const REFUSAL_CAUSES = [
  "running",
  "done",
  "closed",
  "resuming",
  "may_have_written",
  // Only a host says this: it could not ask, and had been told that the period was a stop.
  "stopped",
  "other_period_running",
  "earlier_effect_unknown",
  "notepad_restored",
  "upstream_stopped",
  "upstream_skipped",
  "upstream_not_done",
  // Only a host says this: the server would not take its list of the jobs that it needs.
  "needs_rejected",
] as const;

export type RefusalCause = (typeof REFUSAL_CAUSES)[number];

/** Why a start did no work, as a code that is worded where it is shown. */
export interface StartRefusal {
  cause: RefusalCause;
  /** The period that stood in the way. */
  period: string;
  /** It was started at a terminal, or named its period itself. Otherwise a scheduler started it. */
  by?: "terminal" | "name";
  /** When the schedule expected that period to start. Set only where this start came at another time. */
  expectedAt?: string;
  /** The run whose output file its shell has emptied, for a command that then did not run. */
  emptiedOutputOf?: string;
  /** Nobody has been told that its work was dropped, so its period is a stop at once. */
  dropped?: boolean;
  /** It was told to ask again, so it may yet run. */
  waits?: boolean;
}

/** A waiting start that nothing holds back but another start of its own job. */
export function isInLine(refusal: StartRefusal | undefined): boolean {
  return !!refusal?.waits && refusal.cause === "other_period_running";
}

/** What one record says about its run. Times are RFC 3339. */
export interface Report {
  status?: RunStatus;
  startedAt?: string;
  lastSeenAt?: string;
  lastStage?: string;
  failedStage?: string;
  stageStates?: Record<string, StageState>;
  input?: Input;
  artifact?: Artifact;
  external?: EffectState;
  effects?: (Omit<Effect, "key" | "stage"> & Partial<Effect>)[];
  notepad?: Record<string, string>;
  notes?: string[];
  reason?: string;
  nextOwner?: string;
  resumeWhen?: string;
  orderId?: string;
  host?: string;
  exitCode?: number;
  costUsd?: number;
  log?: string;
  /** The stages that the run has on its host. */
  stages?: Pick<Stage, "name" | "kind" | "needs">[];
  refusal?: StartRefusal;
  /** How many processes a finished command has left in the background. */
  leftRunning?: number;
  /** It has left files in the period's work folder, which a resume that reuses a stage needs. */
  usedWorkFolder?: boolean;
  /** Why it did no work: a guard or a lock in its shell line, or an exit code that says so. */
  skippedBy?: "guard" | "lock" | "exit_code";
  /** Set if the product, and not the job, wrote the reason. */
  reasonStatement?: Statement;
  /** For the notes that the product wrote. Each has its note as its text. */
  noteStatements?: Statement[];
}

/** A report as it was received. `sequence` counts the run's records from 1, in order of arrival. */
export interface Arrival {
  report: Report;
  receivedAt: number;
  sequence: number;
}
