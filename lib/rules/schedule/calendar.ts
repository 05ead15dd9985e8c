import { periodOfSlot } from "./periods";
import { nextSlot } from "./slots";
import type { CronSchedule } from "./types";
import { DAY } from "./wall-clock";
import { firstReaching, zoneNamed } from "./zones";

// A calendar only says which slots are expected. The host's cron knows no holidays and fires all the same, so slots and
// periods are the cron line's alone: a run on a day off has that day's period, and a runner needs no calendar to name it.

interface HolidayName {
  en: string;
  ja: string;
}

export interface Holidays {
  byDate: Map<string, HolidayName>;
  /** The last date that the list covers. */
  knownUntil: string;
}

/** Dates are written `2026-01-12`, and are days in the schedule's own zone. */
export interface Calendar {
  holidays: Holidays | null;
  /** 0 is Sunday. */
  weekdaysOff: number[];
  daysOff: Set<string>;
  /** They win over everything else. */
  workingDays: Set<string>;
}

export interface DayOff {
  date: string;
  holiday: HolidayName | null;
}

export function dateOfSlot(schedule: CronSchedule, slot: number): string {
  return periodOfSlot(schedule, { unit: "day", offset: 0 }, slot);
}

/** Null for a working day, and for a day whose holidays are unknown: a doubt must not hide a missed start. */
export function dayOff(calendar: Calendar, date: string): DayOff | null {
  if (calendar.workingDays.has(date)) return null;
  const holiday = calendar.holidays?.byDate.get(date) ?? null;
  const off = holiday || calendar.daysOff.has(date) || calendar.weekdaysOff.includes(new Date(date).getUTCDay());
  return off ? { date, holiday } : null;
}

/** Ends the search where a calendar leaves out every day on which the line fires. */
const MOST_DAYS_OFF_IN_A_ROW = 1500;

/** The next slots that are expected, and the days that were left out on the way to them. */
export function expectedSlots(
  schedule: CronSchedule,
  calendar: Calendar | null,
  after: number,
  count: number,
  until = Infinity,
): { slots: number[]; daysOff: DayOff[] } {
  const slots: number[] = [];
  const daysOff: DayOff[] = [];
  for (let from = after, inARow = 0; slots.length < count && inARow < MOST_DAYS_OFF_IN_A_ROW;) {
    const slot = nextSlot(schedule, from);
    if (slot === null || slot > until) break;
    const off = calendar && dayOff(calendar, dateOfSlot(schedule, slot));
    if (off) daysOff.push(off);
    else slots.push(slot);
    inARow = off ? inARow + 1 : 0;
    from = off ? Math.max(slot, firstReaching(zoneNamed(schedule.timeZone), Date.parse(off.date) + DAY) - 1) : slot;
  }
  return { slots, daysOff };
}
