import { afterEach, expect, test } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { takeLease } from "@/lib/core/leases/take-lease";
import { judgeBacklog } from "@/lib/core/periods/judge-again";
import { timesOf } from "@/lib/core/periods/spans";
import { storeRecords } from "@/lib/core/records/store-records";
import { listAlerts } from "@/lib/features/alerts/list-alerts";
import { finishRestore } from "@/lib/features/backup/finish-restore";
import { reopenPeriod } from "@/lib/features/decisions/close-period";
import { listSkippable, skipMany } from "@/lib/features/decisions/skip-many";
import { previewPlan } from "@/lib/features/plans/preview-plan";
import { readPlan } from "@/lib/features/plans/read-plans";
import { startPlan } from "@/lib/features/plans/start-plan";
import { shiftStops } from "@/lib/features/shifts/shift-stops";
import { pullBack } from "@/lib/features/watcher/clock/pull-back";
import { watchPass } from "@/lib/features/watcher/watch-pass";
import { read, write } from "@/lib/platform/database/database";
import { DAY, HOUR, MINUTE } from "@/lib/rules/schedule/wall-clock";
import { readDecision } from "@/lib/views/decision/read-decision";
import { readStats } from "@/lib/views/figures/read-stats";
import { readJobHistory } from "@/lib/views/jobs/read-job-history";
import { readTriage } from "@/lib/views/triage/read-triage";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();

const BEGIN = Date.parse("2026-10-05T00:02:00Z");
const at = (ms: number) => new Date(BEGIN + ms);
const every = (cron: string) => ({ schedule: { cron, timeZone: "UTC" }, graceSeconds: 60 });
const HALF_HOURLY = every("*/30 * * * *");
const INSIDE = "2026-10-06T12:00+00:00";

const pass = (now: Date) => watchPass(now, new AbortController().signal);

/** So that a later test's passes have only its own jobs to judge. */
afterEach(async () => {
  await write(async (tx) => {
    await tx.job.updateMany({ data: { nextLookAt: null } });
    await tx.restore.deleteMany();
  });
});

async function periodsOf(job: string) {
  const rows = await read().period.findMany({ where: { job: { name: job } }, orderBy: { sortAt: "asc" } });
  return rows.flatMap((row) => timesOf(row).map((time) => ({ ...time, reason: row.reason })));
}

const succeed = (job: string, period: string | undefined, now: Date) =>
  write((tx) => storeRecords(tx, [{ actor: ADMIN, records: [{ job, period, runId: "a", status: "succeeded" }] }], now));

async function skipAll(jobs: string[], now: Date) {
  const lists = await Promise.all(jobs.map((job) => listSkippable(ADMIN, { job }, now)));
  const periods = lists.flatMap(({ items }) =>
    items.map(({ job, period, version }) => ({ job, period, version, wholeSpan: true })),
  );
  return (await skipMany(ADMIN, { periods, reason: "Outage" }, now)).skipped;
}

test("a span that was closed by a fast clock neither refuses a start nor hides its absence", async () => {
  const now = Date.now();
  const [job, fast] = ["fast", new Date(now + 4 * DAY)];
  await defineJob(ADMIN, job, HALF_HOURLY, new Date(now - DAY));
  await pass(fast);
  await skipAll([job], fast);
  const { name: period, slot } = (await periodsOf(job)).find((each) => each.slot > now + DAY)!;
  await pullBack({ ms: 4 * DAY, leapt: true });

  const ahead = (await periodsOf(job)).filter((each) => each.slot > Date.now());
  expect(ahead.filter(({ reason }) => reason !== "no_runs")).toEqual([]);
  expect(await takeLease(ADMIN, { job, period, runId: "real" }, new Date(slot))).toMatchObject({ granted: true });
});

test("the times of a span each follow their own upstream period once their job needs another", async () => {
  const now = at(3 * DAY);
  await defineJob(ADMIN, "source", every("0 */12 * * *"), at(0));
  await defineJob(ADMIN, "later needs", HALF_HOURLY, at(0));
  await pass(now);
  await defineJob(ADMIN, "later needs", { ...HALF_HOURLY, needs: ["source"] }, now);
  await judgeBacklog((await findJob("later needs")).id, () => now);
  await succeed("source", "2026-10-06T00:00+00:00", now);

  const day = (await periodsOf("later needs")).filter(({ name }) => name.startsWith("2026-10-06"));
  expect(day.map(({ reason }) => reason)).toEqual([
    ...Array(24).fill("no_start"),
    ...Array(24).fill("upstream_stopped"),
  ]);
});

test("a job that is changed before the watcher has come does not page for what it only waited for", async () => {
  const now = at(3 * DAY + 20 * MINUTE);
  await defineJob(ADMIN, "export", HALF_HOURLY, at(0));
  const load = { ...every("0 */12 * * *"), needs: ["export"] };
  await defineJob(ADMIN, "load", load, at(0));
  await defineJob(ADMIN, "load", { ...load, maxDurationSeconds: 900 }, now);
  await pass(now);
  expect((await periodsOf("load")).map(({ reason }) => reason)).toEqual(Array(6).fill("upstream_stopped"));
  expect((await listAlerts(ADMIN, { job: "load", limit: 10 }, now)).items).toEqual([]);
});

