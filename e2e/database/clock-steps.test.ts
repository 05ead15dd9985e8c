import { expect, onTestFinished, test, vi } from "vitest";
import { newN8n } from "../support/n8n-source";
import { startReceiver } from "../support/receiver";
import type { TestServer } from "../support/server";
import { PATIENTLY, shiftedServer } from "../support/shifted-server";
import { periodOf, periodsOf, timedOut } from "../support/stops";

vi.setConfig({ testTimeout: 120_000 });

const today = (time: string) => `2027-03-02T${time}:00.000Z`;
const tomorrow = (time: string) => `2027-03-03T${time}:00.000Z`;
const daily = (hour: number) => ({
  schedule: { cron: `0 ${hour} * * *`, timeZone: "UTC" },
  period: { unit: "day", offset: 0 },
  graceSeconds: 300,
});
const FAILED = { status: "failed", failedStage: "fetch" };

async function listening(server: TestServer, rules = {}) {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  await server.ok("POST", "/channels", { body: receiver.channel("ops", rules) });
  const about = (job: string) => () =>
    receiver.messages().flatMap((message) => (message.about?.job === job ? [message.event] : []));
  return { receiver, about };
}

const define = (server: TestServer, job: string, body: object = {}) => server.ok("PUT", `/jobs/${job}`, { body });
const states = async (server: TestServer, job: string) =>
  (await periodsOf(server, job))
    .filter(({ reason }) => reason !== "no_runs")
    .map(({ period, state }) => [period, state]);

test("after a day's step forward and back, missed starts, new stops, reminders and the summary all go on", async () => {
  const { server, stepTo, health } = await shiftedServer(today("10:00"));
  const { receiver, about } = await listening(server, { summaryAt: "09:00" });
  const summaries = () => receiver.messages().filter(({ event }) => event === "summary").length;
  await define(server, "noon", daily(12));
  await periodOf(server, "open", "a").record(FAILED);
  await expect.poll(about("open"), PATIENTLY).toEqual(["opened"]);

  await stepTo(tomorrow("10:01"));
  await expect.poll(about("noon"), PATIENTLY).toEqual(["opened"]);
  await expect.poll(about("open"), PATIENTLY).toEqual(["opened", "escalated"]);
  await expect.poll(summaries, PATIENTLY).toBe(1);
  await stepTo(today("10:02"));

  await periodOf(server, "new", "a").record(FAILED);
  await expect.poll(about("new"), PATIENTLY).toEqual(["opened"]);
  expect(await states(server, "noon")).toEqual([]);
  await expect.poll(about("noon"), PATIENTLY).toEqual(["opened", "recovered"]);
  expect(receiver.messages().find(({ event }) => event === "recovered").title).toBe(
    "No longer counted as a stop: noon",
  );
  expect((await health()).status).toBe("ok");
  expect((await server.ok("GET", "/audit", { query: { action: "clock.set_back" } })).items).toHaveLength(1);
  expect((await server.ok("GET", "/shift", { query: { from: today("09:00") } })).unwatched).toEqual([]);

  await stepTo(today("10:20"));
  await expect.poll(about("open"), PATIENTLY).toEqual(["opened", "escalated", "reminder"]);
  await stepTo(today("12:06"));
  await expect.poll(about("noon"), PATIENTLY).toEqual(["opened", "recovered", "opened"]);
  expect(await states(server, "noon")).toEqual([["2027-03-02", "not_started"]]);
  await stepTo(tomorrow("09:01"));
  await expect.poll(summaries, PATIENTLY).toBe(2);
});

test("what was stored by the fast clock holds nothing back, though the server was restarted in between", async () => {
  const { server, set, stepTo } = await shiftedServer(today("10:00"));
  await define(server, "skipped", daily(12));
  await define(server, "pinged", daily(10));
  await define(server, "gaps", { schedule: { everySeconds: 3600 }, graceSeconds: 60 });
  await define(server, "working", { silenceSeconds: 600 });
  for (const job of ["resting", "lifted"]) await define(server, job);
  await server.ok("POST", "/jobs/resting/pause", { body: { until: today("18:00") } });
  await server.ok("POST", "/jobs/lifted/pause", { body: {} });
  const address = await server.ok("POST", "/jobs/pinged/ping-addresses", { body: {} });
  const signIn = async () => {
    const body = { email: "nobody@example.com", password: "not the password" };
    return (await server.api("POST", "/session", { token: null, body, headers: { origin: server.url } })).status;
  };

  await stepTo(tomorrow("10:01"));
  const skipped = periodOf(server, "skipped", "2027-03-02");
  expect((await skipped.post("/closures", { as: "skipped" })).status).toBe(201);
  await server.ok("POST", "/jobs/lifted/unpause", { body: {} });
  await define(server, "young", daily(12));
  await periodOf(server, "gaps", "a").record({ status: "succeeded" });
  await server.ok("POST", "/leases", { body: { job: "working", period: "a", runId: "a" } });
  expect((await fetch(address.byUuid, { method: "POST" })).status).toBe(200);
  await server.ok("POST", "/orders/wait", { body: { agent: "host", jobs: ["working"], waitSeconds: 0 } });
  await expect.poll(signIn, PATIENTLY).toBe(429);

  await server.kill("SIGTERM");
  await set(today("10:03"));
  await server.restart();
  expect((await server.ok("GET", "/jobs/resting")).paused).toBe(true);
  expect(await states(server, "pinged")).toEqual([["2027-03-02", "ok"]]);
  await periodOf(server, "lifted", "a").record(FAILED);
  expect((await server.ok("GET", "/alerts", { query: { job: "lifted" } })).items).toMatchObject([
    { status: "calling" },
  ]);

  await stepTo(today("12:06"));
  for (const job of ["skipped", "young"])
    expect(await states(server, job), job).toEqual([["2027-03-02", "not_started"]]);
  expect((await states(server, "gaps")).map(([, state]) => state).sort()).toEqual(["not_started", "ok"]);
  expect(await periodOf(server, "working", "a").verdict()).toBe("unknown/silent");
  expect((await server.ok("GET", "/jobs/working")).agent.online).toBe(false);
  expect(await signIn()).toBe(401);
});

