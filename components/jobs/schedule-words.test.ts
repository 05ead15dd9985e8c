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
  ["@weekly", "毎週日曜日 00:00"],
  ["34 12 2 * *", "毎月2日 12:34"],
])("%s reads as Japanese", (cron, words) => {
  expect(cronInWords(cron, "ja")).toBe(words);
});

test.each([
  ["*/45 * * * *", "At 0 and 45 minutes past the hour", "毎時0分・45分"],
  ["0-59/25 * * * *", "At 0, 25, and 50 minutes past the hour", "毎時0分・25分・50分"],
  ["30/10 * * * *", "At 30, 40, and 50 minutes past the hour", "毎時30分・40分・50分"],
  ["*/90 * * * *", "Every hour", "毎時"],
  ["0 */7 * * *", "At 00:00, 07:00, 14:00 and 21:00", "00:00、07:00、14:00と21:00"],
  ["0 0 */10 * *", "At 00:00, on day 1, 11, 21, and 31 of the month", "毎月1・11・21・31日 00:00"],
  [
    "0 0 1 */5 *",
    "At 00:00, on day 1 of the month, only in January, June, and November",
    "00:00、毎月1日、1月、6月、11月のみ",
  ],
  ["0 0 * * */3", "At 00:00, only on Sunday, Wednesday, and Saturday", "00:00、日曜日、水曜日、土曜日のみ"],
])("%s, whose gaps are not all its step, is worded by its values", (cron, english, japanese) => {
  expect([cronInWords(cron, "en"), cronInWords(cron, "ja")]).toEqual([english, japanese]);
});

test.each([
  ["*/15 * * * *", "Every 15 minutes"],
  ["0 */6 * * *", "every 6 hours"],
  ["0 0 1 */3 *", "every 3 months"],
])("%s, whose step is even, stays an interval", (cron, words) => {
  expect(cronInWords(cron, "en")).toContain(words);
});
