import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { API_KEY, BUSINESS_DATA, lineOf, node, report, startN8n, to } from "../support/n8n";
import { newN8n } from "../support/n8n-source";
import { periodOf, periodsOf, useServer } from "../support/stops";

const server = useServer();
const alertsOf = async (job: string) =>
  (await server.ok("GET", "/alerts")).items.filter((each: any) => each.job === job);

test("adding tries the key, names what is wrong, and never shows the key again", async () => {
  const n8n = await startN8n();
  onTestFinished(n8n.stop);
  const body = { name: "tried", url: `${n8n.url}/api/v1/`, apiKey: API_KEY, timeZone: "UTC" };
  const refusal = async (change: object) =>
    (await server.api("POST", "/n8n", { body: { ...body, ...change } })).json.detail;
  expect(await refusal({})).toBe("The API key sees no workflow.");
  n8n.publish("tried");
  expect(await refusal({ apiKey: "wrong" })).toContain("refused the API key");
  expect(await refusal({ url: `${n8n.url}/elsewhere` })).toContain("no public API");
  expect(await refusal({ timeZone: "Mars" })).toContain("timeZone");

  const added = await server.ok("POST", "/n8n", { body });
  expect(await refusal({})).toContain("Another n8n has this name");
  await expect.poll(async () => (await server.ok("GET", `/n8n/${added.id}`)).status, { timeout: 10_000 }).toBe("ok");
  const shown = await Promise.all([`/n8n/${added.id}`, "/sources", "/audit"].map((path) => server.ok("GET", path)));
  expect(JSON.stringify([added, shown])).not.toContain(API_KEY);
  const { token } = await server.person("lead");
  expect([shown[0].settings.url, (await server.ok("GET", `/n8n/${added.id}`, { token })).settings]).toEqual([
    n8n.url,
    null,
  ]);
  const moved = await server.api("PATCH", `/n8n/${added.id}`, { body: { url: `${n8n.url}/other` } });
  expect(moved.json.detail).toContain("Enter the key again");
  await server.ok("PATCH", `/n8n/${added.id}`, { body: { timeZone: "Asia/Tokyo" } });
  await server.ok("DELETE", `/sources/${added.id}`);
});

test("the first sync pages nobody, a second adds nothing, and no business data is kept", async () => {
  const { job, sync, run } = await newN8n(server, report(), (n8n, job) => n8n.execute(job, { fails: "Notify" }));
  const old = periodOf(server, job, "1");
  await sync();
  expect([await old.verdict(), (await old.records()).length]).toEqual(["unknown/partial_write", 1]);
  expect((await old.decision()).runs[0]).toMatchObject({ failedStage: "Notify", finished: ["Fetch", "Save"] });
  expect(await alertsOf(job)).toEqual([]);
  await run({ fails: "Save" });
  expect(await alertsOf(job)).toHaveLength(1);

  const files = readdirSync(server.dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ name }) => readFileSync(join(server.dataDir, name), "latin1")).join();
  const everything = stored + JSON.stringify([await old.records(), await old.decision()]);
  expect([BUSINESS_DATA, API_KEY, "Service unavailable"].map((text) => everything.includes(text))).toEqual([
    false,
    false,
    true,
  ]);
});

test("it pages through workflows and executions, and a slow run is not lost behind later ones", async () => {
  const { n8n, id, job, sync, run } = await newN8n(server);
  const slow = await run({ status: "running" });
  expect(await slow.verdict()).toBe("running/running");
  n8n.pageSize = 2;
  for (const suffix of "abcd") n8n.publish(job + suffix);
  for (let count = 0; count < 105; count++) n8n.execute(job);
  await sync();
  await sync();
  n8n.end(slow.execution, { fails: "Fetch" });
  await sync();
  expect((await slow.decision()).runs).toMatchObject([{ status: "failed", failedStage: "Fetch", contradictions: [] }]);
  expect([(await periodsOf(server, job)).length, (await server.ok("GET", `/n8n/${id}`)).workflows.length]).toEqual([
    106, 5,
  ]);
});

test("an execution that waits or is queued is found, though n8n lists it nowhere", async () => {
  const { n8n, job, sync, run } = await newN8n(server);
  const queued = n8n.execute(job, { status: "new" });
  n8n.execute(job);
  const waiting = await run({ status: "waiting" });
  expect([await waiting.verdict(), await periodOf(server, job, `${queued}`).verdict()]).toEqual([
    "running/running",
    "running/running",
  ]);
  n8n.end(waiting.execution);
  await sync();
  expect(await waiting.verdict()).toBe("ok/reported");
});

test("crashed, cancelled and pruned executions are unknown", async () => {
  const { n8n, sync, run } = await newN8n(server);
  const [crashed, cancelled, pruned] = [
    await run({ status: "running" }),
    await run({ status: "canceled" }),
    await run({ status: "running" }),
  ];
  // By a clock that is behind ours.
  n8n.end(crashed.execution, { status: "crashed", at: Date.now() - 60_000 });
  n8n.executions.delete(pruned.execution);
  await sync();
  for (const stop of [crashed, cancelled, pruned]) expect(await stop.verdict()).toBe("unknown/reported_unknown");
  expect((await pruned.decision()).runs[0].reason).toContain("no longer has");
});

