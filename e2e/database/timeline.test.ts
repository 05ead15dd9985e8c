import { expect, test } from "vitest";
import { ago, newJob, newStop, periodOf, timedOut, useServer } from "../support/stops";

const server = useServer();
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];

const timeline = (query) => server.ok("GET", "/timeline", { query });
const rowOf = async ({ key }, query) => (await timeline(query)).jobs.find(({ job }) => job === key.job);
const names = (row) => row.periods.map(({ period }) => period);
const ran = (began: number, ended: number, status = "succeeded") => ({
  status,
  startedAt: ago(began),
  lastSeenAt: ago(ended),
});

/** A job that was due every minute of the last hours, with a run for each minute that `recordAt` gives one for. */
async function everyMinute(minutes: number, recordAt: (minute: number) => object | null) {
  const first = Math.floor(Date.now() / 60_000 - minutes - 5) * 60_000;
  const at = (minute: number, seconds = 0) => new Date(first + minute * 60_000 + seconds * 1000).toISOString();
  const schedule = { cron: "* * * * *", timeZone: "UTC" };
  const job = await newJob(server, { schedule, period: { unit: "slot", offset: 0 }, since: at(0), graceSeconds: 50 });
  const records = Array.from({ length: minutes }, (_, minute) => {
    const fields = recordAt(minute);
    const run = { job: job.key.job, runId: `run ${minute}`, startedAt: at(minute, 1), lastSeenAt: at(minute, 4) };
    return fields ? [{ ...run, status: "succeeded", ...fields }] : [];
  });
  await server.ok("POST", "/records", { body: records.flat() });
  return { ...job, at, window: { from: at(0), to: at(minutes) } };
}

test("it gives when a period was due, how long it ran, where it stopped and its resume", async () => {
  const due = new Date(Math.floor(Date.now() / 60_000 - 20) * 60_000);
  const schedule = { cron: `${due.getUTCMinutes()} ${due.getUTCHours()} * * *`, timeZone: "UTC" };
  const definition = { schedule, period: { unit: "day", offset: 0 }, since: ago(HOUR), graceSeconds: HOUR };
  const stop = await newJob(server, { ...definition, resume: { via: "agent" } }, due.toISOString().slice(0, 10));
  const failure = timedOut();
  await stop.record(failure);
  const stopped = { at: failure.lastSeenAt, state: "saved_not_notified", stage: "notify" };
  const firstRun = { startedAt: failure.startedAt, seconds: expect.closeTo(300, 0), state: "saved_not_notified" };
  expect(await rowOf(stop, { from: ago(HOUR) })).toMatchObject({
    group: "open",
    open: { period: stop.key.period, count: 1 },
    periods: [{ dueAt: due.toISOString(), runs: [firstRun], stops: [stopped] }],
  });

  await stop.answer();
  const { orderId } = (await stop.post("/resumes", { fromStage: "notify" })).json;
  const { claim } = await server.ok("POST", `/orders/${orderId}/claim`, { body: { agent: "host" } });
  await server.ok("POST", `/orders/${orderId}/start`, { body: { claim, runId: "b" } });
  await stop.record({ runId: "b", orderId, status: "succeeded", external: "confirmed" });
  expect(await rowOf(stop, { from: ago(HOUR) })).toMatchObject({
    group: "settled",
    periods: [
      {
        state: "ok",
        runs: [firstRun, { state: "ok", resume: true }],
        stops: [stopped],
        resumes: [{ fromStage: "notify" }],
      },
    ],
  });
});

test("what needs the reader comes first, and an older open stop is not hidden by a good night", async () => {
  const tags = ["order"];
  const [idle, fine, settled, old] = [
    await newJob(server, { tags }),
    await newJob(server, { tags }),
    await newStop(server, { tags }),
    await newJob(server, { tags }),
  ];
  const urgent = await newStop(server, { tags, urgent: true });
  await fine.record(ran(90, 30));
  await settled.post("/closures", { as: "skipped" });
  const rows = [{ ...old.key, runId: "a", failedStage: "fetch", ...ran(9 * DAY, 9 * DAY - 5, "failed") }];
  await server.ok("POST", "/imports", { raw: rows.map((row) => JSON.stringify(row)).join("\n") });
  await old.record({ period: "tonight", runId: "b", ...ran(90, 30) });

  const { jobs, counts, periods } = await timeline({ from: ago(HOUR), tag: "order" });
  expect(jobs.map(({ job }) => job)).toEqual([urgent, old, settled, fine, idle].map(({ key }) => key.job));
  expect([counts, periods]).toEqual([{ open: 2, settled: 1, active: 1, idle: 1 }, 4]);
  expect(jobs[1]).toMatchObject({ open: { period: old.key.period }, periods: [{ period: "tonight" }] });
});

test("a run that began before the window belongs to it, however long before, and one that had ended does not", async () => {
  const job = await newJob(server, { silenceSeconds: 7 * DAY, maxDurationSeconds: 7 * DAY });
  const [from, to] = [5 * HOUR, 4 * HOUR];
  const runs = {
    "ended before": ran(from + 20 * MINUTE, from + MINUTE),
    "ended inside": ran(from + 10 * MINUTE, from - MINUTE),
    "began days before": ran(3 * DAY, from - MINUTE),
    "spans it": ran(2 * DAY, MINUTE),
    "still running": ran(DAY, DAY, "running"),
    "began after": ran(to - MINUTE, MINUTE),
  };
  for (const [period, run] of Object.entries(runs)) await job.record({ period, runId: period, ...run });
  const row = await rowOf(job, { from: ago(from), to: ago(to) });
  expect(names(row)).toEqual(["began days before", "spans it", "still running", "ended inside"]);
  expect(row.periods[2].runs[0].seconds).toBeGreaterThanOrEqual(DAY);
});

