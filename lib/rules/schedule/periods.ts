import { Temporal } from "temporal-polyfill";
import { parseCron } from "./parse-cron";
import { previousMatch, nextSlot, previousSlot } from "./slots";
import { cronLines, type CronSchedule, type PeriodRule } from "./types";
import { DAY, HOUR, floorTo, formatDate, formatMinute } from "./wall-clock";
import { firstReaching, zoneNamed, type Zone } from "./zones";

const WEEK = 7 * DAY;
const MINUTE_NAME = /^([1-9]\d{3}-\d\d-\d\dT\d\d:\d\d)[+-]\d\d:\d\d$/;

/** A way to cut the calendar into periods. All times are wall times. */
interface CalendarUnit {
  /** The start of the period that lies `count` periods after the one that holds `wall`. */
  shift(wall: number, count: number): number;
  name(start: number): string;
  /** A wall time inside the named period; NaN if the name has another shape. */
  parse(name: string): number;
}

const CALENDAR_UNITS: Record<"day" | "week" | "month", CalendarUnit> = {
  day: {
    shift: (wall, count) => floorTo(wall, DAY) + count * DAY,
    name: formatDate,
    parse: (name) => (/^[1-9]\d{3}-\d\d-\d\d$/.test(name) ? Date.parse(name) : NaN),
  },
  week: {
    shift: (wall, count) => floorTo(wall, DAY) - ((new Date(wall).getUTCDay() + 6) % 7) * DAY + count * WEEK,
    name(monday) {
      const date = new Date(monday);
      const day = new Temporal.PlainDate(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate());
      return `${day.yearOfWeek}-W${String(day.weekOfYear).padStart(2, "0")}`;
    },
    parse(name) {
      const [, year, week] = /^(\d{4})-W(\d\d)$/.exec(name) ?? [];
      // The fourth of January is always in the first week.
      return Date.UTC(Number(year), 0, 4) + (Number(week) - 1) * WEEK;
    },
  },
  month: {
    shift: (wall, count) => Date.UTC(new Date(wall).getUTCFullYear(), new Date(wall).getUTCMonth() + count),
    name: (start) => formatDate(start).slice(0, -3),
    parse: (name) => (/^[1-9]\d{3}-\d\d$/.test(name) ? Date.parse(name) : NaN),
  },
};

/** A slot that a gap delayed still works on the hour or the day for which it was written. */
function intendedWall(schedule: CronSchedule, zone: Zone, slot: number): number {
  const wall = slot + zone(slot).offset;
  if (zone(slot - 1).offset >= zone(slot).offset) return wall;
  const match = previousMatch(parseCron(schedule.cron), wall);
  return match !== null && firstReaching(zone, match) === slot ? match : wall;
}

function shiftSlots(schedule: CronSchedule, slot: number, count: number): number {
  let shifted = slot;
  for (let step = 0; step < Math.abs(count); step++) {
    shifted = (count > 0 ? nextSlot(schedule, shifted) : previousSlot(schedule, shifted - 1)) ?? shifted;
  }
  return shifted;
}

/** Steps through the hours as the clocks show them: one that is repeated counts twice, one that is skipped does not. */
function shiftShownHours(zone: Zone, time: number, count: number): number {
  let shifted = time;
  for (let step = 0; step < Math.abs(count); step++) {
    const { offset, start, end } = zone(shifted);
    const hour = floorTo(shifted + offset, HOUR) - offset;
    if (count > 0) shifted = zone(hour + HOUR - 1).offset === offset ? hour + HOUR : end;
    else shifted = (zone(hour).offset === offset ? hour : start) - 1;
  }
  return shifted;
}