test("a manual execution and its retry are no runs, and are shown as evidence", async () => {
  const { job, run, workflow } = await newN8n(server);
  const { execution } = await run({ mode: "manual", fails: "Notify" });
  await run({ retryOf: execution });
  expect(await periodsOf(server, job)).toEqual([]);
  expect((await workflow()).fromEditor).toMatchObject([
    { id: 1, status: "error" },
    { id: 2, status: "success" },
  ]);
});

test("a success is not green where a node went on after an error, or the items ran out", async () => {
  const graph = report();
  graph.nodes[2].onError = "continueRegularOutput";
  const { run, confirm } = await newN8n(server, graph);
  await confirm();
  expect(await (await run({ passes: "Save" })).verdict()).toBe("unknown/reported_unknown");
  expect(await (await run({ passes: "Save", fails: "Notify" })).verdict()).toBe("unknown/reported_unknown");
  expect(await (await run({ empty: "Fetch" })).verdict()).toBe("stopped_at_input/empty_input");
  await confirm(undefined, { emptyIsFine: true });
  expect(await (await run({ empty: "Fetch" })).verdict()).toBe("ok/nothing_to_do");
  expect(await (await run({ empty: "Save" })).verdict()).toBe("saved_not_notified/delivery_unknown");
  expect(await (await run({ passes: "Fetch" })).verdict()).toBe("ok/reported");
});

test("an empty or broken reply is a fault, and nothing is lost when it is mended", async () => {
  const { n8n, job, sync } = await newN8n(server);
  const failed = n8n.execute(job, { fails: "Fetch" });
  n8n.hidden.add(job);
  expect(await sync()).toMatchObject({ status: "error", fault: "The API key sees no workflow." });
  n8n.hidden.clear();
  n8n.trouble = (response) => response.end("<html>");
  expect((await sync()).fault).toContain("not whole JSON");
  n8n.trouble = (response) => response.end('{"data":[{}]}');
  expect((await sync()).fault).toContain("not understood");
  n8n.trouble = null;
  expect((await sync()).status).toBe("ok");
  expect((await periodOf(server, job, `${failed}`).decision()).runs).toHaveLength(1);
});

test("a workflow that the key loses sight of is a fault, and its runs are read when it is back", async () => {
  const { n8n, job, sync } = await newN8n(server, report(), (n8n, job) => n8n.publish(`${job} too`));
  n8n.hidden.add(job);
  n8n.execute(job);
  n8n.pageSize = 1;
  for (let count = 0; count < 3; count++) {
    n8n.execute(`${job} too`);
    expect(await sync()).toMatchObject({ status: "error", fault: expect.stringContaining(job) });
  }
  n8n.hidden.clear();
  expect((await sync()).status).toBe("ok");
  expect(await periodsOf(server, job)).toHaveLength(1);
  n8n.workflows.delete(job);
  await server.ok("POST", `/jobs/${job}/pause`, { body: {} });
  expect((await sync()).status).toBe("ok");
});

test("IDs that start again are a fault, not known executions", async () => {
  const { n8n, sync, run } = await newN8n(server);
  const { execution } = await run({ at: Date.now() - 60_000 });
  n8n.executions.get(execution).startedAt = new Date();
  expect((await sync()).fault).toContain("set up again");
});

test("the schedule trigger becomes the schedule, and switching the workflow off does not silence it", async () => {
  const parameters = { rule: { interval: [{ triggerAtHour: 9 }] } };
  const { n8n, job, sync, run } = await newN8n(server, report(node("Daily", "scheduleTrigger", { parameters })));
  await run({ at: Date.parse("2026-10-02T00:00:20Z") });
  n8n.workflows.get(job).active = false;
  await sync();
  expect(await server.ok("GET", `/jobs/${job}`)).toMatchObject({
    schedule: { cron: "0 9 * * *", timeZone: "Asia/Tokyo" },
    paused: false,
  });
  expect((await periodsOf(server, job))[0]).toMatchObject({
    period: expect.stringContaining("2026-10-02T09:00"),
    state: "ok",
  });
});

test("a start late in its minute belongs to that minute's slot", async () => {
  const parameters = { rule: { interval: [{ field: "minutes", minutesInterval: 1 }] } };
  const { job, run } = await newN8n(server, report(node("Often", "scheduleTrigger", { parameters })));
  await run({ at: Date.parse("2026-10-02T00:00:50Z") });
  expect((await periodsOf(server, job))[0].period).toBe("2026-10-02T09:00+09:00");
});

test("a workflow that loops is one stage, and a retry in n8n carries out its order", async () => {
  const graph = lineOf(node("Start", "webhook"), node("Fetch"), node("Save"), node("Notify"));
  graph.connections.Notify = { main: [to("Fetch")] };
  const { n8n, job, run } = await newN8n(server, graph);
  const stop = await run({ fails: "Save" });
  expect(await server.ok("GET", stop.jobPath)).toMatchObject({
    stages: [{ name: "run", kind: "save" }],
    resumeWay: "by_hand",
  });
  expect((await server.api("POST", `/jobs/${job}/nodes`, { body: { line: "x", kinds: [] } })).status).toBe(409);
  await stop.answer({ not_running: "yes", "done:run": "no" });
  await stop.post("/resumes", { fromStage: "run" });
  await run({ retryOf: stop.execution });
  expect([await stop.verdict(), n8n.retries]).toEqual(["ok/reported", []]);
});