test("a resume or a second run of an old period belongs to the window that it happened in", async () => {
  const [resumed, rerun] = [await newJob(server), await newJob(server)];
  await resumed.record({ ...timedOut(), ...ran(20 * DAY, 20 * DAY - 60, "failed") });
  await resumed.answer();
  expect((await resumed.post("/resumes", { fromStage: "notify" })).status).toBe(201);
  await rerun.record({ failedStage: "fetch", ...ran(20 * DAY, 20 * DAY - 60, "failed") });
  await rerun.record({ runId: "b", ...ran(10 * DAY, 10 * DAY - 60) });

  expect((await rowOf(resumed, { from: ago(HOUR) })).periods).toMatchObject([
    { state: "resuming", resumes: [{ fromStage: "notify" }] },
  ]);
  expect(names(await rowOf(rerun, { from: ago(11 * DAY), to: ago(9 * DAY) }))).toEqual([rerun.key.period]);
  expect(names(await rowOf(rerun, { from: ago(15 * DAY), to: ago(14 * DAY) }))).toEqual([]);
});

test("a failure is drawn even where its records came together with the success after it", async () => {
  const { key } = await newJob(server);
  const body = [
    { ...key, runId: "a", failedStage: "fetch", ...ran(900, 800, "failed") },
    { ...key, runId: "b", ...ran(700, 600) },
  ];
  await server.ok("POST", "/records", { body });
  expect(await rowOf({ key }, { from: ago(HOUR) })).toMatchObject({
    group: "settled",
    periods: [{ state: "ok", stops: [{ reason: "input_failed", stage: "fetch" }] }],
  });
});

test("dense successes are merged and all counted, while each stop stays a period of its own", async () => {
  const failing = [40, 41, 42, 200];
  const job = await everyMinute(320, (minute) => {
    if (minute === 100) return null;
    return failing.includes(minute) ? { status: "failed", failedStage: "fetch" } : {};
  });
  const recovered = (await rowOf(job, job.window)).periods.find(({ dueAt }) => dueAt === job.at(200));
  await periodOf(server, job.key.job, recovered.period).record({ runId: "again", ...ran(2, 1) });

  const { periods, merged } = await rowOf(job, job.window);
  expect(periods.map(({ dueAt, stops }) => [dueAt, stops.map(({ reason }) => reason)])).toEqual(
    [40, 41, 42, 100, 200].map((minute) => [job.at(minute), [minute === 100 ? "no_start" : "input_failed"]]),
  );
  expect(merged).toHaveLength(16);
  expect(merged.reduce((sum, { count }) => sum + count, 0)).toBe(315);
  expect(merged[0]).toEqual({ state: "ok", reason: "reported", count: 20, from: job.at(0), to: job.at(19) });

  const closer = await timeline({ job: job.key.job, from: job.at(0), to: job.at(20) });
  expect(closer.jobs).toMatchObject([{ merged: [], periods: Array(20).fill({ state: "ok", runs: [{ seconds: 3 }] }) }]);
});

test("a job that has missed every start has each drawn, alone or in a band that opens as single stops", async () => {
  const job = await everyMinute(150, (minute) => (minute === 0 ? {} : null));
  const stopped = ({ periods }) => periods.filter(({ stops }) => stops).length;
  const row = await rowOf(job, job.window);
  expect(row.merged.map(({ state }) => state)).toContain("not_started");
  expect(row.merged.reduce((sum, { count }) => sum + count, stopped(row))).toBe(149);

  const closer = await rowOf(job, { job: job.key.job, from: job.at(20), to: job.at(60) });
  const missed = closer.periods.filter(({ dueAt }) => dueAt >= job.at(20));
  expect([stopped({ periods: missed }), closer.merged]).toEqual([40, []]);
});

test("with no window it is last night in the zone that is given", async () => {
  const { from, to } = await timeline({ timeZone: "Asia/Tokyo" });
  expect(from).toMatch(/T09:00:00\.000Z$/);
  const hours = (Date.parse(to) - Date.parse(from)) / 3_600_000;
  expect(hours >= 6 && hours <= 30).toBe(true);
});

test.each([
  [{ from: ago(60), to: ago(120) }, "from"],
  [{ from: ago(40 * DAY) }, "to"],
  [{ to: "tomorrow" }, "to"],
  [{ timeZone: "Mars/Olympus" }, "timeZone"],
  [{ tag: "a\nb" }, "tag"],
])("the query %j is refused", async (query, path) => {
  expect((await server.api("GET", "/timeline", { query })).json.errors[0].path).toBe(path);
});

test("it heads the shift report, holds up no sign-off by changing, and is kept as it was signed", async () => {
  const [stop, fine] = [await newStop(server, { tags: ["signed"] }), await newJob(server, { tags: ["signed"] })];
  const { from, to, seen } = await server.ok("GET", "/shift", { query: { from: ago(HOUR), tag: "signed" } });
  await fine.record(ran(90, 30));
  const { signature } = await server.ok("POST", "/shift/signoff", { body: { from, to, seen, tag: "signed" } });
  await stop.post("/closures", { as: "skipped" });
  expect((await server.ok("GET", "/shift", { query: { id: signature.id } })).timeline.jobs).toMatchObject([
    { job: stop.key.job, group: "open" },
    { job: fine.key.job, group: "active" },
  ]);
});
