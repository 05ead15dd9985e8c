import { expect, test } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { pauseJob, unpauseJob } from "@/lib/core/jobs/pauses";
import { orderResume } from "@/lib/core/orders/order-resume";
import { moveRun } from "@/lib/core/records/move-run";
import { closePeriod } from "@/lib/features/decisions/close-period";
import { giveAnswer } from "@/lib/features/decisions/give-answer";
import { auditEntries } from "@/lib/views/audit/list-audit";
import { readDecisionPage } from "@/lib/views/decision/read-decision-page";
import { readJob } from "@/lib/views/jobs/read-job";
import { ADMIN, useDatabase } from "../support/in-process";
import { daily, inTokyo } from "../support/scheduled-job";

useDatabase();

// The 2nd is a Friday.
const { tokyo, startedAt, jobFrom } = inTokyo("10");

test("a start that a fast clock makes early counts for today", async () => {
  const job = await jobFrom("early", daily("0 1 * * *"), tokyo("01 12:00"));
  await job.record("02 00:59:10", startedAt("02 00:59:10"));
  expect(await job.statesAt("02 02:00")).toEqual({ "2026-10-02": "ok" });
});

test("a late start is missed, then running and marked late, and tomorrow is untouched", async () => {
  const job = await jobFrom("late", daily("0 6 * * *", { graceSeconds: 60 }), tokyo("01 12:00"));
  expect(await job.statesAt("02 05:59")).toEqual({});
  expect(await job.statesAt("02 06:01")).toEqual({ "2026-10-02": "due" });
  expect(await job.statesAt("02 06:01:01")).toEqual({ "2026-10-02": "not_started" });
  await job.record("02 06:03", startedAt("02 06:03", "running"));
  expect(await job.decision("2026-10-02", "02 06:04")).toMatchObject({
    state: "running",
    runs: [{ lateSeconds: 180, hoursOff: null }],
  });
  expect(await job.statesAt("03 06:00")).toEqual({ "2026-10-02": "unknown", "2026-10-03": "due" });
});

test("a host on UTC joins the morning's period, with a hint that it is nine hours off", async () => {
  const job = await jobFrom("utc host", daily("0 8 * * *"), tokyo("01 12:00"));
  expect((await job.decision("2026-10-02", "02 09:00")).state).toBe("not_started");
  await job.record("02 17:00:03", startedAt("02 17:00:02"));
  expect(await job.decision("2026-10-02", "02 18:00")).toMatchObject({
    state: "ok",
    runs: [{ hoursOff: 9, periodInferred: true }],
  });
});

test("a run keeps its inferred period past the next slot, until a person or a record names another", async () => {
  const job = await jobFrom("long", daily("0 9 * * *"), tokyo("01 12:00"));
  await job.record("02 09:00", startedAt("02 09:00", "running"));
  await job.record("03 09:30", { status: "succeeded" });
  expect(await job.statesAt("03 10:00")).toEqual({ "2026-10-02": "ok", "2026-10-03": "not_started" });

  const move = (period: string, toPeriod: string) =>
    moveRun(ADMIN, { job: "long", period, runId: "a", toPeriod, reason: "test" }, tokyo("03 10:00"));
  await expect(move("2026-10-02", "tomorrow")).rejects.toThrow("toPeriod");
  await move("2026-10-02", "2026-10-03");
  expect(await job.statesAt("03 10:00")).toEqual({ "2026-10-02": "not_started", "2026-10-03": "ok" });

  await job.record("03 10:01", { period: "2026-10-02" });
  expect(await job.statesAt("03 10:02")).toEqual({ "2026-10-02": "ok", "2026-10-03": "not_started" });
  await expect(move("2026-10-02", "2026-10-03")).rejects.toThrow("A record names");
});

test("slots inside a pause are neither missed nor run, and a record sent meanwhile is kept", async () => {
  const job = await jobFrom("paused", daily("0 9 * * *"), tokyo("01 12:00"));
  await pauseJob(ADMIN, "paused", {}, tokyo("02 08:00"));
  await job.record("03 09:00", startedAt("03 09:00"));
  await defineJob(ADMIN, "paused", daily("0 9 * * *"), tokyo("03 12:00"));
  await unpauseJob(ADMIN, "paused", tokyo("05 08:00"));
  expect(await job.statesAt("05 10:00")).toEqual({
    "2026-10-02": "paused",
    "2026-10-03": "ok",
    "2026-10-04": "paused",
    "2026-10-05": "not_started",
  });
});

test("a new schedule starts now, and does not rewrite the past", async () => {
  const job = await jobFrom("moved", { schedule: daily("0 9 * * *").schedule }, tokyo("01 12:00"));
  await defineJob(ADMIN, "moved", { schedule: daily("0 10 * * *").schedule }, tokyo("02 12:00"));
  expect(Object.keys(await job.statesAt("03 12:00"))).toEqual(["2026-10-02T09:00+09:00", "2026-10-03T10:00+09:00"]);
});

test("a record that arrives after a change is placed by the schedule under which its run began", async () => {
  const job = await jobFrom("changed", { schedule: daily("0 9 * * *").schedule }, tokyo("01 12:00"));
  await defineJob(ADMIN, "changed", { schedule: daily("0 10 * * *").schedule }, tokyo("02 12:00"));
  await job.record("02 13:00", startedAt("02 09:00"));
  expect(await job.statesAt("02 14:00")).toEqual({ "2026-10-02T09:00+09:00": "ok" });
  const page = await readDecisionPage(ADMIN, { job: "changed", period: "2026-10-02T09:00+09:00" }, tokyo("02 14:00"));
  expect(page.job.schedule).toMatchObject({ cron: "0 9 * * *" });
});

