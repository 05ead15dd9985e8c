import { Temporal } from "temporal-polyfill";
import { memoize } from "@/lib/base/collections";
import { badInput, fieldError } from "@/lib/base/errors";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { DAY, MINUTE } from "./wall-clock";

/** A span of time, `end` excluded, with one offset from UTC. Its neighbour may have the same offset. */
interface Stretch {
  start: number;
  end: number;
  offset: number;
}

/** Gives the stretch that holds an instant. */
export type Zone = (time: number) => Stretch;

// Asking Temporal costs more than a whole slot look-up should, so a year's stretches are read once and kept.
const YEAR = 365 * DAY;
const LONGEST_NAME = 100;

const zonedAt = (time: number, name: string): Temporal.ZonedDateTime =>
  new Temporal.ZonedDateTime(BigInt(time) * 1_000_000n, name);

function stretchesBetween(name: string, start: number, until: number): Stretch[] {
  const zoned = zonedAt(start, name);
  const end = Math.min(zoned.getTimeZoneTransition("next")?.epochMilliseconds ?? until, until);
  // A period's name has no room for the seconds that some offsets had until 1972.
  const offset = Math.trunc(zoned.offsetNanoseconds / 1e6 / MINUTE) * MINUTE;
  return [{ start, end, offset }, ...(end < until ? stretchesBetween(name, end, until) : [])];
}

const findZone = memoize(1000, (typed: string): Zone | null => {
  // Temporal also takes an offset, which is no zone.
  if (!/^[a-z][\w/+-]*$/i.test(typed)) return null;
  // It keeps every spelling that it is given, so it gets only one.
  const name = typed.toLowerCase();
  try {
    zonedAt(0, name);
  } catch {
    return null;
  }
  const yearAt = memoize(128, (index: number): Stretch[] => stretchesBetween(name, index * YEAR, (index + 1) * YEAR));
  return (time: number): Stretch =>
    yearAt(Math.floor(time / YEAR)).reduce((found, next) => (next.start <= time ? next : found));
});

export function isTimeZone(name: string): boolean {
  return name.length <= LONGEST_NAME && findZone(name) !== null;
}

export function zoneNamed(name: string): Zone {
  const zone = findZone(name);
  if (zone) return zone;
  throw badInput(fieldError("timeZone", scheduleError("unknownZone", { name })));
}

/** Every instant at which the clocks show `wall`: none in a gap, two in a fold. */
export function instantsShowing(zone: Zone, wall: number): number[] {
  const instants: number[] = [];
  for (let stretch = zone(wall - DAY); stretch.start < wall + DAY; stretch = zone(stretch.end)) {
    const time = wall - stretch.offset;
    if (time >= stretch.start && time < stretch.end) instants.push(time);
  }
  return instants;
}

/** When the clocks first reach `wall`: the first pass of a fold, or the end of a gap. */
export function firstReaching(zone: Zone, wall: number): number {
  let stretch = zone(wall - DAY);
  while (wall - stretch.offset >= stretch.end) stretch = zone(stretch.end);
  return Math.max(stretch.start, wall - stretch.offset);
}

/** The latest wall time shown so far. In the second pass of a fold it is ahead of the clocks. */
export function furthestWall(zone: Zone, time: number): number {
  let furthest = -Infinity;
  let stretch = zone(time - DAY);
  for (; stretch.end <= time; stretch = zone(stretch.end)) {
    furthest = Math.max(furthest, stretch.end - 1 + stretch.offset);
  }
  return Math.max(furthest, time + stretch.offset);
}