test("a source that the fast clock read can go stale, and the answers and order that it dated lapse", async () => {
  const { server, stepTo } = await shiftedServer(today("10:00"));
  await stepTo(today("10:01"));
  await stepTo(tomorrow("10:01"));
  const { n8n } = await newN8n(server);
  const [ordered, answered] = [periodOf(server, "ordered", "a"), periodOf(server, "answered", "a")];
  for (const stop of [ordered, answered]) {
    await define(server, stop.key.job);
    await stop.record(timedOut());
    expect((await stop.answer()).gate.action).toBe("resume");
  }
  expect((await ordered.post("/resumes", { fromStage: "notify" })).status).toBe(201);

  n8n.trouble = (response) => void response.writeHead(500).end();
  await stepTo(today("10:02"));
  await stepTo(today("11:00"));
  const source = async () => (await server.ok("GET", "/sources")).items[0];
  await expect
    .poll(source, PATIENTLY)
    .toMatchObject({ status: "error", syncedAt: expect.stringMatching(/^2027-03-02/) });
  expect((await ordered.decision()).orders).toMatchObject([{ status: "expired" }]);
  expect((await answered.decision()).gate.action).not.toBe("resume");
});

test("a run that only seemed silent is running again, and its real failure pages", async () => {
  const { server, stepTo } = await shiftedServer(today("10:00"));
  const { about } = await listening(server);
  const run = periodOf(server, "long", "a");
  await define(server, "long", { silenceSeconds: 3600 });
  await run.record({ status: "running" });
  await stepTo(tomorrow("10:00"));
  await expect.poll(about("long"), PATIENTLY).toEqual(["opened"]);
  await stepTo(today("10:01"));
  expect(await run.verdict()).toBe("running/running");
  await run.record(FAILED);
  await expect.poll(about("long"), PATIENTLY).toEqual(["opened", "opened"]);
});

test("a clock that has lost its time changes no stop and no job, shows in health, and still lets alerts out", async () => {
  const { server, stepTo, health } = await shiftedServer(today("11:59"));
  const { about } = await listening(server);
  await define(server, "noon", daily(12));
  await stepTo(today("12:06"));
  await expect.poll(about("noon"), PATIENTLY).toEqual(["opened"]);

  await stepTo("2020-01-01T00:00:00.000Z");
  await expect.poll(health, PATIENTLY).toMatchObject({ status: "degraded" });
  await periodOf(server, "new", "a").record(FAILED);
  await expect.poll(about("new"), PATIENTLY).toEqual(["opened"]);

  await stepTo(today("12:07"));
  await expect.poll(health, PATIENTLY).toMatchObject({ status: "ok" });
  expect(await states(server, "noon")).toEqual([["2027-03-02", "not_started"]]);
  expect(about("noon")()).toEqual(["opened"]);
});

test("while no channel takes messages, health is not ok and the dead-man's switch gets no ping", async () => {
  const monitor = await startReceiver();
  onTestFinished(monitor.stop);
  const env = { RESUMEGATE_PING_URL: monitor.url, RESUMEGATE_PING_SECONDS: "1" };
  const { server, stepTo, health } = await shiftedServer(today("10:00"), env);
  const { receiver } = await listening(server);
  receiver.answer = () => ({ status: 500 });
  await periodOf(server, "new", "a").record(FAILED);
  await expect.poll(health, PATIENTLY).toMatchObject({ status: "degraded" });

  await stepTo(today("10:05"));
  const pings = monitor.requests.length;
  for (const time of ["10:10", "10:15", "10:20", "10:25"]) await stepTo(today(time));
  expect(monitor.requests).toHaveLength(pings);
  receiver.answer = () => ({ status: 200 });
  await stepTo(today("10:30"));
  await expect.poll(health, PATIENTLY).toMatchObject({ status: "ok" });
  await expect.poll(() => monitor.requests.length, PATIENTLY).toBeGreaterThan(pings);
});
