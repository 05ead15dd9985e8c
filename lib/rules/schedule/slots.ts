import { LONGEST_WAIT, nextMatch, previousMatch } from "./match-wall";
import { type CronFields, parseCron } from "./parse-cron";
import type { CronSchedule } from "./types";
import { type Zone, firstReaching, furthestWall, zoneNamed } from "./zones";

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

/** The first slot strictly after `after`; null if the line never fires. */
export function nextSlot(schedule: CronSchedule, after: number): number | null {
  const fields = parseCron(schedule.cron);
  const zone = zoneNamed(schedule.timeZone);
  if (fields.followsWallClock) return nextShown(fields, zone, Math.floor(after) + 1);
  const wall = nextMatch(fields, furthestWall(zone, Math.floor(after)) + 1);
  return wall === null ? null : firstReaching(zone, wall);
}

export function previousSlot(schedule: CronSchedule, atOrBefore: number): number | null {
  const fields = parseCron(schedule.cron);
  const zone = zoneNamed(schedule.timeZone);
  if (fields.followsWallClock) return previousShown(fields, zone, atOrBefore);
  const wall = previousMatch(fields, furthestWall(zone, atOrBefore));
  return wall === null ? null : firstReaching(zone, wall);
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
