import type { Statement } from "@/lib/base/statement";

export interface HeldStart {
  at: number;
  cause: Statement;
}

/** What the last reading saw of one CronJob. It is how a Job that Kubernetes has removed since is noticed. */
export interface Seen {
  readAt: number;
  /** The latest scheduled time that has a run. */
  startedFor?: number;
  /** Times in a long outage of ours that are still to be stored as unknown, newest first. */
  backlog?: [from: number, to: number][];
  /** When a Job last succeeded. */
  succeededAt?: number;
  /** By the stem of their run IDs. A settled Job has ended, and its Pods are not read again. */
  jobs: Record<string, { uid: string; settled: boolean }>;
  /** The latest run, if it did not succeed. */
  stoppedRun?: string;
  /** The latest scheduled time, while it has not started, and the last one that never did. */
  held?: HeldStart;
  skipped?: HeldStart;
}

export interface Cursor {
  /** By namespace and name. */
  cronJobs: Record<string, Seen>;
  /** Whether Jobs may be created in a namespace. The oldest answer comes first. */
  rights: [namespace: string, mayCreate: boolean][];
}
