import { expect, test } from "vitest";
import { commonSchedule, cronInWords } from "./schedule-words";

test.each([
  ["@midnight", { kind: "daily", time: "00:00" }],
  ["５　９ * * *", { kind: "daily", time: "09:05" }],
  ["0 9 * * MON-FRI", { kind: "weekdays", time: "09:00" }],
  ["0 9 * * 1-4", null],
  ["* 9 * * *", null],
])("%s", (cron, words) => {
  expect(commonSchedule(cron)).toEqual(words);
});

test("the words tell days that add up from days that must both match", () => {
  expect(cronInWords("0 0 13 * 5", "en")).toContain("and on Friday");
  expect(cronInWords("0 0 */2 * 5", "en")).toContain("only on Friday");
});

test.each([
  ["* 9 * * *", "毎分、09:00〜09:59"],
  ["0 0 13 * 5", "00:00、毎月13日と金曜日"],
  ["@weekly", "00:00、日曜日のみ"],
])("%s reads as Japanese", (cron, words) => {
  expect(cronInWords(cron, "ja")).toBe(words);
});
