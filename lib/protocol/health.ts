import type { Statement } from "@/lib/base/statement";

export const PART_KINDS = ["watcher", "sender", "channel", "agent", "source", "clock", "dead_mans_switch"] as const;
/** Worst first. */
export const PART_STATUSES = ["error", "unknown", "ok"] as const;

export interface Progress {
  done: number;
  total: number;
}

export interface PartHealth {
  kind: (typeof PART_KINDS)[number];
  /** Null where there is only one of its kind. */
  name: string | null;
  /** `unknown` until it has been heard from. */
  status: (typeof PART_STATUSES)[number];
  /** Its last good sign. */
  at: string | null;
  cause: string | null;
  /** The cause, for a page to translate. */
  statement?: Statement;
  /** With `clock`: how far that host's clock is ahead of the server's. */
  clockAheadSeconds?: number;
  /** With `watcher`: the jobs and periods that came due in an outage. */
  catchingUp?: Progress;
  /** With `watcher`: the periods that were judged by an earlier release's rules. */
  judgingAgain?: Progress;
}

/** All the parts of one kind, as the worst of them, with no name or cause: a stranger may read it. */
export interface KindHealth extends Pick<PartHealth, "kind" | "status" | "at" | "catchingUp"> {
  /** With `channel`: an alert has fired, and no channel is set up at all. */
  missing?: true;
}

/** A time in which no server was watching. */
export interface UnwatchedSpan {
  from: string;
  to: string;
}
