import { memoize } from "@/lib/base/collections";
import { fieldError, isProblem, type FieldError } from "@/lib/base/errors";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { parseCron } from "./parse-cron";
import { periodOfSlot } from "./periods";
import { nextSlot } from "./slots";
import type { CronSchedule, PeriodRule } from "./types";
import { DAY, floorTo } from "./wall-clock";
import { zoneNamed } from "./zones";

/** Dates fall on the same weekdays again after 28 years. */
const CALENDAR_CYCLE = 28 * 366 * DAY;

/** On a day when it runs and the clocks do not change. */
export function mostRunsPerDay(schedule: CronSchedule): number {
  const { minutes, hours } = parseCron(schedule.cron);
  return minutes.length * hours.length;
}

function errorsThrownBy(read: () => unknown): FieldError[] {
  try {
    read();
    return [];
  } catch (error) {
    if (isProblem(error, "bad_input")) return error.errors;
    throw error;
  }
}

/** Spares the common schedules a walk through the years. */
function plainlyOncePerPeriod(schedule: CronSchedule, { unit }: PeriodRule): boolean {
  const { minutes, followsWallClock } = parseCron(schedule.cron);
  if (unit === "day") return mostRunsPerDay(schedule) === 1 && !followsWallClock;
  return unit === "slot" || (unit === "hour" && minutes.length === 1);
}

function sharedPeriodErrors(schedule: CronSchedule, rule: PeriodRule, first: number): FieldError[] {
  if (plainlyOncePerPeriod(schedule, rule)) return [];
  const localTime = (slot: number): string => periodOfSlot(schedule, { unit: "slot", offset: 0 }, slot);
  let earlier = { slot: first, period: periodOfSlot(schedule, rule, first) };
  while (earlier.slot < first + CALENDAR_CYCLE) {
    const slot = nextSlot(schedule, earlier.slot);
    if (slot === null) break;
    const period = periodOfSlot(schedule, rule, slot);
    if (period === earlier.period) {
      const runs = { first: localTime(earlier.slot), second: localTime(slot), period };
      return [fieldError("period", scheduleError("sharedPeriod", runs))];
    }
    earlier = { slot, period };
  }
  return [];
}

function findErrors(schedule: CronSchedule, rule: PeriodRule, from: number): FieldError[] {
  const unreadable = [
    ...errorsThrownBy(() => parseCron(schedule.cron)),
    ...errorsThrownBy(() => zoneNamed(schedule.timeZone)),
  ];
  if (unreadable.length > 0) return unreadable;
  const first = nextSlot(schedule, from - 1);
  if (first !== null) return sharedPeriodErrors(schedule, rule, first);
  return [fieldError("cron", scheduleError("neverFires", { cron: schedule.cron, timeZone: schedule.timeZone }))];
}

const errorsByKey = memoize(10_000, (key: string): FieldError[] =>
  findErrors(...(JSON.parse(key) as Parameters<typeof findErrors>)),
);

/** Why a job cannot have this schedule; empty if it can. The paths are `cron`, `timeZone` and `period`. */
export function scheduleErrors(schedule: CronSchedule, rule: PeriodRule, now: number): FieldError[] {
  return errorsByKey(JSON.stringify([schedule, rule, floorTo(now, DAY)])).map((error) => ({ ...error }));
}
