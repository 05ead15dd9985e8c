import { dateOfSlot, dayOff, expectedSlots, type Calendar } from "@/lib/rules/schedule/calendar";
import { periodOfSlot, slotOfPeriod } from "@/lib/rules/schedule/periods";
import { previousSlot, slotsAfter } from "@/lib/rules/schedule/slots";
import type { CronSchedule, PeriodRule } from "@/lib/rules/schedule/types";

// Which period of one job a period of another needs, as far as their schedules can tell.

export interface Timetable {
  schedule: CronSchedule;
  period: PeriodRule;
  calendar: Calendar | null;
  /** Set for a schedule that has been replaced. */
  until?: number;
}

export interface Slot {
  name: string;
  at: number;
}

const MOST_SLOTS_OFF_IN_A_ROW = 10_000;

export function slotAt({ schedule, period }: Timetable, at: number): Slot {
  return { name: periodOfSlot(schedule, period, at), at };
}

export function isExpected({ schedule, calendar }: Timetable, at: number): boolean {
  return !calendar || !dayOff(calendar, dateOfSlot(schedule, at));
}

/** The period of the same name, else the latest at or before `own`. `rule` is how the job that needs it names periods. */
export function neededSlot(upstream: Timetable, own: Slot, rule: PeriodRule | null): Slot | null {
  const same = slotOfPeriod(upstream.schedule, upstream.period, own.name);
  const { unit, offset } = rule ?? upstream.period;
  // With another offset, the same name may be a run that comes only a day later.
  if (same !== null && unit === upstream.period.unit && (offset === upstream.period.offset || same <= own.at))
    return { name: own.name, at: same };
  const latest = previousSlot(upstream.schedule, Math.min(own.at, upstream.until ?? Infinity));
  return latest === null ? null : slotAt(upstream, latest);
}

/** The slot itself, or on a day off the last one before it that was expected. */
export function lastExpected(timetable: Timetable, slot: Slot): Slot {
  let at: number | null = slot.at;
  for (let passed = 0; at !== null && passed < MOST_SLOTS_OFF_IN_A_ROW && !isExpected(timetable, at); passed++)
    at = previousSlot(timetable.schedule, at - 1);
  return at === null || at === slot.at ? slot : slotAt(timetable, at);
}

/** The reverse: at most `most` expected slots of `downstream` that need this one. */
export function dependantSlots(upstream: Timetable, slot: Slot, downstream: Timetable, most: number): Slot[] {
  const [next = Infinity] = expectedSlots(upstream.schedule, upstream.calendar, slot.at, 1).slots;
  const sameName = slotOfPeriod(downstream.schedule, downstream.period, slot.name);
  const times = new Set([
    ...(sameName === null ? [] : [sameName]),
    ...slotsAfter(downstream.schedule, slot.at - 1, most, next - 1),
  ]);
  return [...times]
    .filter((at) => isExpected(downstream, at))
    .map((at) => slotAt(downstream, at))
    .filter((own) => {
      const needed = neededSlot(upstream, own, downstream.period);
      return needed !== null && lastExpected(upstream, needed).at === slot.at;
    });
}

/** The name of a period that has no slot and no run to be named after: an interval's gap, or one that a plan adds. */
export function extraPeriodAt(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

export function isExtraPeriod(name: string): boolean {
  const time = Date.parse(name);
  return !Number.isNaN(time) && extraPeriodAt(time) === name;
}

/** Whether two names differ only in their numbers, as two dates do. */
export function areNamedAlike(a: string, b: string): boolean {
  return a.replace(/\d+/g, "0") === b.replace(/\d+/g, "0");
}
