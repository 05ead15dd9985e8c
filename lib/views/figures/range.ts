import { z } from "zod";
import { instant } from "@/lib/base/fields";
import { weekOf, weekStart } from "@/lib/features/figures/weeks";
import { DEFAULT_PRESET, RANGE_PRESETS, type ChosenRange, type RangePreset, type Series } from "@/lib/protocol/figures";
import { DAY, HOUR, floorTo, formatDate } from "@/lib/rules/schedule/wall-clock";
import { firstReaching, zoneNamed, type Zone } from "@/lib/rules/schedule/zones";

const isDate = (text: string): boolean =>
  z.iso.date().safeParse(text).success && instant.safeParse(`${text}T00:00:00Z`).success;

export const isRangeEnd = (text: string): boolean => isDate(text) || instant.safeParse(text).success;

/** A date stands for its whole day, at either end. */
export function timeOfEnd(text: string, end: "from" | "to", zone: Zone): number {
  return isDate(text) ? firstReaching(zone, Date.parse(text) + (end === "to" ? DAY : 0)) : Date.parse(text);
}

const dayAt = (time: number, zone: Zone): number => floorTo(time + zone(time).offset, DAY);

/** The range that a page's address asks for: a preset in `range`, or else `from` and `to`. */
export function chooseRange(
  params: Partial<Record<"range" | "from" | "to", string | null>>,
  timeZone: string,
  now: Date,
): ChosenRange {
  const zone = zoneNamed(timeZone);
  const today = dayAt(now.getTime(), zone);
  const between = (from: number, to: number, preset: RangePreset | null, refused = false): ChosenRange => ({
    preset,
    firstDay: formatDate(dayAt(from, zone)),
    lastDay: formatDate(dayAt(to - 1, zone)),
    from: new Date(from).toISOString(),
    to: new Date(to).toISOString(),
    timeZone,
    refused,
  });
  const ofPreset = (preset: RangePreset, refused?: boolean): ChosenRange =>
    between(
      firstReaching(zone, today - (RANGE_PRESETS[preset] - 1) * DAY),
      firstReaching(zone, today + DAY),
      preset,
      refused,
    );

  const range = params.range || DEFAULT_PRESET;
  if (!params.from && !params.to)
    return Object.hasOwn(RANGE_PRESETS, range) ? ofPreset(range as RangePreset) : ofPreset(DEFAULT_PRESET, true);
  const [first, last] = [params.from ?? "", params.to || formatDate(today)];
  if (!isRangeEnd(first) || !isRangeEnd(last)) return ofPreset(DEFAULT_PRESET, true);
  const [from, to] = [timeOfEnd(first, "from", zone), timeOfEnd(last, "to", zone)];
  return from < to ? between(from, to, null) : ofPreset(DEFAULT_PRESET, true);
}

/** Shorter steps than a week cannot use the stored tallies, so they are for short ranges only. */
const LONGEST_BY_HOUR = 2 * DAY + HOUR;
const LONGEST_BY_DAY = 35 * DAY + HOUR;
const MOST_STEPS = 160;

/** Cuts a range into the steps of a chart. `bounds` holds both ends. */
export function stepsOf(from: number, to: number, zone: Zone): { unit: Series["unit"]; bounds: number[] } {
  const unit = to - from <= LONGEST_BY_HOUR ? "hour" : to - from <= LONGEST_BY_DAY ? "day" : "week";
  const weeks = Math.ceil((weekOf(to) - weekOf(from) + 1) / MOST_STEPS);
  const next = {
    hour: (time: number) => floorTo(time + zone(time).offset, HOUR) + HOUR - zone(time).offset,
    // Where the clocks go back over midnight, the next day has been reached once already.
    day: (time: number) => Math.max(firstReaching(zone, dayAt(time, zone) + DAY), time + HOUR),
    // A first step of a few hours would have the same date as the second.
    week: (time: number) => weekStart(weekOf(time + DAY) + weeks),
  }[unit];
  const bounds: number[] = [];
  for (let time = from; time < to; time = next(time)) bounds.push(time);
  return { unit, bounds: [...bounds, to] };
}
