import { afterEach, expect, test } from "vitest";
import { saveCalendar } from "@/lib/core/definitions/change-calendar";
import { defineJob } from "@/lib/core/definitions/define-job";
import { findJob, lockJob } from "@/lib/core/jobs/load-jobs";
import { pauseJob, watchPauses } from "@/lib/core/jobs/pauses";
import { takeLease } from "@/lib/core/leases/take-lease";
import { expectStarts } from "@/lib/core/periods/expect-starts";
import { judgeBacklog } from "@/lib/core/periods/judge-again";
import { timesOf } from "@/lib/core/periods/spans";
import { storeRecords } from "@/lib/core/records/store-records";
import { listAlerts } from "@/lib/features/alerts/list-alerts";
import { closePeriod, reopenPeriod } from "@/lib/features/decisions/close-period";
import { addNote } from "@/lib/features/decisions/review-period";
import { listSkippable, skipMany } from "@/lib/features/decisions/skip-many";
import { previewPlan } from "@/lib/features/plans/preview-plan";
import { startPlan } from "@/lib/features/plans/start-plan";
import { pullBack } from "@/lib/features/watcher/clock/pull-back";
import { watchPass } from "@/lib/features/watcher/watch-pass";
import { read, write } from "@/lib/platform/database/database";
import { Dice } from "@/lib/rules/decision/testing/histories/dice";
import { DAY, HOUR, MINUTE } from "@/lib/rules/schedule/wall-clock";
import { readDecision } from "@/lib/views/decision/read-decision";
import { readStats } from "@/lib/views/figures/read-stats";
import { readTimeline } from "@/lib/views/timeline/read-timeline";
import { readTriage } from "@/lib/views/triage/read-triage";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();

// New York's clocks go back on 1 November, and a week of the figures ends on the 2nd.
const BEGIN = Date.parse("2026-10-30T10:02:00Z");
const at = (ms: number) => new Date(BEGIN + ms);
const FIVE_MINUTES = { schedule: { cron: "*/5 * * * *", timeZone: "UTC" }, graceSeconds: 60 };

async function pass(now: Date) {
  await watchPauses(now);
  await watchPass(now, new AbortController().signal);
}

/** So that a later test's passes have only its own jobs to judge. */
afterEach(async () => {
  await write(async (tx) => {
    await tx.job.updateMany({ data: { nextLookAt: null } });
    await tx.restore.deleteMany();
  });
});

async function rowsOf(job: string) {
  return read().period.findMany({ where: { jobId: (await findJob(job)).id }, orderBy: { sortAt: "asc" } });
}

/** Each period, whether it has a row or lies in a span. One that is kept twice is listed twice. */
async function periodsOf(job: string) {
  const periods = (await rowsOf(job)).flatMap((row) =>
    timesOf(row).map(({ name, slot }) => ({ name, slot, verdict: `${row.state} ${row.reason}`, owner: row.owner })),
  );
  return periods.sort((a, b) => a.slot - b.slot || a.name.localeCompare(b.name));
}

const report = (job: string, records: object[], now: Date, imported = false) =>
  write((tx) =>
    storeRecords(tx, [{ actor: ADMIN, imported, records: records.map((each) => ({ job, runId: "a", ...each })) }], now),
  );

async function skipAll(job: string, now: Date) {
  const { items } = await listSkippable(ADMIN, { job }, now);
  const periods = items.map(({ period, version, span, cautions }) => ({
    ...{ job, period, version, wholeSpan: !!span },
    despite: cautions.map(({ code }) => code as "noted"),
  }));
  return periods.length > 0 ? (await skipMany(ADMIN, { periods, reason: "Outage" }, now)).skipped : 0;
}

const SCHEDULES = [
  { cron: "*/20 * * * *", unit: "slot" },
  { cron: "*/10 8-15 * * *", unit: "slot" },
  { cron: "30 * * * *", unit: "hour" },
  { cron: "0,30 0-3,20-23 * * *", unit: "slot" },
] as const;

const SEEDS = Array.from({ length: Number(process.env.SPAN_SEEDS ?? 6) }, (_, seed) => seed + 1);

