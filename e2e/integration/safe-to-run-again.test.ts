import { expect, test } from "vitest";
import { useSharedServer } from "../support/shared-server";
import { ago, newJob, periodOf, periodsOf } from "../support/stops";
import { wrappingHost } from "../support/wrapping-host";

const server = useSharedServer();

const RUN = { name: "run", kind: "save" };
const POLLER = { stages: [{ ...RUN, repeatSafe: "same_result" }], catchUp: "latest" };

async function poller(definition: object) {
  const { key, jobPath } = await newJob(server, definition);
  const { job } = key;
  let count = 0;
  const run = async (fields: object) => {
    const period = periodOf(server, job, `run ${++count}`);
    await period.record({ runId: period.key.period, startedAt: ago(9000 - count * 60), ...fields });
    return period;
  };
  return {
    job,
    run,
    /** Each letter is one run: `f` fails, and `s` succeeds. */
    async play(runs: string) {
      for (const letter of runs) await run({ status: letter === "f" ? "failed" : "succeeded" });
    },
    mark: (ground: string | null) => server.ok("PUT", `${jobPath}/safe-to-run-again`, { body: { ground } }),
    reasons: async () => (await periodsOf(server, job)).map(({ reason }) => reason),
    alerts: async () => (await server.ok("GET", "/alerts", { query: { job } })).items,
  };
}

test("a poller's failures read as failed, can be skipped in bulk, and are closed by its next success", async () => {
  const job = await poller(POLLER);
  await job.play("sfsffssf");
  const { items } = await server.ok("GET", "/skippable", { query: { job: job.job } });
  expect(items).toMatchObject([{ period: "run 8", state: "stopped_at_input", reason: "failed" }]);
  const periods = items.map(({ job, period, version }: any) => ({ job, period, version }));
  expect((await server.ok("POST", "/skips", { body: { periods, reason: "test" } })).skipped).toBe(1);
  await job.play("fs");
  expect((await periodsOf(server, job.job)).filter(({ state }) => !["ok", "closed"].includes(state))).toEqual([]);
});

test("with alertAfter 3, four failures in nine raise no alert and leave nothing open, and three in a row do", async () => {
  const job = await poller({ ...POLLER, alertAfter: 3 });
  await job.play("sfsffsfss");
  expect((await job.reasons()).filter((reason) => reason !== "reported")).toEqual(Array(4).fill("superseded"));
  await job.play("ff");
  expect(await job.alerts()).toEqual([]);
  await job.play("f");
  expect(await job.alerts()).toMatchObject([{ status: "calling", openPeriods: 3 }]);
});

test("a wrapped poller clears its failures, but not by a start that its guard or its lock has ended", async () => {
  const host = await wrappingHost(server);
  await server.ok("PUT", `/jobs/${host.job}`, { body: { ...POLLER, alertAfter: 3 } });
  const alerts = async () => (await server.ok("GET", "/alerts", { query: { job: host.job } })).items;
  const lines = {
    f: "exit 1",
    s: "true",
    g: "[ 1 = 2 ] && /bin/true",
    l: "flock -o lock flock -n lock /bin/true",
  };
  async function play(runs: string) {
    for (const letter of runs) await host.start([lines[letter]], { flags: ["--guards"] });
    return Object.values(await host.verdicts()).filter((verdict) => !/^(ok|closed)/.test(verdict));
  }
  expect([await play("sfsffsfss"), await alerts()]).toEqual([[], []]);
  expect([await play("fgfl"), await alerts()]).toEqual([Array(2).fill("stopped_at_input/failed"), []]);
  await play("f");
  expect(await alerts()).toMatchObject([{ status: "calling", openPeriods: 3 }]);
  expect(await play("s")).toEqual([]);
});

test("a failure is resumed with one confirmation, besides the job's own checks", async () => {
  const stages = [{ name: "fetch", kind: "input" }, ...POLLER.stages, { ...POLLER.stages[0], name: "push" }];
  const job = await poller({ ...POLLER, stages, checks: [{ id: "quota", question: "Is there quota left?" }] });
  const stop = await job.run({ status: "failed", failedStage: "push" });
  const { checklist, gate } = await stop.answer({ not_running: "yes", "check:quota": "yes" });
  expect([checklist.length, gate.action, gate.fromStage]).toEqual([2, "resume", "push"]);
});

test("a success closes a run that went silent, but neither one with a heartbeat nor a dispute", async () => {
  const job = await poller({ ...POLLER, maxDurationSeconds: 600 });
  await job.run({ status: "running", lastSeenAt: ago(8000) });
  await job.run({ status: "running", lastSeenAt: ago(1) });
  await (await job.run({ status: "succeeded" })).post("/disputes");
  await job.play("s");
  expect(await job.reasons()).toEqual(["superseded", "overdue", "disputed", "reported"]);
});

test("a job keeps the strict rules until the switch is on, which judges its open stops again", async () => {
  const job = await poller({ stages: [RUN], alertAfter: 3 });
  await job.play("f");
  expect(await job.alerts()).toHaveLength(1);
  await job.play("sf");
  expect(await job.reasons()).toEqual(["partial_write", "reported", "partial_write"]);
  expect(await job.mark("same_result")).toMatchObject(POLLER);
  expect(await job.reasons()).toEqual(["superseded", "reported", "failed"]);
  expect(await job.mark(null)).toMatchObject({ stages: [RUN], catchUp: "each" });
  expect(await job.reasons()).toEqual(["superseded", "reported", "partial_write"]);
});

test("a stop that was held back alerts once the switch is turned off", async () => {
  const job = await poller({ ...POLLER, alertAfter: 3 });
  await job.play("f");
  await job.mark(null);
  expect(await job.alerts()).toMatchObject([{ status: "calling" }]);
});