test("to undo a large skip from a time inside a span reopens all of that span", async () => {
  const now = at(3 * DAY);
  const jobs = Array.from({ length: 12 }, (_, number) => `batch ${String(number).padStart(2, "0")}`);
  for (const job of jobs) await defineJob(ADMIN, job, HALF_HOURLY, at(0));
  await pass(now);
  for (const [number, job] of [jobs[0]!, jobs[9]!].entries()) {
    const time = new Date(now.getTime() + number * 1000);
    const skipped = await skipAll(jobs, time);
    const { version } = await readDecision(ADMIN, { job, period: INSIDE }, time);
    const undo = { job, period: INSIDE, version, wholeBatch: true, reason: "Too soon" };
    expect([skipped, await reopenPeriod(ADMIN, undo, time)]).toEqual([12 * 144, { reopened: 12 * 144 }]);
  }
});

test("a late record for a skipped span leaves a shift's number of stops as it was", async () => {
  const [job, now] = ["shift", at(3 * DAY)];
  await defineJob(ADMIN, job, HALF_HOURLY, at(0));
  await pass(now);
  await skipAll([job], now);
  const jobs = new Map([[(await findJob(job)).id, job]]);
  const stops = async () => (await shiftStops({ from: at(0), to: at(3 * DAY + HOUR) }, jobs, 10)).total;
  expect(await stops()).toBe(144);
  await succeed(job, INSIDE, now);
  await succeed(job, "2026-10-06T23:30+00:00", now);
  expect(await stops()).toBe(144);
});

test("a range that cuts through spans counts each missed start at its own time", async () => {
  const [job, now] = ["cut", at(4 * DAY)];
  await defineJob(ADMIN, job, HALF_HOURLY, at(0));
  await pass(now);
  const jobs = new Map([[(await findJob(job)).id, job]]);
  for (const hours of [1, 14, 40]) {
    const window = { from: at(DAY + 17 * HOUR), to: at(DAY + (17 + hours) * HOUR) };
    expect((await shiftStops(window, jobs, 10)).total).toBe(2 * hours);
    const { total } = await readStats(ADMIN, { job, from: window.from.toISOString(), to: window.to.toISOString() });
    expect(total).toMatchObject({ periods: 2 * hours, stopped: 2 * hours, everStopped: 2 * hours });
  }

  // Two days are drawn by the hour. In Tokyo they touch three of the spans, and two of those end there.
  const days = await readJobHistory(ADMIN, job, { from: "2026-10-06", to: "2026-10-07" }, "Asia/Tokyo", now);
  expect(days.stats.series.steps.map(({ periods }) => periods)).toEqual(Array(48).fill(2));
  expect([days.total, days.periods.length]).toEqual([2, 2]);
});

test("Skip many counts each period of the spans that it cannot list", async () => {
  const [job, now] = ["restored", at(3 * DAY)];
  await defineJob(ADMIN, job, HALF_HOURLY, at(0));
  await pass(now);
  await write((tx) => tx.restore.create({ data: { id: 1, backupAt: now, restoredAt: now, finished: false } }));
  await finishRestore(now);
  expect(await listSkippable(ADMIN, { job }, now)).toMatchObject({ items: [], more: 0, unsafe: 144 });
});

test("a team sees the stop that its job waits for, where that lies inside another team's span", async () => {
  const now = at(10 * HOUR);
  await defineJob(ADMIN, "feed", every("*/5 * * * *"), at(0));
  await defineJob(ADMIN, "nightly", { ...every("0 2 * * *"), needs: ["feed"], tags: ["billing"] }, at(0));
  await pass(now);
  expect(await periodsOf("nightly")).toMatchObject([{ reason: "upstream_stopped" }]);
  expect((await readTriage(ADMIN, { tag: "billing" }, now)).rows).toMatchObject([
    { job: "feed", holds: ["nightly"], waitingJobs: ["nightly"] },
  ]);
});

test("a plan shows how a step stands that it has left inside a span", async () => {
  const [job, now] = ["planned", at(3 * DAY)];
  await defineJob(ADMIN, job, HALF_HOURLY, at(0));
  await pass(now);
  await skipAll([job], now);
  const { version } = await readDecision(ADMIN, { job, period: INSIDE }, now);
  await reopenPeriod(ADMIN, { job, period: INSIDE, version, reason: "Needed" }, now);
  const request = { job, from: INSIDE, to: "2026-10-06T12:30+00:00", downstream: false, redo: false };
  const { revision, checklist } = await previewPlan(ADMIN, request, now);
  const confirmed = checklist.map(({ item }) => item);
  const input = { ...request, revision, confirmed, reason: "Needed", latestEnv: false, askLead: false };
  const { steps } = await readPlan(ADMIN, (await startPlan(ADMIN, input, now)).id);
  expect(steps[1]).toMatchObject({ action: "skip", verdict: { reason: "skipped" } });
});
