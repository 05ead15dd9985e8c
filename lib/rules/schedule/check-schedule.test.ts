import { expect, test } from "vitest";
import { mostRunsPerDay, scheduleErrors } from "./check-schedule";
import type { PeriodRule } from "./types";
import { isTimeZone } from "./zones";

const errorsOf = (cron: string, unit: PeriodRule["unit"] = "slot", timeZone = "America/New_York") =>
  scheduleErrors({ cron, timeZone }, { unit, offset: 0 }, Date.UTC(2024, 0, 15));

test.each([
  ["60 9 * * *", /minute field, "60".*outside 0 to 59/],
  ["0 9,24 * * *", /hour field.*24 is outside 0 to 23/],
  ["0 9 0 * *", /day of month field.*0 is outside 1 to 31/],
  ["0 9 15W * *", /day of month field, "15W"/],
  ["0 9 * JANUARY *", /month field, "JANUARY".*JAN/],
  ["0 9 * * 8", /day of week field.*outside 0 to 7/],
  ["0 9 1 * +1", /day of week field/],
  ["0 9 * * 1#6", /# takes a number from 1 to 5/],
  ["0 22-2 * * *", /22-2 runs backwards/],
  ["*/0 * * * *", /step cannot be 0/],
  ["/5 * * * *", /minute field/],
  ["0 0 9 * * *", /five fields.*has 6.*seconds/],
  ["0 9 * *", /five fields.*has 4/],
  ["@reboot", /@reboot has no times/],
  ["@fortnightly", /not known.*@daily/],
  ["0 0 30 2 *", /never fires/],
  ["* 2 * 3 SUN#2", /never fires/],
])("%s is refused with its cause", (cron, cause) => {
  expect(errorsOf(cron)).toMatchObject([{ path: "cron", message: expect.stringMatching(cause) }]);
});

test("a bad line and a bad zone are reported together", () => {
  expect(errorsOf("daily", "day", "Asia/Tokio")).toMatchObject([
    { path: "cron", message: expect.any(String) },
    { path: "timeZone", message: expect.stringContaining('"Asia/Tokio"') },
  ]);
});

test.each([
  ["0,30 9 * * *", "hour", "2024-01-15T09:00-05:00 and 2024-01-15T09:30-05:00"],
  ["0 9,18 * * *", "day", "work on 2024-01-15"],
  ["*/60 1 * * *", "day", "work on 2024-11-03"],
  ["0 9 1,L * *", "week", "work on 2024-W05"],
  ["0 9 * * MON", "month", "work on 2024-01"],
  ["0 9 28,29 2 *", "month", "work on 2024-02"],
] as const)("%s has two slots in one %s", (cron, unit, example) => {
  expect(errorsOf(cron, unit)).toMatchObject([{ path: "period", message: expect.stringContaining(example) }]);
});

test.each([
  ["* * * * *", "slot"],
  ["30 1-3 * * *", "hour"],
  ["30 1 * * 1-5", "day"],
  ["0 9 1,15 * *", "week"],
  ["0 9 * * 5L", "month"],
  ["0 0 29 2 *", "month"],
] as const)("%s by %s is accepted", (cron, unit) => {
  expect(errorsOf(cron, unit)).toEqual([]);
});

test.each([
  ["Asia/Tokyo", true],
  ["asia/tokyo", true],
  ["UTC", true],
  ["Etc/GMT+5", true],
  ["BST", false],
  ["JST", false],
  ["+09:00", false],
  ["Tokyo", false],
  ["", false],
])("isTimeZone(%j) is %s", (name, known) => {
  expect(isTimeZone(name)).toBe(known);
});

test.each([
  ["* 9 * * *", 60],
  ["0 9 * * *", 1],
  ["*/15 9-17 * * 1-5", 36],
])("%s runs %i times a day", (cron, runs) => {
  expect(mostRunsPerDay({ cron, timeZone: "Asia/Tokyo" })).toBe(runs);
});
