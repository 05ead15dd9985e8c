import { expect, test } from "vitest";
import { groupIsAlive } from "@/lib/runner/system/process-group";
import { says, waitsFor } from "../support/example-job-host";
import { onCall } from "../support/example-on-call";
import { proxyTo } from "../support/meddling-proxy";
import { PERIOD, setUpJob, stage } from "../support/runner-job";
import { useServer } from "../support/stops";

const server = useServer();

const SAVES = stage("save", "save", 'echo "$RESUMEGATE_PERIOD" >> saved');
const AT_ONCE = { RESUMEGATE_RETRY_SECONDS: "0" };

/** The variables of a host that is cut off from the server while `isDown` says so. */
async function cutOff(isDown = () => true) {
  return { ...AT_ONCE, ...(await proxyTo(server.url, async (_, forward) => (isDown() ? "drop" : forward()))) };
}

test("with the server killed, twenty starts of a new job run it once, and the records arrive later in the right period", async () => {
  const { host } = await setUpJob(server, "down", {
    schedule: { cron: "0 0 1 6 *", timeZone: "Asia/Tokyo" },
    period: { unit: "day", offset: -1 },
    stages: [SAVES, stage("post", "external", says({ effect: { state: "confirmed" } }))],
  });
  await server.kill("SIGKILL");
  const starts = await Promise.all(Array.from({ length: 20 }, () => host.run(["run", "down"], AT_ONCE)));
  const [later, flushed] = [await host.run(["run", "down"], AT_ONCE), await host.run(["flush"], AT_ONCE)];
  await server.restart();

  expect(starts.map(({ code }) => code).sort()).toEqual([0, ...Array(19).fill(75)]);
  expect(later).toMatchObject({ code: 75, output: expect.stringContaining("already done") });
  expect(flushed).toMatchObject({ code: 1, output: expect.stringContaining("could not be sent") });
  expect(await host.run(["flush"])).toMatchObject({ code: 0 });
  expect(await host.run(["flush"])).toEqual({ code: 0, output: "" });

  const { period } = await server.ok("GET", "/jobs/down/current-period");
  expect(host.lines("saved")).toEqual([period]);
  const { state, runs } = await onCall(server.api, "down", period).decision();
  expect([state, runs.length]).toEqual(["ok", 21]);
}, 300_000);

test("on a day off, a host that is cut off works on that day's period, and its file keeps the job's calendar", async () => {
  const schedule = { cron: "0 0 1 1 *", timeZone: "Asia/Tokyo" };
  const settings = { period: { unit: "day", offset: 0 }, stages: [SAVES] };
  const { host } = await setUpJob(server, "new-year", { ...settings, schedule: { ...schedule, calendar: "jp" } });
  expect(await host.run(["run", "new-year"], await cutOff())).toMatchObject({ code: 0 });
  expect(await host.run(["flush"])).toMatchObject({ code: 0 });
  host.configure({ "new-year": { ...settings, schedule } });
  expect(await host.run(["run", "new-year"])).toMatchObject({ code: 75 });

  const { period } = await server.ok("GET", "/jobs/new-year/current-period");
  expect(host.lines("saved")).toEqual([period]);
  expect(await onCall(server.api, "new-year", period).decision()).toMatchObject({ state: "ok", dueAt: null });
  expect((await server.ok("GET", "/jobs/new-year")).schedule).toEqual({ ...schedule, calendar: "jp" });
});

test("the next start sends what waits before it asks for its lease", async () => {
  const { host, args, person } = await setUpJob(server, "next", { stages: [SAVES] });
  expect(await host.run(args, await cutOff())).toMatchObject({ code: 0 });
  expect(await host.run(args)).toMatchObject({ code: 75 });
  expect([host.lines("saved"), await person.verdict()]).toEqual([[PERIOD], "ok/reported"]);
});

test("a lease that was granted without knowing of an offline run is given back", async () => {
  const { host, args, person } = await setUpJob(server, "unaware", { stages: [SAVES] });
  await host.run(args, await cutOff());
  const noRecords = await proxyTo(server.url, async (path, forward) =>
    path.endsWith("/records") ? "drop" : forward(),
  );
  expect(await host.run(args, { ...AT_ONCE, ...noRecords })).toMatchObject({ code: 75 });
  await host.run(["flush"]);
  expect([host.lines("saved"), await person.verdict()]).toEqual([[PERIOD], "ok/reported"]);
});

