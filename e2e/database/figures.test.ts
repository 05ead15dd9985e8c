import { randomBytes, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readHeader } from "@/lib/platform/database/backup-file";
import { read, write } from "@/lib/platform/database/database";
import { command, newPlace } from "../support/backups";
import { dayBefore, newChain, since } from "../support/chain";
import { ON_POSTGRESQL } from "../support/database";
import { scrapeCounters, untilAddedUp } from "../support/figures";
import { besideServer } from "../support/retention";
import type { TestServer } from "../support/server";
import { ago, newJob, newStop, periodOf, timedOut, useServer } from "../support/stops";

const server = useServer();
const DAY = 86_400;
const ran = (secondsAgo: number, seconds: number, status = "succeeded") => ({
  status,
  startedAt: ago(secondsAgo),
  lastSeenAt: ago(secondsAgo - seconds),
  ...(status === "failed" && { failedStage: "fetch" }),
});
const stats = (query: Record<string, string>, on: TestServer = server) => on.ok("GET", "/stats", { query });
const figures = async (job: string, more = {}) => (await stats({ job, ...more })).items[0];
/** Long enough to be read by the week. */
const YEAR = { from: dayBefore(365), to: dayBefore(0) };

describe("the figures are exact at once", () => {
  test("after a record, with a range or without one", async () => {
    const { key } = await newStop(server);
    await periodOf(server, key.job, "done").record({ status: "succeeded" });
    await periodOf(server, key.job, "at work").record({ status: "running" });
    for (const range of [{}, YEAR, { from: ago(3600) }, { to: ago(-60) }, { from: "", to: "", tag: "" }])
      expect(await figures(key.job, range)).toMatchObject({ periods: 3, ok: 1, stopped: 1, successRate: 0.5 });
    expect(await figures(key.job, { to: ago(DAY) })).toMatchObject({ periods: 0, successRate: null });
  });

  test("after late records, a void, a closure and its reopening, in a week that has been added up", async () => {
    const job = await newJob(server);
    const [long, late] = ["long", "late"].map((name) => periodOf(server, job.key.job, name));
    await job.record(ran(60 * DAY, 60));
    await long!.record(ran(60 * DAY, 1800));
    const after = async (change: () => Promise<unknown>) => {
      await untilAddedUp(server);
      await change();
      return figures(job.key.job, YEAR);
    };

    expect(await after(() => late!.record(ran(60 * DAY, 5, "failed")))).toMatchObject({
      periods: 3,
      stopped: 1,
      duration: { count: 3, longestSeconds: expect.closeTo(1800, 1) },
    });
    const [{ id }] = await long!.records();
    expect(await after(() => server.ok("POST", `/records/${id}/void`, { body: { reason: "wrong" } }))).toMatchObject({
      periods: 2,
      duration: { count: 2, longestSeconds: expect.closeTo(60, 1) },
    });
    expect(await after(() => late!.post("/closures", { as: "by_hand" }))).toMatchObject({
      stopped: 0,
      closed: 1,
      successRate: 0.5,
      recover: { count: 1 },
    });
    expect(await after(() => late!.post("/reopenings"))).toMatchObject({
      stopped: 1,
      everStopped: 1,
      acknowledge: { count: 1 },
      recover: { count: 0 },
    });
  });

  test("after an earlier run takes its period to another week", async () => {
    const job = await newJob(server);
    await job.record(ran(60 * DAY, 60));
    await untilAddedUp(server);
    await job.record({ runId: "earlier", ...ran(90 * DAY, 60, "failed") });
    for (const addedUp of [false, true]) {
      if (addedUp) await untilAddedUp(server);
      expect(await figures(job.key.job, YEAR)).toMatchObject({ periods: 1, recovered: 1, runs: 2 });
      expect(await figures(job.key.job, { ...YEAR, from: dayBefore(75) })).toMatchObject({ periods: 0 });
    }
  });

  test("after a run is moved, and after an import", async () => {
    const { key } = await newJob(server, { ...since(0), since: undefined, graceSeconds: 3600 });
    const [from, to] = [dayBefore(40), dayBefore(60)];
    const times = { startedAt: `${from}T00:00:05Z`, lastSeenAt: `${from}T00:01:05Z`, status: "succeeded" };
    await server.ok("POST", "/records", { body: { job: key.job, runId: "a", ...times } });
    await untilAddedUp(server);
    const move = { job: key.job, period: from, runId: "a", toPeriod: to, reason: "It worked on that day." };
    await server.ok("POST", "/runs/move", { body: move });
    expect(await figures(key.job, { ...YEAR, from: dayBefore(50) })).toMatchObject({ periods: 0 });
    expect(await figures(key.job, YEAR)).toMatchObject({ periods: 1, ok: 1 });

    await untilAddedUp(server);
    await server.ok("POST", "/imports", { raw: JSON.stringify({ job: key.job, period: from, runId: "b", ...times }) });
    expect(await figures(key.job, YEAR)).toMatchObject({ periods: 2, ok: 2 });
  });
});

