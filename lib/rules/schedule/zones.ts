import { memoize } from "@/lib/base/collections";
import { badInput } from "@/lib/base/errors";
import { DAY, MINUTE, parseOffset } from "./wall-clock";

/** A span of time, `end` excluded, with one offset from UTC. Its neighbour may have the same offset. */
export interface Stretch {
  start: number;
  end: number;
  offset: number;
}

/** Gives the stretch that holds an instant. */
export type Zone = (time: number) => Stretch;

// Asking Intl costs more than a whole slot look-up should, so a year's offsets are read once and kept.
const BLOCK = 365 * DAY;

const LONGEST_NAME = 100;

// Intl also takes abbreviations that IANA lacks, and reads BST as Bangladesh.
const ABBREVIATION = /^[a-z]{3}$/i;
const IANA_ABBREVIATION = /^(UTC|UCT|GMT|CET|EET|MET|WET|EST|MST|HST|PRC|ROC|ROK)$/i;

function offsetFormat(name: string): Intl.DateTimeFormat | null {
  if (!/^[a-z]/i.test(name) || (ABBREVIATION.test(name) && !IANA_ABBREVIATION.test(name))) return null;
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
  } catch {
    return null;
  }
}

function readOffset(format: Intl.DateTimeFormat, time: number): number {
  const offset = /GMT([+-]\d\d:\d\d)/.exec(format.format(time))?.[1];
  return offset ? parseOffset(offset) : 0;
}

/** The first minute after `from` with another offset, given that `to` has one. */
function findChange(format: Intl.DateTimeFormat, from: number, to: number): number {
  const offset = readOffset(format, from);
  let [before, after] = [from / MINUTE, to / MINUTE];
  while (after - before > 1) {
    const middle = Math.floor((before + after) / 2);
    if (readOffset(format, middle * MINUTE) === offset) before = middle;
    else after = middle;
  }
  return after * MINUTE;
}

function readBlock(format: Intl.DateTimeFormat, start: number): Stretch[] {
  const end = start + BLOCK;
  let current = { start, end, offset: readOffset(format, start) };
  const stretches = [current];
  for (let day = start + DAY; day <= end; day += DAY) {
    const offset = readOffset(format, day);
    if (offset === current.offset) continue;
    current.end = findChange(format, day - DAY, day);
    current = { start: current.end, end, offset };
    stretches.push(current);
  }
  return stretches;
}

const findZone = memoize(1000, (name: string): Zone | null => {
  const format = offsetFormat(name);
  if (!format) return null;
  const blockAt = memoize(128, (index: number): Stretch[] => readBlock(format, index * BLOCK));
  return (time: number): Stretch =>
    blockAt(Math.floor(time / BLOCK)).reduce((found, next) => (next.start <= time ? next : found));
});

export function isTimeZone(name: string): boolean {
  return name.length <= LONGEST_NAME && findZone(name) !== null;
}

export function zoneNamed(name: string): Zone {
  const zone = findZone(name);
  if (zone) return zone;
  throw badInput({
    path: "timeZone",
    message: `"${name}" is not a known time zone. Give an IANA name, such as Asia/Tokyo or UTC.`,
  });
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
