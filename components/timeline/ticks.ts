import { DAY, HOUR, MINUTE, floorTo } from "@/lib/rules/schedule/wall-clock";
import { firstReaching, zoneNamed } from "@/lib/rules/schedule/zones";

const STEPS = [1, 2, 5, 10, 15, 30]
  .map((minutes) => minutes * MINUTE)
  .concat([1, 2, 3, 6, 12, 24, 48, 96].map((hours) => hours * HOUR));
const MOST_TICKS = 10;

export interface Tick {
  at: number;
  /** The time, or at midnight the date. */
  label: string;
}

/** Round times by the zone's clock, so they stay round across a clock change. */
export function ticksBetween(from: number, to: number, timeZone: string, locale: string): Tick[] {
  const date = new Intl.DateTimeFormat(locale, { timeZone, month: "short", day: "numeric" });
  const zone = zoneNamed(timeZone);
  const wallOf = (time: number): number => time + zone(time).offset;
  const step = STEPS.find((size) => (to - from) / size <= MOST_TICKS) ?? 4 * DAY;
  const times = new Set<number>();
  for (let wall = floorTo(wallOf(from), step); wall <= wallOf(to); wall += step) times.add(firstReaching(zone, wall));
  return [...times]
    .filter((at) => at >= from && at < to)
    .map((at) => {
      const shown = new Date(wallOf(at)).toISOString();
      return { at, label: wallOf(at) % DAY === 0 ? date.format(at) : shown.slice(11, 16) };
    });
}