describe("a stop", () => {
  test("that a late record disproves does not count, unless a person has responded to it", async () => {
    const { key } = await newJob(server, { ...since(3), graceSeconds: 600 });
    const [disproved, taken, late] = [3, 2, 1].map((days) => periodOf(server, key.job, dayBefore(days)));
    const at = ({ key }: any, time: string) => ({ status: "succeeded", startedAt: `${key.period}T${time}Z` });
    await disproved!.record(at(disproved, "00:00:01"));
    await late!.record(at(late, "02:00:00"));
    await server.ok("POST", "/stops/take", { body: taken!.key });
    await taken!.record(at(taken, "00:00:01"));
    expect(await figures(key.job, { to: dayBefore(1) })).toMatchObject({
      ok: 3,
      firstTime: 1,
      stopsByState: { not_started: 2 },
      acknowledge: { count: 1 },
    });
  });

  test("counts for the job that stopped, and not for one that waits for it", async () => {
    const chain = await newChain(server, { extract: {}, load: { needs: ["extract"] } });
    await chain.at("extract", "2026-10-02").record({ status: "failed" });
    await chain.lease("load", "2026-10-02");
    expect(await figures(chain.name("extract"))).toMatchObject({ everStopped: 1, successRate: 0 });
    const unrated = { periods: 1, everStopped: 0, successRate: null };
    expect(await figures(chain.name("load"))).toMatchObject({ ...unrated, stopped: 1, waiting: 1 });
    for (const job of ["extract", "load"]) await chain.at(job, "2026-10-02").post("/closures", { as: "skipped" });
    expect(await figures(chain.name("load"))).toMatchObject({ ...unrated, closed: 1 });
  });

  test("is counted for a success outside its range, which has recovered once a person accepts it", async () => {
    const job = await newJob(server);
    await server.ok("PUT", `${job.jobPath}/expected-ranges`, { body: { durationSeconds: { min: 400, max: 3600 } } });
    await job.record(ran(2, 2));
    expect(await figures(job.key.job)).toMatchObject({ ok: 0, stopped: 1, successRate: 0 });
    await job.post("/verifications");
    expect(await figures(job.key.job)).toMatchObject({ ok: 1, firstTime: 0, recover: { count: 1 } });
  });

  test("is counted for a disputed success, and not for a failed start after a success", async () => {
    const job = await newJob(server);
    await job.record(ran(900, 60));
    await job.record({ runId: "b", ...ran(600, 1, "failed") });
    expect(await figures(job.key.job)).toMatchObject({ ok: 1, everStopped: 0, runs: 2 });
    await job.post("/disputes");
    expect(await figures(job.key.job)).toMatchObject({ ok: 0, successRate: 0, stopsByState: { unknown: 1 } });
  });
});

test("a renamed job keeps its figures, and an archived one counts only where it is asked for", async () => {
  const tag = randomUUID();
  const [kept, retired] = [await newJob(server, { tags: [tag] }), await newJob(server, { tags: [tag] })];
  for (const job of [kept, retired]) await job.record(ran(900, 60));
  await server.ok("POST", `${kept.jobPath}/rename`, { body: { name: `a ${tag}` } });
  await server.ok("POST", `${retired.jobPath}/archive`, { body: { reason: "No longer needed." } });

  expect(await figures(kept.key.job)).toMatchObject({ job: `a ${tag}`, ok: 1 });
  expect(await stats({ tag })).toMatchObject({ items: [{ job: `a ${tag}` }], total: { ok: 1 } });
  expect((await stats({ tag, archived: "true" })).total.ok).toBe(2);
  expect(await figures(retired.key.job)).toMatchObject({ archived: true, ok: 1 });
});

test.each([
  [{ from: "yesterday" }, 400, "from"],
  [{ to: "2026-02-30" }, 400, "to"],
  [{ from: "2026-10-03T09:00:00" }, 400, "from"],
  [{ from: "2026-10-03", to: "2026-10-01" }, 400, "to"],
  [{ timeZone: "Mars/Olympus" }, 400, "timeZone"],
  [{ job: "nobody" }, 404, undefined],
  [{ from: "1970-01-01", to: "9998-12-31", timeZone: "Pacific/Kiritimati" }, 200, undefined],
  [{ from: "2026-10-03T00:00:00Z", to: "2026-10-03T00:00:00Z" }, 200, undefined],
  [{ tag: "' OR 1=1" }, 200, undefined],
])("%j is answered with %i", async (query, expected, path) => {
  const { status, json } = await server.api("GET", "/stats", { query: query as Record<string, string> });
  expect([status, json.errors?.[0]?.path]).toEqual([expected, path]);
});

