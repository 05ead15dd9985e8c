import { memoize } from "@/lib/base/collections";
import { fieldError, isProblem, type FieldError } from "@/lib/base/errors";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { parseCron } from "./parse-cron";
import { periodOfSlot } from "./periods";
import { nextSlot } from "./slots";
import { cronLines, type CronSchedule, type PeriodRule } from "./types";
import { DAY, floorTo } from "./wall-clock";
import { zoneNamed } from "./zones";

/** Dates fall on the same weekdays again after 28 years. */
const CALENDAR_CYCLE = 28 * 366 * DAY;

/** On a day when all of its lines run and the clocks do not change. */
export function mostRunsPerDay(schedule: CronSchedule): number {
  const times = cronLines(schedule).flatMap(({ cron }) => {
    const { minutes, hours } = parseCron(cron);
    return hours.flatMap((hour) => minutes.map((minute) => hour * 60 + minute));
  });
  return new Set(times).size;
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
  const lines = cronLines(schedule).map(({ cron }) => parseCron(cron));
  if (unit === "day") return mostRunsPerDay(schedule) === 1 && !lines.some((line) => line.followsWallClock);
  return unit === "slot" || (unit === "hour" && new Set(lines.flatMap(({ minutes }) => minutes)).size === 1);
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
    ...errorsThrownBy(() => cronLines(schedule).map(({ cron }) => parseCron(cron))),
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
