import type { RefusalCause, Report } from "@/lib/rules/decision/report";

/** What a run's last record adds, and how a wrapped command itself ended, which is how its runner ends. */
export type Ending = Report & {
  signal?: NodeJS.Signals;
  /** Set where it is not `exitCode`, as when a pipeline's first member failed and its last did not. */
  ownExitCode?: number;
};

export interface Refusal {
  cause: RefusalCause;
  message: string;
  /** The one to look at: the start's own, or another that holds it up. */
  period: string;
}

export interface RunOutcome {
  job: string;
  period: string;
  runId: string;
  /** Why it stopped or was refused; null if it finished. */
  stop: string | null;
  refused: Refusal | null;
  ending: Ending;
  /** Why the server does not have its last record; null if it does. */
  unreported: string | null;
  /** Its last record is in this host's journal. */
  journaled: boolean;
}
