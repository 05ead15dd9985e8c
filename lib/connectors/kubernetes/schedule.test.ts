import { expect, test } from "vitest";
import { slotsAfter } from "@/lib/rules/schedule/slots";
import { cronJobReply } from "./replies";
import { scheduleOf, unmetStart } from "./schedule";

const NOW = Date.parse("2026-10-01T00:00:00Z");
const read = (schedule, timeZone?, controllers?) => scheduleOf({ schedule, timeZone }, controllers, NOW);

// The first of October 2026 is a Thursday.
test.each([
  ["0 9 */2 * 1", [1, 3, 5, 7, 9, 11, 12, 13]],
  ["0 9 2 * */3", [2, 3, 4, 7, 10, 11, 14, 17]],
  ["0 9 ? * MON", [5, 12, 19, 26]],
  ["0 9 */1 * 1", [5, 12, 19, 26]],
  ["0 9 2,* * 1", [5, 12, 19, 26]],
  ["0 9 15 * ?", [15]],
  ["0 9 ?/10 * *", [1, 11, 21, 31]],
  ["0 9 * * 1/2", [2, 5, 7, 9, 12, 14]],
  ["0 9 1-31 * 1", [1, 2, 3, 4]],
  ["@weekly", [4, 11, 18, 25]],
])("%s fires on the days that Kubernetes takes", (line, days) => {
  expect(slotsAfter(read(line), NOW, days.length).map((slot) => new Date(slot).getUTCDate())).toEqual(days);
});

test.each([
  [["0 9 * * *"], "UTC"],
  [["0 9 * * *", undefined, "Europe/Paris"], "Europe/Paris"],
  [["0 9 * * *", "Asia/Tokyo", "Europe/Paris"], "Asia/Tokyo"],
  [["CRON_TZ=America/Lima 0 9 * * *", "Asia/Tokyo"], "America/Lima"],
  [["TZ=America/Lima 0 9 * * *"], "America/Lima"],
])("%j goes by %s", (given, timeZone) => {
  expect(read(...given)).toEqual({ cron: "0 9 * * *", timeZone });
});

test.each([
  ["@every 1h30m", { everySeconds: 5400 }],
  ["@every 1.5m500ms", { everySeconds: 90 }],
  ["@every 1d", null],
  ["0 0 30 2 *", null],
  ["TZ=Nowhere 0 9 * * *", null],
])("%s is %j", (line, schedule) => {
  expect(read(line)).toEqual(schedule);
});

test.each([
  ["0 * * * *", "00:00", undefined, null],
  ["0 * * * *", "-01:00", undefined, { at: NOW, isGivenUp: false }],
  ["0 * * * *", "-05:00", 3600, { at: NOW, isGivenUp: false }],
  ["0 * * * *", "-01:00", 60, { at: NOW, isGivenUp: true }],
  ["@every 1h", "00:00", undefined, null],
  ["@every 1h", "-02:00", undefined, { at: NOW, isGivenUp: false }],
])(
  "ten minutes past the hour, %s last started at %s with a deadline of %s leaves %j",
  (schedule, last, deadline, unmet) => {
    const cronJob = cronJobReply.parse({
      metadata: { name: "a", namespace: "b", uid: "c", creationTimestamp: "2026-01-01T00:00:00Z" },
      spec: { schedule, startingDeadlineSeconds: deadline, jobTemplate: { spec: { template: { spec: {} } } } },
      status: { lastScheduleTime: new Date(NOW + parseInt(last) * 3_600_000).toISOString() },
    });
    expect(unmetStart(cronJob, read(schedule), NOW + 600_000)).toEqual(unmet);
  },
);
