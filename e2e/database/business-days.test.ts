import { expect, test } from "vitest";
import { parseInput } from "@/lib/base/errors";
import { listCalendars } from "@/lib/core/calendars/calendars";
import { calendarInput, removeCalendar, saveCalendar } from "@/lib/core/definitions/change-calendar";
import { defineJob } from "@/lib/core/definitions/define-job";
import { previewSchedule, scheduleQuery } from "@/lib/core/jobs/upcoming-slots";
import { takeLease } from "@/lib/core/leases/take-lease";
import type { Actor } from "@/lib/protocol/access";
import { jobInput } from "@/lib/protocol/job-definition";
import { ADMIN, useDatabase } from "../support/in-process";
import { daily, inTokyo } from "../support/scheduled-job";

useDatabase();

// Monday the 12th is Coming of Age Day.
const { tokyo, startedAt, jobFrom } = inTokyo("01");
const weekdays = daily("0 9 * * 1-5", {}, "jp");
const save = async (name: string, days: object, time = "01 00:00") =>
  saveCalendar(ADMIN, name, parseInput(calendarInput, days), tokyo(time));
const preview = (query: object) =>
  previewSchedule(scheduleQuery.parse({ timeZone: "Asia/Tokyo", ...query }), tokyo("09 12:00"));

test("a weekday job in Tokyo is not expected on a holiday, and is on the day after", async () => {
  const job = await jobFrom("weekdays", weekdays, tokyo("09 08:00"));
  expect(await job.statesAt("13 10:00")).toEqual({ "2026-01-09": "not_started", "2026-01-13": "not_started" });
});

test("a run on a holiday has that day's period: it neither covers Friday nor holds Tuesday", async () => {
  const job = await jobFrom("eager", weekdays, tokyo("09 08:00"));
  const start = (runId: string, time: string) => takeLease(ADMIN, { job: "eager", runId }, tokyo(time));
  expect(await start("a", "12 09:00")).toMatchObject({ granted: true, period: "2026-01-12" });
  await job.record("12 09:01", startedAt("12 09:00"));
  expect(await job.statesAt("12 10:00")).toEqual({ "2026-01-09": "not_started", "2026-01-12": "ok" });
  expect(await start("b", "13 09:00")).toMatchObject({ granted: true, period: "2026-01-13" });
});

test("a start that is refused on a holiday does not make the day a missed one", async () => {
  const job = await jobFrom("refused", weekdays, tokyo("10 08:00"));
  await job.record("12 09:00", startedAt("12 09:00", "refused"));
  expect(await job.statesAt("12 10:00")).toEqual({ "2026-01-12": "closed" });
  expect((await job.decision("2026-01-12", "12 10:00")).dueAt).toBeNull();
});

test("a team's calendar has its own days off, and its working days win", async () => {
  const days = { holidays: "jp", weekdaysOff: [6, 7], daysOff: ["2026-01-13"], workingDays: ["2026-01-10"] };
  expect(await save("Ｏffice", days)).toMatchObject({ weekdaysOff: [0, 6] });
  const job = await jobFrom("office", daily("0 9 * * *", {}, "office"), tokyo("09 12:00"));
  expect(Object.keys(await job.statesAt("14 10:00"))).toEqual(["2026-01-10", "2026-01-14"]);
});

test("changing a calendar, or a job's choice of one, does not rewrite the past", async () => {
  await save("shifting", { daysOff: ["2026-01-20"] });
  const job = await jobFrom("shifting", daily("0 9 * * *", {}, "shifting"), tokyo("19 12:00"));
  // The watcher has passed neither the 20th nor the 21st yet.
  await save("shifting", { daysOff: ["2026-01-21", "2026-01-22"] }, "21 12:00");
  await defineJob(ADMIN, "shifting", daily("0 9 * * *"), tokyo("22 12:00"));
  expect(Object.keys(await job.statesAt("23 12:00"))).toEqual(["2026-01-21", "2026-01-23"]);
});

test("the preview leaves days off out and names them, by the schedule's own date", async () => {
  expect(await preview({ cron: "0 0 * * 1-5", calendar: "JP", count: 1, unit: "day", offset: -1 })).toMatchObject({
    slots: ["2026-01-12T15:00:00.000Z"],
    periods: ["2026-01-12"],
    daysOff: [{ date: "2026-01-12", holiday: { en: "Coming of Age Day", ja: "成人の日" } }],
    holidaysUnknownAfter: null,
  });
  const goldenWeek = await preview({ cron: "* * * * *", calendar: "jp", count: 1, after: "2026-05-02T23:59:00+09:00" });
  expect(goldenWeek.periods).toEqual(["2026-05-07T00:00+09:00"]);
  expect(goldenWeek.daysOff).toHaveLength(4);
});

test("past the list's last year holidays are unknown: the slot is expected, and the preview says why", async () => {
  const { holidaysKnownUntil } = await listCalendars(ADMIN);
  expect(await preview({ cron: "0 9 1 1 *", calendar: "jp", count: 1, unit: "day" })).toMatchObject({
    periods: [`${parseInt(holidaysKnownUntil) + 1}-01-01`],
    holidaysUnknownAfter: holidaysKnownUntil,
  });
});

test("a calendar that leaves out every slot previews none", async () => {
  await save("never", { weekdaysOff: [0] });
  expect((await preview({ cron: "@weekly", calendar: "never" })).slots).toEqual([]);
});

test("a job's token keeps the calendar by leaving it out, and takes it away with null", async () => {
  const token = { kind: "job", id: "host", name: "Host", jobs: null } as Actor;
  await defineJob(token, "hosted", weekdays, tokyo("09 08:00"));
  const plain = { cron: "0 10 * * 1-5", timeZone: "Asia/Tokyo" };
  const send = async (schedule: object) =>
    (await defineJob(token, "hosted", jobInput.parse({ schedule }), tokyo("09 08:01"))).schedule;
  expect(await send(plain)).toEqual({ ...plain, calendar: "jp" });
  expect(await send({ ...plain, calendar: null })).toEqual(plain);
});

test("bad calendars are refused with their cause", async () => {
  await expect(save("x", { daysOff: ["2026-02-30"] })).rejects.toThrow('daysOff.0: "2026-02-30" is not a date');
  await expect(save("x", { daysOff: ["2026-02-03"], workingDays: ["2026-02-03"] })).rejects.toThrow("day off too");
  await expect(save("JP", {})).rejects.toThrow("built in");
  await expect(preview({ cron: "@daily", calendar: "mars" })).rejects.toThrow('no calendar named "mars"');
  await expect(defineJob(ADMIN, "lost", daily("@daily", {}, "mars"), tokyo("09 08:00"))).rejects.toThrow(
    "schedule.calendar: There is no calendar",
  );
  expect(() => parseInput(jobInput, { schedule: { everySeconds: 60, calendar: "jp" } })).toThrow(
    "Only a cron schedule",
  );
});

test("a calendar is removed only once no job follows it", async () => {
  await save("brief", {});
  await defineJob(ADMIN, "follower", daily("@daily", {}, "Brief"), tokyo("09 08:00"));
  await expect(removeCalendar(ADMIN, "brief", tokyo("09 09:00"))).rejects.toThrow("these jobs first: follower");
  await defineJob(ADMIN, "follower", daily("@daily"), tokyo("09 09:00"));
  await removeCalendar(ADMIN, "brief", tokyo("09 09:00"));
  expect((await listCalendars(ADMIN)).items.map(({ name }) => name)).not.toContain("brief");
});
