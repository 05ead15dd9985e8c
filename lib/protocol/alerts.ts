import type { Reason } from "@/lib/rules/decision/types";

/** How many of an alert's periods ended for each reason. */
export type Endings = Partial<Record<Reason, number>>;

export type AlertStatus =
  /** Its stops wait for late records. */
  | "held"
  /** It pages nobody: the job waits for the summary, or is paused. */
  | "summary"
  | "paused"
  /** Some stop has no owner. */
  | "calling"
  | "taken"
  /** A run is under way for each of its periods. */
  | "running"
  /** Nothing is open, and it waits to see the job stay well. */
  | "calming"
  | "closed";

export interface AlertView {
  id: string;
  job: string;
  /** The period that it last told of. */
  period: string;
  status: AlertStatus;
  /** Its periods that have not ended. */
  openPeriods: number;
  owners: string[];
  openedAt: string;
  /** When its first message went into the outbox. */
  raisedAt: string | null;
  /** The latest of each. */
  remindedAt: string | null;
  escalatedAt: string | null;
  /** When time alone next brings a message. */
  nextAt: string | null;
  closedAt: string | null;
  endings: Endings | null;
}

/** Who has a stop, and who has been told of it. */
export interface Attention {
  owner: { id: string; name: string; since: string } | null;
  /** The job's other stops that have no owner. Taking this one takes them too. */
  othersUntaken: number;
  /** Null for history, and for a period that never stopped. */
  alert: AlertView | null;
  /** How many stops in a row it takes, where that is why this one has no alert. */
  alertAfter: number | null;
  /** While the alert is open: its channels, and when its first message reached each. */
  told: { channel: string; at: string | null }[];
  /** Whether any channel is told of this job. */
  routed: boolean;
}
