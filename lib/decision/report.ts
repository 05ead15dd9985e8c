export const RUN_STATUSES = ["running", "succeeded", "failed", "unknown", "refused"] as const;
export const EFFECT_STATES = ["not_done", "confirmed", "unknown"] as const;
export const ARTIFACT_CHECKS = ["passed", "failed", "unchecked"] as const;

export type RunStatus = (typeof RUN_STATUSES)[number];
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
}

export interface Effect {
  key: string;
  stage: string;
  state: EffectState;
  ref?: string;
}

/** What one record says about its run. Times are RFC 3339. */
export interface Report {
  status?: RunStatus;
  startedAt?: string;
  lastSeenAt?: string;
  lastStage?: string;
  failedStage?: string;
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
}

/** A report as it was received. `sequence` counts the run's records from 1, in order of arrival. */
export interface Arrival {
  report: Report;
  receivedAt: number;
  sequence: number;
}
