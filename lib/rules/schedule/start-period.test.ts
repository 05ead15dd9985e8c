import { expect, test } from "vitest";
import { periodOfStart, unscheduledPeriods } from "./start-period";

const utc = (cron: string) => ({ cron, timeZone: "UTC" });
const at = (time: string) => Date.parse(`2026-10-06T${time}Z`);
const DAILY = { schedule: utc("0 10 * * *"), period: { unit: "day", offset: 0 } } as const;

test.each([
  ["10:00:00", undefined, "2026-10-06"],
  ["09:59:56", undefined, "2026-10-06"],
  ["09:59:00", undefined, "2026-10-05"],
  ["09:00:01", "0 9 * * *", "2026-10-06"],
  ["10:00:01", "0 9 * * *", "2026-10-06"],
  // An hourly line cannot have a day as its period.
  ["11:00:01", "0 * * * *", "2026-10-06T11:00+00:00"],
  ["09:00:01", "not a schedule", "2026-10-05"],
])("a start at %s, by a host whose line says %s, belongs to %s", (time, cron, period) => {
  expect(periodOfStart(DAILY, { at: at(time), hostSchedule: cron ? utc(cron) : null })?.period).toBe(period);
});

test("a start that the schedule has no period for is named by its own time", () => {
  expect(unscheduledPeriods(DAILY, at("13:07:30"))).toEqual(["2026-10-06", "2026-10-06T13:07+00:00"]);
  expect(unscheduledPeriods({ ...DAILY, schedule: null }, at("13:07:30"))).toEqual([]);
});
