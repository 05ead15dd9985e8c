import { describe, expect, test } from "vitest";
import { useSharedServer } from "../support/shared-server";
import { UNSENT, newJob, newStop, periodOf, periodsOf } from "../support/stops";

const server = useSharedServer();

type Stop = ReturnType<typeof periodOf>;

const MAILER = [
  { name: "fetch", kind: "input" },
  { name: "send", kind: "external" },
];
const READY = { not_running: "yes", input_ready: "yes", resend_allowed: "yes" };
const FAILED_EARLY = { status: "failed", failedStage: "fetch" };

const itemsOf = async (stop: Stop) => (await stop.decision()).checklist.map(({ item }: any) => item);
const lease = (stop: Stop) => server.ok("POST", "/leases", { body: { ...stop.key, runId: "plain start" } });
const skippable = async ({ key: { job } }: Stop) => (await server.ok("GET", "/skippable", { query: { job } })).items;

async function order(stop: Stop, fromStage: string): Promise<string> {
  const { status, json } = await stop.post("/resumes", { fromStage });
  expect(status, json.detail).toBeLessThan(300);
  return json.orderId;
}

async function repeat(stop: Stop, answer: string, runId: string, ending: object) {
  await stop.answer({ ...READY, "done:send": answer });
  expect((await stop.post("/repeats", { stage: "send" })).status).toBeLessThan(300);
  await stop.record({ runId, orderId: await order(stop, "fetch"), ...ending });
}

describe("after a repeat that fails in its first stage", () => {
  async function failedRepeat(answer = "yes", definition = {}) {
    const stop = await newJob(server, { stages: MAILER, ...definition });
    await stop.record({ status: "failed", lastStage: "fetch", effects: [{ stage: "send", state: "confirmed" }] });
    await repeat(stop, answer, "b", FAILED_EARLY);
    return stop;
  }

  test.each(["yes", "no"])("the first run's sends still count, where the answer was %s", async (answer) => {
    const stop = await failedRepeat(answer, { catchUp: "latest" });
    expect(await periodsOf(server, stop.key.job)).toMatchObject([{ mayHaveWritten: true }]);
    expect(await stop.verdict()).toBe("stopped_at_input/written_earlier");
    expect(await itemsOf(stop)).toContain("done:send");
    expect(await skippable(stop)).toEqual([]);
    const periods = [{ ...stop.key, version: (await stop.decision()).version }];
    expect((await server.ok("POST", "/skips", { body: { periods, reason: "test" } })).skipped).toBe(0);
    await periodOf(server, stop.key.job, "2026-10-03").record({ runId: "next", status: "succeeded" });
    expect((await stop.decision()).state).toBe("stopped_at_input");
    expect((await lease(stop)).refusal.cause).toBe("may_have_written");
  });

  test("a No alone does not undo a confirmed send, and a Yes closes the period", async () => {
    const stop = await failedRepeat();
    expect((await stop.answer({ ...READY, "done:send": "no" })).gate.action).toBe("hand_off");
    expect((await stop.answer({ "done:send": "yes" })).gate.action).toBe("close");
  });

  test("the write outlasts a second failure, and the repeat that succeeds is no duplicate", async () => {
    const stop = await failedRepeat();
    await repeat(stop, "yes", "c", FAILED_EARLY);
    expect((await lease(stop)).granted).toBe(false);
    await repeat(stop, "yes", "d", { status: "succeeded", external: "confirmed" });
    expect(await stop.verdict()).toBe("ok/verified");
  });

  test("a run that nobody ordered is not taken for the repeat", async () => {
    const stop = await failedRepeat();
    const record = { ...stop.key, runId: "c", status: "running" };
    const renewal = await server.ok("POST", "/leases/renew", { body: { record } });
    expect(JSON.stringify(renewal)).toContain("other_run");
    await stop.record({ runId: "c", status: "succeeded", external: "confirmed" });
    expect(await stop.verdict()).toBe("unknown/possible_duplicate");
  });
});

test("a write that a person has answered is not there no longer counts", async () => {
  const stop = await newJob(server, { stages: MAILER });
  await stop.record({ status: "failed", lastStage: "fetch", external: "unknown" });
  await repeat(stop, "yes", "b", FAILED_EARLY);
  await stop.answer({ ...READY, "done:send": "no" });
  await stop.record({ runId: "c", orderId: await order(stop, "fetch"), ...FAILED_EARLY });
  expect(await stop.verdict()).toBe("stopped_at_input/input_failed");
  expect(await skippable(stop)).toHaveLength(1);
  expect((await lease(stop)).granted).toBe(true);
});

describe("a resume from notify, which reuses the save", () => {
  async function ordered(definition = {}) {
    const stop = await newStop(server, definition);
    await stop.answer(UNSENT);
    const orderId = await order(stop, "notify");
    const { byUuid } = await server.ok("POST", `${stop.jobPath}/ping-addresses`, { body: {} });
    const ping = async (path: string) => (await fetch(byUuid + path.replace("ID", orderId))).text();
    return { stop, orderId, ping };
  }

  test.each([
    ["only its start and success", [{ status: "running" }, { status: "succeeded" }]],
    ["only its success", [{ status: "succeeded", lastStage: "notify", external: "confirmed" }]],
    ["a start, and then the save", [{ status: "running" }, { lastStage: "save" }, { status: "succeeded" }]],
    ["only a failed send", [{ status: "failed", failedStage: "notify" }]],
  ])("is unknown where the run reports %s, until a person confirms what it did", async (_, records) => {
    const { stop } = await ordered();
    for (const record of records) await stop.record({ runId: "b", ...record });
    expect((await stop.decision()).state).toBe("unknown");
    expect((await stop.decision()).stages[2]).toMatchObject({ name: "save", progress: "in_doubt" });
    await stop.answer({ not_running: "yes", "done:save": "yes", "done:notify": "yes" });
    await stop.post("/closures", { as: "done" });
    expect(await stop.verdict()).toBe("closed/done");
  });

  test("is done where the run names the stage that it began at", async () => {
    const { stop } = await ordered();
    await stop.record({ runId: "b", status: "running", lastStage: "save" });
    await stop.record({ runId: "b", status: "succeeded", lastStage: "notify" });
    expect((await stop.decision()).state).toBe("ok");
  });

  test.each([
    [["/start", ""], "unknown"],
    [["/start?stage=notify", ""], "ok"],
    [["/start?order=ID", ""], "ok"],
    [["/start", "?order=ID"], "ok"],
    [["?order=ID", "?order=ID"], "ok"],
  ])("pinged as %j is %s", async (paths, state) => {
    const { stop, ping } = await ordered();
    for (const path of paths) expect(await ping(path)).toBe("OK");
    expect(await stop.decision()).toMatchObject({ state, runs: [{ runId: "a" }, {}] });
    expect(await periodsOf(server, stop.key.job)).toHaveLength(1);
  });

  test("a ping that names the order is filed under its period, and leaves the scheduled run its own", async () => {
    const { stop, ping } = await ordered({ schedule: { cron: "0 0 1 1 *", timeZone: "UTC" } });
    for (const path of ["/start?order=ID", "/start", "?order=ID"]) await ping(path);
    expect((await stop.decision()).state).toBe("ok");
    expect((await periodsOf(server, stop.key.job)).map(({ state }) => state).sort()).toEqual(["ok", "running"]);
    expect(await ping("?order=yesterday")).toBe("invalid order");
  });
});
