import { parseCron, type CronFields } from "./parse-cron";
import { cronLines, type CronSchedule } from "./types";
import { DAY, HOUR, MINUTE, floorTo } from "./wall-clock";
import { firstReaching, furthestWall, zoneNamed, type Zone } from "./zones";

/** The rarest line, 29 February on a given weekday, can wait 40 years. */
const LONGEST_WAIT = 41 * 366 * DAY;

const LAST_IN_MONTH = 1 << 5;
const FRIDAY = 5;

function daysInMonth(date: Date): number {
  const month = date.getUTCMonth();
  if (month !== 1) return [3, 5, 8, 10].includes(month) ? 30 : 31;
  return new Date(Date.UTC(date.getUTCFullYear(), 2, 0)).getUTCDate();
}

function isLastWorkday(weekday: number, daysLeft: number): boolean {
  return weekday === FRIDAY ? daysLeft <= 2 : daysLeft === 0 && weekday > 0 && weekday < FRIDAY;
}

function matchesDay(fields: CronFields, date: Date): boolean {
  const day = date.getUTCDate();
  const weekday = date.getUTCDay();
  const daysLeft = daysInMonth(date) - day;
  const byDate =
    (fields.days & (1 << (day - 1))) !== 0 ||
    (fields.lastDay && daysLeft === 0) ||
    (fields.lastWorkday && isLastWorkday(weekday, daysLeft));
  const occurrence = (1 << Math.floor((day - 1) / 7)) | (daysLeft < 7 ? LAST_IN_MONTH : 0);
  const byWeekday = ((fields.weekdays[weekday] ?? 0) & occurrence) !== 0;
  return fields.needsBothDays ? byDate && byWeekday : byDate || byWeekday;
}

/** The midnight of the first matching day, looking from `from` onwards or backwards. */
function findDay(fields: CronFields, from: number, direction: 1 | -1): number | null {
  for (let day = from; Math.abs(day - from) <= LONGEST_WAIT;) {
    const date = new Date(day);
    if (fields.months & (1 << date.getUTCMonth())) {
      if (matchesDay(fields, date)) return day;
      day += direction * DAY;
    } else {
      day += DAY * (direction > 0 ? daysInMonth(date) - date.getUTCDate() + 1 : -date.getUTCDate());
    }
  }
  return null;
}

/** The first matching time of day at or after `from`; NaN if there is none. */
function firstTimeFrom({ hours, minutes }: CronFields, from: number): number {
  const hour = hours.find((value) => value * HOUR + (minutes.at(-1) ?? 0) * MINUTE >= from) ?? NaN;
  const minute = minutes.find((value) => hour * HOUR + value * MINUTE >= from) ?? NaN;
  return hour * HOUR + minute * MINUTE;
}

function lastTimeUpTo({ hours, minutes }: CronFields, upTo: number): number {
  const hour = hours.findLast((value) => value * HOUR + (minutes[0] ?? 0) * MINUTE <= upTo) ?? NaN;
  const minute = minutes.findLast((value) => hour * HOUR + value * MINUTE <= upTo) ?? NaN;
  return hour * HOUR + minute * MINUTE;
}

/** The first wall time at or after `wall` that the fields match. */
function nextMatch(fields: CronFields, wall: number): number | null {
  const today = floorTo(wall, DAY);
  const laterToday = firstTimeFrom(fields, wall - today);
  const day = findDay(fields, Number.isNaN(laterToday) ? today + DAY : today, 1);
  return day === null ? null : day + (day === today ? laterToday : firstTimeFrom(fields, 0));
}

/** The last wall time at or before `wall` that the fields match. */
export function previousMatch(fields: CronFields, wall: number): number | null {
  const today = floorTo(wall, DAY);
  const earlierToday = lastTimeUpTo(fields, wall - today);
  const day = findDay(fields, Number.isNaN(earlierToday) ? today - DAY : today, -1);
  return day === null ? null : day + (day === today ? earlierToday : lastTimeUpTo(fields, DAY));
}

// Debian's cron treats a clock change in two ways. A line whose minute or hour starts with `*` fires whenever the
// clocks show a match. Any other line fires when the clocks first reach or pass a match, so exactly once.

function nextShown(fields: CronFields, zone: Zone, from: number): number | null {
  for (let time = from; time - from <= LONGEST_WAIT;) {
    const { offset, end } = zone(time);
    const wall = nextMatch(fields, time + offset);
    if (wall === null) return null;
    if (wall - offset < end) return wall - offset;
    time = end;
  }
  return null;
}

function previousShown(fields: CronFields, zone: Zone, from: number): number | null {
  for (let time = from; from - time <= LONGEST_WAIT;) {
    const { offset, start } = zone(time);
    const wall = previousMatch(fields, time + offset);
    if (wall === null) return null;
    if (wall - offset >= start) return wall - offset;
    time = start - 1;
  }
  return null;
}

function nextOfLine(schedule: CronSchedule, after: number): number | null {
  const fields = parseCron(schedule.cron);
  const zone = zoneNamed(schedule.timeZone);
  if (fields.followsWallClock) return nextShown(fields, zone, Math.floor(after) + 1);
  const wall = nextMatch(fields, furthestWall(zone, Math.floor(after)) + 1);
  return wall === null ? null : firstReaching(zone, wall);
}

function previousOfLine(schedule: CronSchedule, atOrBefore: number): number | null {
  const fields = parseCron(schedule.cron);
  const zone = zoneNamed(schedule.timeZone);
  if (fields.followsWallClock) return previousShown(fields, zone, atOrBefore);
  const wall = previousMatch(fields, furthestWall(zone, atOrBefore));
  return wall === null ? null : firstReaching(zone, wall);
}

/** The first slot strictly after `after`; null if the schedule never fires. */
export function nextSlot(schedule: CronSchedule, after: number): number | null {
  let first = Infinity;
  for (const line of cronLines(schedule)) first = Math.min(first, nextOfLine(line, after) ?? Infinity);
  return first === Infinity ? null : first;
}

export function previousSlot(schedule: CronSchedule, atOrBefore: number): number | null {
  let last = -Infinity;
  for (const line of cronLines(schedule)) last = Math.max(last, previousOfLine(line, atOrBefore) ?? -Infinity);
  return last === -Infinity ? null : last;
}

export function slotsAfter(schedule: CronSchedule, after: number, count: number, until = Infinity): number[] {
  const slots: number[] = [];
  while (slots.length < count) {
    const slot = nextSlot(schedule, slots.at(-1) ?? after);
    if (slot === null || slot > until) break;
    slots.push(slot);
  }
  return slots;
}