test("an earlier release's periods are counted at once, and the same when their figures have been stored", async () => {
  const file = join(
    import.meta.dirname,
    "../releases/0.1.0",
    ON_POSTGRESQL ? "postgresql" : "sqlite",
    "database.backup",
  );
  const place = await newPlace();
  await place.load(file);
  writeFileSync(join(place.dataDir, "secret"), (await readHeader(file)).secret!);
  const upgraded = await place.serve({ RESUMEGATE_RETENTION_DAYS: "0" });
  const listed = (await upgraded.ok("GET", "/periods", { query: { limit: 1000 } })).items as any[];
  const ok = listed.filter(({ state }) => state === "ok").length;
  expect(ok).toBeGreaterThan(0);
  expect((await stats({}, upgraded)).total.ok).toBe(ok);

  await untilAddedUp(upgraded);
  const stored = await stats({ to: ago(60) }, upgraded);
  expect(stored.total.everStopped).toBeGreaterThan(stored.total.stopped - stored.total.waiting);
  await besideServer(upgraded, () =>
    write(async (tx) => {
      await tx.period.updateMany({ data: { figures: null } });
      await tx.figureWeek.updateMany({ data: { tally: null } });
    }),
  );
  expect(await stats({ to: stored.to }, upgraded)).toEqual(stored);
});

test("a restored backup has the figures of its time", async () => {
  const place = await newPlace();
  const first = await place.serve();
  const job = await newJob(first);
  await job.record(ran(60 * DAY, 60));
  await periodOf(first, job.key.job, "stopped").record(timedOut());
  await untilAddedUp(first);
  const file = join(place.dataDir, "copy.backup");
  expect(await command(place.env, "backup", file)).toMatchObject({ code: 0 });
  await periodOf(first, job.key.job, "forgotten").record(ran(60 * DAY, 60));
  await first.kill("SIGTERM");

  expect(await command(place.env, "restore", "--replace", file)).toMatchObject({ code: 0 });
  expect((await stats(YEAR, await place.serve())).total).toMatchObject({ periods: 2, ok: 1, stopped: 1 });
});

describe("Prometheus's counters", () => {
  test("count each event once, leave imports out, and fall neither for a void nor at a restart", async () => {
    const own = await (await newPlace()).serve();
    const [done, stop] = [await newJob(own), await newJob(own)];
    const success = { ...ran(900, 45), costUsd: 0.25 };
    for (const record of [{ status: "running", lastSeenAt: ago(890) }, success, success]) await done.record(record);
    await stop.record(timedOut());
    await own.ok("POST", "/stops/take", { body: stop.key });
    await stop.post("/closures", { as: "by_hand" });
    await own.ok("POST", "/imports", { raw: JSON.stringify({ job: "old", runId: "a", ...ran(DAY, 5, "failed") }) });

    const counted = await scrapeCounters(own);
    expect(counted).toMatchObject({
      'runs_total{result="ok"}': 1,
      'runs_total{result="stopped"}': 1,
      'stops_total{state="saved_not_notified"}': 1,
      'stops_total{state="stopped_at_input"}': 0,
      cost_usd_total: 0.25,
      'run_duration_seconds_bucket{le="30"}': 0,
      'run_duration_seconds_bucket{le="60"}': 1,
      'run_duration_seconds_bucket{le="+Inf"}': 2,
      run_duration_seconds_sum: expect.closeTo(345, 1),
      'stop_acknowledge_seconds_bucket{le="300"}': 0,
      'stop_acknowledge_seconds_bucket{le="900"}': 1,
      stop_recover_seconds_count: 1,
    });
    for (const { id } of await done.records()) await own.ok("POST", `/records/${id}/void`, { body: { reason: "no" } });
    await own.restart();
    expect(await scrapeCounters(own)).toEqual(counted);
  });

  test("never fall while rows are merged, and are the same from each server, as the figures are", async () => {
    const place = await newPlace();
    const env = { RESUMEGATE_SECRET: randomBytes(24).toString("hex") };
    const a = await place.serve(env);
    const b = ON_POSTGRESQL ? await place.serve(env) : a;
    const RUNS = 120;
    let [seen, sending] = [0, true];
    const watching = (async () => {
      for (let turn = 0; sending; turn += 1) {
        const count = (await scrapeCounters(turn % 2 ? a : b))['runs_total{result="ok"}']!;
        expect(count).toBeGreaterThanOrEqual(seen);
        seen = count;
      }
    })();
    const send = async (to: TestServer, first: number) => {
      for (let at = first; at < RUNS; at += 2)
        await periodOf(to, `job ${at % 3}`, `period ${at}`).record(ran((50 + (at % 20)) * DAY, 10));
    };
    // On one server, records that arrive together would share a row.
    await (a === b ? send(a, 0).then(() => send(a, 1)) : Promise.all([send(a, 0), send(b, 1)]));
    await besideServer(a, () => expect.poll(() => read().counterStep.count()).toBeLessThan(RUNS));
    sending = false;
    await watching;

    await untilAddedUp(a);
    for (const each of [a, b]) {
      expect((await scrapeCounters(each))['runs_total{result="ok"}']).toBe(RUNS);
      expect((await stats(YEAR, each)).total).toMatchObject({ periods: RUNS, ok: RUNS });
    }
  });
});
