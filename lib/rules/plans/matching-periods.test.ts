import { expect, test } from "vitest";
import { slotOfPeriod } from "@/lib/rules/schedule/periods";
import type { PeriodRule } from "@/lib/rules/schedule/types";
import { dependantSlots, lastExpected, neededSlot, type Timetable } from "./matching-periods";

const WEEKDAYS = { holidays: null, weekdaysOff: [0, 6], daysOff: new Set<string>(), workingDays: new Set<string>() };

function job(cron: string, unit: PeriodRule["unit"], offset = 0, more = {}): Timetable {
  return { schedule: { cron, timeZone: "Asia/Tokyo" }, period: { unit, offset }, calendar: null, ...more };
}

const slotNamed = ({ schedule, period }: Timetable, name: string) => ({
  name,
  at: slotOfPeriod(schedule, period, name)!,
});

// 3 October 2026 is a Saturday.
test.for<[string, Timetable, Timetable, string, string]>([
  ["the same day", job("0 2 * * *", "day"), job("0 3 * * *", "day"), "2026-10-02", "2026-10-02"],
  ["the same day, though it runs later", job("0 9 * * *", "day"), job("0 3 * * *", "day"), "2026-10-02", "2026-10-02"],
  ["the same day, run a day before", job("0 23 * * *", "day"), job("0 3 * * *", "day", -1), "2026-10-02", "2026-10-02"],
  [
    "last night's run, not tomorrow's",
    job("0 2 * * *", "day", -1),
    job("0 3 * * *", "day"),
    "2026-10-02",
    "2026-10-01",
  ],
  [
    "the slot before",
    job("0 2 * * *", "slot"),
    job("0 3 * * *", "slot"),
    "2026-10-02T03:00+09:00",
    "2026-10-02T02:00+09:00",
  ],
  [
    "the latest slot, where only the shape of the names agrees",
    job("0 * * * *", "slot"),
    job("10 * * * *", "hour", -1),
    "2026-10-02T01:00+09:00",
    "2026-10-02T02:00+09:00",
  ],
  ["the hour before", job("10 * * * *", "hour"), job("0 3 * * *", "day"), "2026-10-02", "2026-10-02T02:00+09:00"],
  ["the day before an hour", job("0 6 * * *", "day"), job("0 * * * *", "hour"), "2026-10-02T05:00+09:00", "2026-10-01"],
  [
    "the last day before a month's run",
    job("0 2 * * *", "day"),
    job("0 1 1 * *", "month", -1),
    "2026-09",
    "2026-09-30",
  ],
  ["Friday, by the cron line", job("0 2 * * 1-5", "day"), job("0 3 * * *", "day"), "2026-10-04", "2026-10-02"],
  [
    "Friday, by the calendar",
    job("0 2 * * *", "day", 0, { calendar: WEEKDAYS }),
    job("0 3 * * *", "day"),
    "2026-10-04",
    "2026-10-02",
  ],
])("a period needs %s, and is found from there", ([, upstream, own, period, wanted]) => {
  const needed = lastExpected(upstream, neededSlot(upstream, slotNamed(own, period), own.period)!);
  expect(needed.name).toBe(wanted);
  expect(dependantSlots(upstream, needed, own, 100).map(({ name }) => name)).toContain(period);
});

test("nothing needs a run that a later one comes between", () => {
  const hourly = job("10 * * * *", "hour");
  expect(dependantSlots(hourly, slotNamed(hourly, "2026-10-02T01:00+09:00"), job("0 3 * * *", "day"), 100)).toEqual([]);
});
