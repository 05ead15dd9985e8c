import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inferSlot, periodOfSlot, slotOfPeriod } from "./periods";
import { slotsAfter } from "./slots";
import { CLOCK_CHANGES, hourField, minuteField } from "./testing/clock-changes";
import type { PeriodRule } from "./types";
import { DAY, HOUR } from "./wall-clock";

const at = Date.parse;
const BY_SLOT: PeriodRule = { unit: "slot", offset: 0 };

test.each([
  ["0 9 * * *", "Asia/Tokyo", "slot", 0, "2024-10-03T09:00+09:00", "2024-10-03T09:00+09:00"],
  ["0 9 * * 1-5", "Asia/Tokyo", "slot", -1, "2024-10-07T09:00+09:00", "2024-10-04T09:00+09:00"],
  ["0 9 * * *", "UTC", "slot", 2, "2024-10-03T09:00Z", "2024-10-05T09:00+00:00"],
  ["20 * * * *", "Asia/Kolkata", "hour", -1, "2024-10-03T00:20+05:30", "2024-10-02T23:00+05:30"],
  ["20 * * * *", "America/New_York", "hour", -1, "2024-11-03T01:20-05:00", "2024-11-03T01:00-04:00"],
  ["20 * * * *", "America/New_York", "hour", -1, "2024-03-10T03:20-04:00", "2024-03-10T01:00-05:00"],
  ["0 0 * * *", "Asia/Tokyo", "day", -1, "2024-03-01T00:00+09:00", "2024-02-29"],
  ["30 23 * * *", "America/Nuuk", "day", 0, "2024-03-31T00:00-01:00", "2024-03-30"],
  ["0 9 * * *", "Pacific/Apia", "day", 0, "2011-12-31T00:00+14:00", "2011-12-30"],
  ["0 9 * * MON", "UTC", "week", 0, "2024-12-30T09:00Z", "2025-W01"],
  ["0 9 * * SUN", "UTC", "week", -1, "2021-01-10T09:00Z", "2020-W53"],
  ["0 9 L * *", "UTC", "month", -1, "2024-03-31T09:00Z", "2024-02"],
  ["0 0 1 * *", "Asia/Tokyo", "month", -1, "2024-01-01T00:00+09:00", "2023-12"],
] as const)("%s in %s, by %s %i: %s works on %s", (cron, timeZone, unit, offset, slot, period) => {
  expect(periodOfSlot({ cron, timeZone }, { unit, offset }, at(slot))).toBe(period);
  expect(slotOfPeriod({ cron, timeZone }, { unit, offset }, period)).toBe(at(slot));
});

test.each([
  ["day", "2024-10-05"],
  ["day", "2024-02-30"],
  ["day", "2024-13-01"],
  ["day", "2024/10/03"],
  ["day", "0000-01-01"],
  ["day", ""],
  ["week", "2024-W53"],
  ["week", "2024-10-03"],
  ["month", "2024-00"],
  ["slot", "2024-10-03T09:01+09:00"],
  ["slot", "2024-10-03T00:00+00:00"],
  ["slot", "2024-10-03T99:00+09:00"],
  ["hour", "2024-10-03T10:00+09:00"],
  ["hour", "last night"],
] as const)("a weekday 09:00 job by %s has no period %j", (unit, period) => {
  expect(slotOfPeriod({ cron: "0 9 * * 1-5", timeZone: "Asia/Tokyo" }, { unit, offset: 0 }, period)).toBeNull();
});

test.each(CLOCK_CHANGES)("each slot in $timeZone has a period that leads back to it", ({ timeZone, at: change }) => {
  const minute = fc.integer({ min: 0, max: 59 });
  const hour = fc.constantFrom(0, 1, 2, 3, 9, 23);
  const jobs = fc.oneof(
    fc.tuple(minuteField, hourField).map(([m, h]) => ({ times: `${m.text} ${h.text}`, unit: "slot" as const })),
    fc.tuple(minute, hourField).map(([m, h]) => ({ times: `${m} ${h.text}`, unit: "hour" as const })),
    fc.tuple(minute, hour).map(([m, h]) => ({ times: `${m} ${h}`, unit: "day" as const })),
  );
  const roundTrip = fc.property(jobs, fc.integer({ min: -3, max: 3 }), ({ times, unit }, offset) => {
    const schedule = { cron: `${times} * * *`, timeZone };
    const slots = [...slotsAfter(schedule, change - 4 * DAY, 10), ...slotsAfter(schedule, change - 4 * HOUR, 40)];
    const periods = slots.map((slot) => periodOfSlot(schedule, { unit, offset }, slot));
    expect(periods.map((period) => slotOfPeriod(schedule, { unit, offset }, period))).toEqual(slots);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 300 });
});

describe("on the day that New York's clocks go back", () => {
  const periodsThatDay = (cron: string) => {
    const schedule = { cron, timeZone: "America/New_York" };
    return slotsAfter(schedule, at("2024-11-02T23:59-04:00"), 200)
      .map((slot) => periodOfSlot(schedule, BY_SLOT, slot))
      .filter((period) => period.startsWith("2024-11-03"));
  };

  test("a quarter-hourly job has 100 periods, all with different names", () => {
    const periods = periodsThatDay("*/15 * * * *");
    expect([periods.length, new Set(periods).size]).toEqual([100, 100]);
  });

  test("a daily 01:30 job has one", () => {
    expect(periodsThatDay("30 1 * * *")).toEqual(["2024-11-03T01:30-04:00"]);
  });
});

test.each([
  ["a fast clock's start counts for today", "0 1 * * *", 300, "10-03T00:59:10", "10-03T01:00"],
  ["a start earlier than the grace counts for yesterday", "0 1 * * *", 300, "10-03T00:54:59", "10-02T01:00"],
  ["a late start leaves tomorrow untouched", "0 6 * * *", 60, "10-03T06:03:00", "10-03T06:00"],
  ["a host on UTC, nine hours off, joins that morning's period", "0 8 * * *", 300, "10-03T17:00:00", "10-03T08:00"],
  ["a start on the slot belongs to it, whatever the grace", "* * * * *", 3600, "10-03T06:00:00", "10-03T06:00"],
  ["a start in the first half of the gap is late", "*/2 * * * *", 300, "10-03T06:00:59", "10-03T06:00"],
  ["a start in the second half of the gap is early", "*/2 * * * *", 300, "10-03T06:01:00", "10-03T06:02"],
])("%s", (_, cron, graceSeconds, startedAt, slot) => {
  const inTokyo = (time: string) => at(`2024-${time}+09:00`);
  expect(inferSlot({ cron, timeZone: "Asia/Tokyo" }, inTokyo(startedAt), graceSeconds)).toBe(inTokyo(slot));
});