function hourOfSlot(schedule: CronSchedule, zone: Zone, slot: number, count: number): string {
  if (parseCron(schedule.cron).followsWallClock) {
    const time = shiftShownHours(zone, slot, count);
    return formatMinute(floorTo(time + zone(time).offset, HOUR), zone(time).offset);
  }
  // Such a line fires once for each hour on the dial, even a skipped one, so it counts those.
  const hour = floorTo(intendedWall(schedule, zone, slot), HOUR) + count * HOUR;
  return formatMinute(hour, zone(firstReaching(zone, hour)).offset);
}

/** The line that fired last by then, which decides how a change of the clocks names the period. */
function lineAt(schedule: CronSchedule, slot: number): CronSchedule {
  const firedAt = (line: CronSchedule): number => previousSlot(line, slot) ?? -Infinity;
  return cronLines(schedule).reduce((kept, line) => (firedAt(line) > firedAt(kept) ? line : kept));
}

export function periodOfSlot(schedule: CronSchedule, rule: PeriodRule, slot: number): string {
  const zone = zoneNamed(schedule.timeZone);
  if (rule.unit === "hour") return hourOfSlot(lineAt(schedule, slot), zone, slot, rule.offset);
  if (rule.unit === "slot") {
    const time = shiftSlots(schedule, slot, rule.offset);
    return formatMinute(time + zone(time).offset, zone(time).offset);
  }
  const unit = CALENDAR_UNITS[rule.unit];
  return unit.name(unit.shift(intendedWall(lineAt(schedule, slot), zone, slot), rule.offset));
}

/** An instant shortly before or at the period's slot; NaN if the name has the wrong shape. */
function searchStart(schedule: CronSchedule, rule: PeriodRule, period: string): number {
  const zone = zoneNamed(schedule.timeZone);
  if (rule.unit !== "slot" && rule.unit !== "hour") {
    const unit = CALENDAR_UNITS[rule.unit];
    const wall = unit.parse(period);
    return Number.isNaN(wall) ? NaN : firstReaching(zone, unit.shift(wall, -rule.offset));
  }

  const [, wallText] = MINUTE_NAME.exec(period) ?? [];
  const wall = wallText ? Date.parse(`${wallText}Z`) : NaN;
  const offset = wall - Date.parse(period);
  if (Number.isNaN(offset)) return NaN;
  if (rule.unit === "slot") return shiftSlots(schedule, wall - offset, -rule.offset);
  if (!parseCron(schedule.cron).followsWallClock) return firstReaching(zone, wall - rule.offset * HOUR);
  // After a half-hour change, an hour's name can lie before the hour's real start.
  const stretch = zone(wall - offset);
  return shiftShownHours(zone, stretch.offset === offset ? wall - offset : stretch.end, -rule.offset) - HOUR;
}

/** The slot that works on a period; null when the text is not a period of this schedule. */
export function slotOfPeriod(schedule: CronSchedule, rule: PeriodRule, period: string): number | null {
  const lines = cronLines(schedule);
  // Only an offset in slots counts across the lines.
  if (lines.length > 1 && rule.unit !== "slot")
    return lines.map((line) => slotOfPeriod(line, rule, period)).find((slot) => slot !== null) ?? null;
  const start = searchStart(schedule, rule, period);
  if (Number.isNaN(start)) return null;
  // The first few slots from there can still belong to earlier periods.
  let slot = nextSlot(schedule, start - 1);
  for (let tries = 0; slot !== null && tries < 3; tries++) {
    if (periodOfSlot(schedule, rule, slot) === period) return slot;
    slot = nextSlot(schedule, slot);
  }
  return null;
}

/** The slot that a run belongs to. It may start early by up to the grace, and at most half the gap between slots. */
export function inferSlot(schedule: CronSchedule, startedAt: number, graceSeconds: number): number | null {
  const previous = previousSlot(schedule, startedAt);
  const next = nextSlot(schedule, startedAt);
  if (next === null) return previous;
  const halfGap = previous === null ? Infinity : (next - previous) / 2;
  return next - startedAt <= Math.min(graceSeconds * 1000, halfGap) ? next : previous;
}