test.each(SEEDS)("spans give what a row for each missed time gives (seed %i)", async (seed) => {
  const dice = new Dice(`spans ${seed}`);
  const [spanned, plain] = [`spanned ${seed}`, `plain ${seed}`];
  const forBoth = async <Result>(act: (job: string) => Promise<Result>): Promise<Result> => {
    const outcome = (job: string) => act(job).catch((error) => (error.code ? error.code : Promise.reject(error)));
    const [got, wanted] = [await outcome(spanned), await outcome(plain)];
    expect(got).toEqual(wanted);
    return got;
  };

  const { cron, unit } = dice.pick(SCHEDULES);
  const calendar = dice.oneIn(3) ? `days off ${seed}` : undefined;
  const days = { holidays: null, weekdaysOff: [], daysOff: ["2026-10-31"], workingDays: [] };
  if (calendar) await saveCalendar(ADMIN, calendar, days, at(0));
  const definition = {
    schedule: { cron, timeZone: dice.pick(["America/New_York", "Asia/Kolkata", "UTC"]), calendar },
    period: { unit, offset: dice.pick([0, 0, -1]) },
    graceSeconds: dice.pick([60, 5400]),
    catchUp: dice.pick(["each", "latest"] as const),
  };
  const outage = 5 * DAY + dice.below(1440) * MINUTE;
  const sometime = () => dice.below(outage / MINUTE) * MINUTE;
  const [pausedAt, earlyRun] = [sometime(), sometime()];
  const pause = dice.oneIn(2) && { from: at(pausedAt).toISOString(), until: at(pausedAt + 9 * HOUR).toISOString() };
  await forBoth(async (job) => {
    await defineJob(ADMIN, job, definition, at(0));
    if (pause) await pauseJob(ADMIN, job, pause, at(0));
  });
  if (dice.oneIn(3)) {
    const restore = { id: seed, backupAt: at(0), restoredAt: at(sometime()), finished: true };
    await write((tx) => tx.restore.create({ data: restore }));
  }

  let now = at(outage);
  // Before the watcher has reached its time.
  await forBoth((job) => report(job, [{ status: "failed", startedAt: at(earlyRun).toISOString() }], now));
  // Short outages leave a row for each time.
  for (let time = 0; time < outage; time += 8 * HOUR)
    await write(async (tx) => expectStarts(tx, [await lockJob(tx, plain)], at(time)));
  await pass(now);
  expect((await rowsOf(plain)).filter(({ span }) => span)).toEqual([]);
  expect((await rowsOf(spanned)).length).toBeLessThan((await rowsOf(plain)).length / 2);

  const seen = async (job: string, period: string) => {
    const { state, reason, since, dueAt, version, gate, closure, notes } = await readDecision(
      ADMIN,
      { job, period },
      now,
    );
    // A restore's doubt dates from when the watcher came to it.
    return {
      state,
      reason,
      since: reason === "restored" || since,
      dueAt,
      version,
      gate: gate.action,
      closure: closure?.as,
      notes,
    };
  };
  const key = async (job: string, period: string) => ({ job, period, version: (await seen(job, period)).version });
  for (let step = 0; step < 14; step++) {
    now = new Date(now.getTime() + dice.below(600) * 1000);
    await pass(now);
    const all = await forBoth(periodsOf);
    const ends = (await rowsOf(spanned)).filter(({ span }) => span).flatMap((row) => [timesOf(row)[0]!, row]);
    const first = dice.below(all.length);
    const period = (ends.length > 0 && dice.oneIn(3) ? dice.pick(ends) : all[first]!).name;
    const some = all.slice(first, first + 1 + dice.below(40)).map(({ name }) => name);
    const [runId, status] = [`run ${step}`, dice.pick(["succeeded", "failed"])];
    const scattered = some.filter(() => dice.oneIn(2)).map((name) => ({ period: name, runId, status }));
    const graceSeconds = dice.pick([60, 50_000]);
    await forBoth((job) => seen(job, period));
    await forBoth(
      dice.pick<(job: string) => Promise<unknown>>([
        (job) => report(job, [{ period, runId, status }], now),
        (job) => report(job, scattered, now, step % 2 === 0),
        async (job) => (await takeLease(ADMIN, { job, period, runId }, now)).refusal?.cause,
        (job) => addNote(ADMIN, { job, period, text: "Seen" }, now),
        async (job) => closePeriod(ADMIN, { ...(await key(job, period)), as: "skipped", reason: "Not needed" }, now),
        async (job) =>
          skipMany(ADMIN, { periods: [await key(job, period)], reason: "Only this" }, now).then((done) => done.skipped),
        async (job) => reopenPeriod(ADMIN, { ...(await key(job, period)), reason: "Needed after all" }, now),
        (job) => skipAll(job, now),
        async (job) => void (await defineJob(ADMIN, job, { graceSeconds }, now)),
        async (job) => void (await defineJob(ADMIN, job, { since: at(step * 1000).toISOString() }, now)),
        async (job) => {
          const { steps } = await previewPlan(ADMIN, { job, from: some[0], to: some.at(-1) }, now);
          return steps.map(({ period, action, why }) => [period, action, why]);
        },
      ]),
    );
    for (const job of [spanned, plain]) await judgeBacklog((await findJob(job)).id, () => now);
    await forBoth((job) => seen(job, period));
  }

  await forBoth(periodsOf);
  await forBoth(async (job) => {
    const { periods, ok, stopped, closed, paused, everStopped, stopsByState } = (await readStats(ADMIN, { job })).total;
    return { periods, ok, stopped, closed, paused, everStopped, stopsByState };
  });
  await forBoth(async (job) => (await readTriage(ADMIN, { job }, now)).counts);
  await forBoth(async (job) => {
    const window = { job, timeZone: "UTC", from: at(30 * HOUR).toISOString(), to: at(60 * HOUR).toISOString() };
    const [{ periods, merged } = { periods: [], merged: [] }] = (await readTimeline(ADMIN, window, now)).jobs;
    const isDueInIt = ({ dueAt }: { dueAt: string | null }) =>
      dueAt !== null && window.from <= dueAt && dueAt < window.to;
    return merged.reduce((sum, { count }) => sum + count, periods.filter(isDueInIt).length);
  });
});

