import { DAY, WEEK, floorTo, formatDate, twoDigits } from "./wall-clock";

/** A way to cut the calendar into periods. All times are wall times. */
interface CalendarUnit {
  /** The start of the period that lies `count` periods after the one that holds `wall`. */
  shift(wall: number, count: number): number;
  name(start: number): string;
  /** A wall time inside the named period; NaN if the name has another shape. */
  parse(name: string): number;
}

function mondayOf(wall: number): number {
  return floorTo(wall, DAY) - ((new Date(wall).getUTCDay() + 6) % 7) * DAY;
}

/** An ISO 8601 week belongs to the year that holds its Thursday. */
function weekName(monday: number): string {
  const thursday = monday + 3 * DAY;
  const year = new Date(thursday).getUTCFullYear();
  return `${year}-W${twoDigits(Math.floor((thursday - Date.UTC(year, 0)) / WEEK) + 1)}`;
}

function parseWeek(name: string): number {
  const [, year, week] = /^(\d{4})-W(\d\d)$/.exec(name) ?? [];
  return Date.UTC(Number(year), 0, 4) + (Number(week) - 1) * WEEK;
}

function shiftMonths(wall: number, count: number): number {
  const date = new Date(wall);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + count);
}

export const CALENDAR_UNITS: Record<"day" | "week" | "month", CalendarUnit> = {
  day: {
    shift: (wall, count) => floorTo(wall, DAY) + count * DAY,
    name: formatDate,
    parse: (name) => (/^\d{4}-\d\d-\d\d$/.test(name) ? Date.parse(name) : NaN),
  },
  week: {
    shift: (wall, count) => mondayOf(wall) + count * WEEK,
    name: weekName,
    parse: parseWeek,
  },
  month: {
    shift: shiftMonths,
    name: (start) => formatDate(start).slice(0, -3),
    parse: (name) => (/^\d{4}-\d\d$/.test(name) ? Date.parse(name) : NaN),
  },
};