test("a killed run holds its own period and no other, and the agent sends its journal and probes it", async () => {
  const save = stage("save", "save", `echo $$ >> began; ${waitsFor("go")}`);
  const { host, args, person } = await setUpJob(server, "killed", { silenceSeconds: 2, stages: [save] });
  const [offline, next] = [await cutOff(), ["run", "killed", "--period=next"]];
  const run = host.start(args, offline);
  await expect.poll(() => host.lines("began")).toHaveLength(1);
  expect(await host.run(next, offline)).toMatchObject({ code: 75, output: expect.stringContaining("still running") });
  await run.stop("SIGKILL");
  host.write("go");
  await expect.poll(() => groupIsAlive(Number(host.lines("began")[0]))).toBe(false);

  expect(await host.run(args, offline)).toMatchObject({
    code: 75,
    output: expect.stringContaining("may have written"),
  });
  expect(await host.run(next, offline)).toMatchObject({ code: 0 });
  await host.startAgent();
  await expect.poll(person.verdict).toBe("unknown/silent");
  await expect.poll(person.findings).toContain("process absent");
});

test("what the server last said against a period holds while it is out of reach", async () => {
  const { host, args } = await setUpJob(server, "told", { stages: [SAVES] });
  await server.ok("POST", "/records", { body: { job: "told", period: PERIOD, runId: "other", status: "running" } });
  expect(await host.run(args)).toMatchObject({ code: 75 });
  expect(await host.run(args, await cutOff())).toMatchObject({ code: 75 });
  expect(host.lines("saved")).toEqual([]);
});

test("offline: hold writes nothing and says so, and a resume does not start", async () => {
  const { host, args, person } = await setUpJob(server, "held", {
    offline: "hold",
    stages: [stage("fetch", "input", ":"), SAVES],
  });
  const offline = await cutOff();
  expect(await host.run(args, offline)).toMatchObject({ code: 2, output: expect.stringContaining("wrote nothing") });
  await host.run(["flush"]);
  expect(await person.verdict()).toBe("stopped_at_input/write_refused");

  const orderId = await person.resume();
  expect(await host.run(["resume", orderId], offline)).toMatchObject({ code: 1 });
  expect(host.lines("saved")).toEqual([]);
  expect(await host.run(["resume", orderId])).toMatchObject({ code: 0 });
  expect(host.lines("saved")).toEqual([PERIOD]);
});

test.each([
  ["run", 0, "ok/reported"],
  ["hold", 2, "stopped_at_input/write_refused"],
])("a run with offline: %s that loses the server half-way exits with %i", async (offline, code, verdict) => {
  const stages = [stage("fetch", "input", "echo 1 > cut"), SAVES];
  const { host, args, person } = await setUpJob(server, `half-${offline}`, { offline, stages });
  expect(await host.run(args, await cutOff(() => host.lines("cut").length > 0))).toMatchObject({ code });
  expect(host.lines("saved")).toHaveLength(code ? 0 : 1);
  await host.run(["flush"]);
  expect(await person.verdict()).toBe(verdict);
});

test("a run needs neither the journal nor the server, and says so where it had neither", async () => {
  const { host, args, person } = await setUpJob(server, "no-disk", { stages: [SAVES] });
  host.write(".resumegate", "a file where the folder should be");
  const neither = await host.run(["run", "no-disk", "--period=other"], await cutOff());
  expect(neither).toMatchObject({ code: 3, output: expect.stringContaining("could not be recorded") });
  expect(await host.run(args)).toMatchObject({ code: 0 });
  expect([host.lines("saved"), await person.verdict()]).toEqual([["other", PERIOD], "ok/reported"]);
});

test("a record that the server rejects is named, holds up no other, and its outline gets through", async () => {
  const noted = stage("save", "save", `test "$RESUMEGATE_PERIOD" = next || ${says({ note: "poison" })}`);
  const { host, args, person } = await setUpJob(server, "rejected", { stages: [noted] });
  for (const start of [args, ["run", "rejected", "--period=next"]]) await host.run(start, await cutOff());
  const picky = await proxyTo(server.url, async (_, forward, body) =>
    body.includes("poison") ? Response.json({ code: "too_large", detail: "Too large." }, { status: 413 }) : forward(),
  );

  expect(await host.run(["flush"], picky)).toMatchObject({
    code: 1,
    output: expect.stringMatching(/stays in .*Too large/),
  });
  expect(await host.run(["flush"], picky)).toEqual({ code: 0, output: "" });
  expect(await person.decision()).toMatchObject({
    state: "ok",
    runs: [{ notes: [expect.stringContaining("outline")] }],
  });
  expect(await onCall(server.api, "rejected", "next").verdict()).toBe("ok/reported");
});
