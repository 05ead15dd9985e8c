import type { JobDefinition } from "@/lib/protocol/job-definition";
import type { StageState } from "@/lib/rules/decision/report";
import { inferSlot } from "@/lib/rules/schedule/periods";
import { nextSlot } from "@/lib/rules/schedule/slots";
import { isCron } from "@/lib/rules/schedule/types";

/** What a run's pings have said of its stages, and those that its resume request reuses. */
export type HeardStages = Record<string, StageState>;

export interface OpenRun {
  runId: string;
  /** Its ID is the client's `rid`. */
  named: boolean;
  beganAt: number;
  heardAt: number;
  /** The slot that it works on, with a cron schedule. */
  slot: number | null;
  /** The order that it has named, or was taken to carry out. */
  orderId?: string;
  /** Kept where the job's stages are not a line. */
  stages?: HeardStages;
  /** The one that its first ping named. */
  period?: string;
  /** Ends that came while it ran and were given to later runs, though they may have been its own. */
  rivals?: { runId: string; failed: boolean }[];
}

interface EndedRun {
  runId: string;
  at: number;
  slot: number | null;
  orderId?: string;
  stages?: HeardStages;
  period?: string;
  failed: boolean;
  /** How often the end was reported. */
  times: number;
  /** The end may have been another run's. */
  guessed?: boolean;
}

/** What a job's earlier pings leave for its next one. */
export interface Pairing {
  /** Oldest first. */
  open: OpenRun[];
  last?: EndedRun;
  /** The body of a `/log` that came outside any run. The next run takes it. */
  heldLog?: string;
}

/** A job as its pings find it. `pairPing` changes it. */
export interface Pinged {
  job: JobDefinition;
  pairing: Pairing;
  /** A resume that a person has ordered and is to start by hand. */
  order?: { id: string; period: string; reused?: string[] };
}

/** A client's retries fall within this, and so does the difference between two clocks. */
export const SLACK_SECONDS = 60;
export const MOST_OPEN = 100;

export function slotAt({ schedule }: JobDefinition, time: number, earlySeconds: number): number | null {
  return isCron(schedule) ? inferSlot(schedule, time, earlySeconds) : null;
}

export function isAlive(job: JobDefinition, run: OpenRun, now: number): boolean {
  return now - run.heardAt <= job.silenceSeconds * 1000;
}

function nextStartDue({ schedule, maxDurationSeconds }: JobDefinition, run: OpenRun): number {
  if (!isCron(schedule)) return run.beganAt + (schedule?.everySeconds ?? maxDurationSeconds) * 1000;
  return nextSlot(schedule, Math.max(run.slot ?? 0, run.beganAt)) ?? Infinity;
}

/**
 * The runs that a ping with no `rid` can be about. One that has gone silent may still be slow, but once another has
 * begun or is due, an end is that one's: tonight's success must not pass for that of last night's crash.
 */
export function candidates(job: JobDefinition, { open, last }: Pairing, now: number): OpenRun[] {
  const mayBeSlow = (run: OpenRun): boolean =>
    run === open.at(-1) && run.heardAt >= (last?.at ?? 0) && !run.rivals && now < nextStartDue(job, run);
  const possible = open.filter((run) => isAlive(job, run, now) || mayBeSlow(run));
  const unnamed = possible.filter((run) => !run.named);
  return unnamed.length > 0 ? unnamed : possible;
}

export function justEnded({ schedule }: JobDefinition, last: EndedRun, now: number): boolean {
  const halfInterval = schedule && !isCron(schedule) ? schedule.everySeconds / 2 : Infinity;
  return now - last.at <= Math.min(SLACK_SECONDS, halfInterval) * 1000;
}

/** Only a second start shows a second run. Without one, the same end again is a retry, or a slot's second success. */
export function repeatsLast(job: JobDefinition, last: EndedRun, failed: boolean, now: number): boolean {
  if (last.failed !== failed) return false;
  if (!isCron(job.schedule)) return justEnded(job, last, now);
  return last.slot === slotAt(job, now, SLACK_SECONDS) && (!failed || justEnded(job, last, now));
}