async function afterWeek(job: string, definition: object = {}) {
  await defineJob(ADMIN, job, { ...FIVE_MINUTES, ...definition }, at(0));
  await pass(at(7 * DAY));
  return at(7 * DAY);
}

const MISSED = 7 * 288;
const INSIDE = "2026-11-02T12:00+00:00";

test("a week's outage is a row a day and the newest ten, in one alert, and one act skips each span", async () => {
  const now = await afterWeek("week");
  const rows = await rowsOf("week");
  expect(rows.map(({ spanCount }) => spanCount)).toEqual([167, ...Array(6).fill(288), 111, ...Array(10).fill(null)]);
  expect(await readDecision(ADMIN, { job: "week", period: INSIDE }, now)).toMatchObject({
    reason: "no_start",
    span: { count: 288, from: "2026-11-02T00:00+00:00", to: "2026-11-02T23:55+00:00" },
  });
  expect(await rowsOf("week")).toEqual(rows);
  await expect(readDecision(ADMIN, { job: "week", period: "2026-11-02T12:01+00:00" }, now)).rejects.toThrow(/period/);
  expect((await listAlerts(ADMIN, { job: "week", limit: 10 }, now)).items).toMatchObject([{ openPeriods: MISSED }]);

  expect(await skipAll("week", now)).toBe(MISSED);
  expect(await read().act.count({ where: { periodId: { in: rows.map(({ id }) => id) } } })).toBe(rows.length);
  expect((await listAlerts(ADMIN, { job: "week", limit: 10 }, now)).items).toMatchObject([
    { endings: { skipped: MISSED } },
  ]);
  const { version } = await readDecision(ADMIN, { job: "week", period: INSIDE }, now);
  const undo = { job: "week", period: INSIDE, version, wholeBatch: true, reason: "Too soon" };
  expect(await reopenPeriod(ADMIN, undo, now)).toEqual({ reopened: MISSED });
});

test("a start for a job that is behind stores only its own period, and its success covers the week", async () => {
  const now = at(7 * DAY);
  await defineJob(ADMIN, "poller", { ...FIVE_MINUTES, catchUp: "latest" }, at(0));
  const { granted, period } = await takeLease(ADMIN, { job: "poller", runId: "a" }, now);
  await report("poller", [{ period, status: "succeeded" }], now);
  expect([granted, (await rowsOf("poller")).length]).toEqual([true, 1]);

  await pass(now);
  const verdicts = (await periodsOf("poller")).map(({ verdict }) => verdict);
  expect(verdicts).toEqual([...Array(MISSED - 1).fill("closed superseded"), "ok reported"]);
});

test.each([
  ["an interval", { schedule: { everySeconds: 300 } }],
  ["a cron line", FIVE_MINUTES],
])("with %s, a start before the watcher has come gives what one after it gives", async (name, definition) => {
  const now = at(7 * DAY);
  const outcomeOf = async (job: string, watcherFirst: boolean) => {
    await defineJob(ADMIN, job, definition, at(0));
    await takeLease(ADMIN, { job, runId: "died" }, at(4 * MINUTE));
    await pass(at(4 * MINUTE));
    if (watcherFirst) await pass(now);
    const { granted, refusal } = await takeLease(ADMIN, { job, runId: "next" }, now);
    await pass(now);
    return { granted, cause: refusal?.cause, periods: await periodsOf(job) };
  };
  const early = await outcomeOf(`early ${name}`, false);
  expect(early).toEqual(await outcomeOf(`late ${name}`, true));
  expect(early.periods.map(({ verdict }) => verdict)).toEqual(
    expect.arrayContaining(["unknown silent", "not_started no_start"]),
  );
});