test("a shorter interval counts from the change, and finds no gap in the past", async () => {
  const job = await jobFrom("shorter", { schedule: { everySeconds: 86_400 }, graceSeconds: 0 }, tokyo("02 09:00"));
  await defineJob(ADMIN, "shorter", { schedule: { everySeconds: 600 }, graceSeconds: 0 }, tokyo("02 12:00"));
  expect(await job.statesAt("02 12:10")).toEqual({});
  expect(await job.statesAt("02 12:11")).toEqual({ "2026-10-02T03:10:00Z": "not_started" });
});

test("a pause ends at its own time, even where that is noticed days later", async () => {
  const job = await jobFrom("until", daily("0 9 * * *"), tokyo("01 12:00"));
  const until = tokyo("04 09:00").toISOString();
  await pauseJob(ADMIN, "until", { reason: "Moving the database", until }, tokyo("02 08:00"));
  await job.statesAt("02 10:00");
  expect((await readJob(ADMIN, "until", tokyo("02 10:00"))).pause).toMatchObject({
    reason: "Moving the database",
    until,
  });
  expect(await job.statesAt("05 10:00")).toEqual({
    "2026-10-02": "paused",
    "2026-10-03": "paused",
    "2026-10-04": "not_started",
    "2026-10-05": "not_started",
  });
  expect(await readJob(ADMIN, "until", tokyo("05 10:00"))).toMatchObject({ paused: false, pause: null });
  expect((await auditEntries({ job: "until" }, 1))[0]).toMatchObject({
    action: "job.unpaused",
    actor: { kind: "system" },
    detail: { until },
  });
});

test("a pause can be given another end, but none in the past, and one that is over is not stretched", async () => {
  const job = await jobFrom("extended", daily("0 9 * * *"), tokyo("01 12:00"));
  const pause = (until: string, now: string) =>
    pauseJob(ADMIN, "extended", { until: tokyo(until).toISOString() }, tokyo(now));
  await expect(pause("01 12:00", "01 13:00")).rejects.toThrow("until: That time has passed");
  await pause("02 12:00", "01 13:00");
  expect((await pause("03 12:00", "02 11:00")).pause?.since).toBe(tokyo("01 13:00").toISOString());
  await pause("05 12:00", "04 12:00");
  expect(Object.entries(await job.statesAt("05 13:00")).filter(([, state]) => state !== "paused")).toEqual([
    ["2026-10-04", "not_started"],
  ]);
});

test("an interval counts afresh from the end of a pause", async () => {
  const job = await jobFrom("rested", { schedule: { everySeconds: 600 }, graceSeconds: 0 }, tokyo("02 09:00"));
  await pauseJob(ADMIN, "rested", { until: tokyo("02 12:00").toISOString() }, tokyo("02 09:01"));
  await job.statesAt("02 11:00");
  expect(Object.values(await job.statesAt("02 12:09"))).toEqual(["paused"]);
  expect(await job.statesAt("02 12:11")).toMatchObject({ "2026-10-02T03:10:00Z": "not_started" });
});

test("a gap is one missed period however long, and counts afresh from a run or a skip", async () => {
  const job = await jobFrom("interval", { schedule: { everySeconds: 600 }, graceSeconds: 60 }, tokyo("02 09:00"));
  await job.record("02 09:10", startedAt("02 09:10"));
  expect(await job.statesAt("02 09:21")).toEqual({ a: "ok" });
  const gap = "2026-10-02T00:20:00Z";
  for (const time of ["02 09:21:01", "02 15:00"])
    expect(await job.statesAt(time)).toEqual({ a: "ok", [gap]: "not_started" });

  await closePeriod(
    ADMIN,
    { job: "interval", period: gap, version: 1, as: "skipped", reason: "test" },
    tokyo("02 15:01"),
  );
  expect(await job.statesAt("02 15:12:01")).toEqual({
    a: "ok",
    [gap]: "closed",
    "2026-10-02T06:11:00Z": "not_started",
  });
});

test("an order that is not started before its answers lapse expires, and the checklist begins again", async () => {
  const job = await jobFrom("expiry", {}, tokyo("02 09:00"));
  await job.record("02 09:00", { status: "failed", failedStage: "fetch" });
  const key = { job: "expiry", period: "a", version: 1 };
  for (const item of ["not_running", "input_ready"])
    await giveAnswer(ADMIN, { ...key, item, answer: "yes" }, tokyo("02 10:00"));
  await orderResume(ADMIN, { ...key, fromStage: "fetch", reason: "test" }, tokyo("02 11:00"));
  expect([await job.statesAt("02 12:00"), await job.statesAt("02 12:00:01")]).toEqual([
    { a: "resuming" },
    { a: "stopped_at_input" },
  ]);
  expect(await job.decision("a", "02 12:01")).toMatchObject({
    orders: [{ status: "expired" }],
    gate: { waitingFor: ["not_running", "input_ready"] },
  });
});

test("a quarter-hourly job has a hundred periods on the day that New York's clocks go back", async () => {
  const schedule = { cron: "*/15 * * * *", timeZone: "America/New_York" };
  const job = await jobFrom("fold", { schedule }, new Date("2026-11-01T00:00:00-04:00"));
  expect(Object.keys(await job.statesAt(new Date("2026-11-01T23:59:00-05:00")))).toHaveLength(100);
});
