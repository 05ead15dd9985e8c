// No field says which scheduled time a run is for, and GitHub may start it hours late or not at all.
import { previousSlot, slotsAfter } from "@/lib/rules/schedule/slots";
import type { CronSchedule } from "@/lib/rules/schedule/types";
import { DAY, HOUR } from "@/lib/rules/schedule/wall-clock";

export const GRACE_MS = 4 * HOUR;
/** No run is taken to be later than this, if another scheduled time has come since. */
export const LOOK_BACK_MS = DAY;

/**
 * How long a scheduled time keeps its place in line. Beyond the usual gap between two, one dropped run would move every
 * later run a place back, and never be noticed.
 */
function patienceOf(schedule: CronSchedule, around: number): number {
  const slots = slotsAfter(schedule, around - DAY, 300, around + DAY);
  const gaps = slots.slice(1).map((slot, at) => slot - (slots[at] ?? slot));
  const short = gaps.filter((gap) => gap < GRACE_MS).sort((a, b) => a - b);
  // A few times close together, with a long pause after them, can wait for longer than they are apart.
  const isCluster = short.length <= 2 * (gaps.length - short.length);
  return isCluster ? GRACE_MS : (short[Math.floor(short.length / 2)] ?? GRACE_MS);
}

export interface Placed {
  slot: number;
  /** Another scheduled time that the run may have been for. */
  rival?: number;
}

/**
 * Each scheduled time takes one run. It is the oldest that still waits in line, else the latest that has none. Only
 * where all have one is the run a second start of the latest.
 */
export function placeScheduledRun(
  schedule: CronSchedule,
  createdAt: number,
  taken: Set<number>,
  notBefore: number,
): Placed | null {
  const latest = previousSlot(schedule, createdAt);
  if (latest === null) return null;
  const earlier = slotsAfter(schedule, Math.max(notBefore, createdAt - LOOK_BACK_MS), Infinity, latest - 1);
  const free = [...earlier, latest].filter((slot) => !taken.has(slot));
  const patience = patienceOf(schedule, createdAt);
  const inLine = free.find((slot) => createdAt - slot < patience);
  const slot = inLine ?? free.at(-1) ?? latest;
  const rival = slot < latest ? latest : free.findLast((other) => other < slot && createdAt - other < GRACE_MS);
  return { slot, rival };
}