test("a span keeps its periods when the schedule changes, and a backfill runs just those that were asked for", async () => {
  const now = await afterWeek("changed");
  await defineJob(ADMIN, "changed", { schedule: { cron: "0 9 * * *", timeZone: "Asia/Tokyo" } }, now);
  const request = { job: "changed", from: INSIDE, to: "2026-11-02T12:10+00:00", downstream: false, redo: false };
  const { steps, revision, checklist } = await previewPlan(ADMIN, request, now);
  expect(steps.map(({ action }) => action)).toEqual(["run", "run", "run"]);
  const confirmed = checklist.map(({ item }) => item);
  await startPlan(ADMIN, { ...request, revision, confirmed, reason: "Needed", latestEnv: false, askLead: false }, now);

  const day = (await rowsOf("changed")).filter(({ name }) => name.startsWith("2026-11-02"));
  expect(day.map(({ spanCount, state, planId }) => spanCount ?? (state === "resuming" || planId !== null))).toEqual([
    144,
    true,
    true,
    true,
    141,
  ]);
  expect(await periodsOf("changed")).toHaveLength(MISSED);
});

test("a schedule that reaches back over another's spans adds only its own other times", async () => {
  const now = await afterWeek("denser", { schedule: { cron: "*/10 * * * *", timeZone: "UTC" } });
  await defineJob(ADMIN, "denser", { ...FIVE_MINUTES, since: at(6 * DAY).toISOString() }, now);
  const names = (await periodsOf("denser")).map(({ name }) => name);
  expect([names.length, new Set(names).size]).toEqual([6 * 144 + 288, 6 * 144 + 288]);
});

test("a job that needs another has a row for each time, which follows its period inside a span", async () => {
  await defineJob(ADMIN, "export", FIVE_MINUTES, at(0));
  await defineJob(ADMIN, "load", { schedule: { cron: "0 * * * *", timeZone: "UTC" }, needs: ["export"] }, at(0));
  const now = at(7 * DAY + 30 * MINUTE);
  await pass(now);
  const reasons = async () => (await rowsOf("load")).map(({ reason }) => reason);
  expect(await reasons()).toEqual(Array(168).fill("upstream_stopped"));
  expect((await listAlerts(ADMIN, { job: "load", limit: 10 }, now)).items).toEqual([]);

  await report("export", [{ period: INSIDE, status: "succeeded" }], now);
  expect((await readDecision(ADMIN, { job: "load", period: INSIDE }, now)).upstream).toMatchObject([
    { standing: "done" },
  ]);
  await skipAll("export", now);
  expect((await reasons()).filter((reason) => reason === "upstream_skipped")).toHaveLength(167);
});

test("a job that is far behind gets its newest times and the one that is asked for, and the rest later", async () => {
  await defineJob(ADMIN, "far", FIVE_MINUTES, at(0));
  const [now, period] = [at(100 * DAY), "2027-01-10T12:00+00:00"];
  expect(await readDecision(ADMIN, { job: "far", period }, now)).toMatchObject({ state: "not_started" });
  const early = await periodsOf("far");
  expect(early.length).toBeLessThan(50 * 288);
  expect(early.at(-1)?.name).toBe("2027-02-07T10:00+00:00");

  await pass(now);
  const names = (await periodsOf("far")).map(({ name }) => name);
  expect([names.length, new Set(names).size]).toEqual([100 * 288, 100 * 288]);
});

test("a clock that has gone back takes away the times of a span that have not come, and only those", async () => {
  const now = Date.now();
  await defineJob(ADMIN, "fast", FIVE_MINUTES, new Date(now - DAY));
  await pass(new Date(now + 2 * DAY));
  await pullBack({ ms: 2 * DAY, leapt: true });

  const open = (await periodsOf("fast")).filter(({ verdict }) => verdict !== "closed no_runs");
  const latest = open.at(-1)!.slot;
  expect(latest).toBeLessThanOrEqual(Date.now());
  expect(latest).toBeGreaterThan(now - 5 * MINUTE);
  expect(open.map(({ slot }) => (latest - slot) / (5 * MINUTE))).toEqual([...open.keys()].reverse());
  expect(open[0]!.slot).toBeLessThan(now - DAY + 5 * MINUTE);

  await pass(new Date(now + 2 * DAY));
  const names = (await periodsOf("fast")).map(({ name }) => name);
  expect([names.length, new Set(names).size]).toEqual([3 * 288, 3 * 288]);
});
