import { expect, test } from "vitest";
import type { Seen } from "./cursor";
import { unseenTimes } from "./removed-jobs";
import type { CronJob } from "./replies";

test("every scheduled time of a long outage is told, over several readings", () => {
  const [began, minutes] = [Date.parse("2026-10-01T00:00:00Z"), 2500];
  const now = began + minutes * 60_000;
  const cronJob = { metadata: { creationTimestamp: 0 }, spec: {}, status: { lastScheduleTime: now } } as CronJob;
  let seen: Seen = { readAt: began, startedFor: began, jobs: {} };
  const readings = [1, 2, 3, 4].map(() => {
    const { times, backlog } = unseenTimes(cronJob, [], { cron: "* * * * *", timeZone: "UTC" }, seen, now);
    seen = { readAt: now, startedFor: now, jobs: {}, backlog };
    return times;
  });
  expect(readings.map(({ length }) => length)).toEqual([1000, 1000, 500, 0]);
  expect(readings.reverse().flat()).toEqual(Array.from({ length: minutes }, (_, at) => began + (at + 1) * 60_000));
});
