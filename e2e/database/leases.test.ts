import { describe, expect, test } from "vitest";
import { useSharedServer } from "../support/shared-server";
import { UNSENT, ago, newJob, newStop, periodOf, timedOut } from "../support/stops";

const server = useSharedServer();
type Period = ReturnType<typeof periodOf>;
const ask = ({ key }: Period, runId = "b") => server.ok("POST", "/leases", { body: { ...key, runId } });
const causeOf = async (period: Period) => (await ask(period)).refusal?.cause ?? "granted";
const renew = async ({ key }: Period, fields = {}) =>
  (
    await server.ok("POST", "/leases/renew", {
      body: { record: { ...key, runId: "a", status: "running", lastSeenAt: ago(0), ...fields } },
    })
  ).cause;
const silent = { status: "running", startedAt: ago(9000), lastSeenAt: ago(8000) };
const SAFE = { stages: [{ name: "run", kind: "save", repeatSafe: "same_result" }] };

test("of fifty starts at once one is granted; the rest are recorded, and change nothing", async () => {
  const period = periodOf(server, "not defined yet", "2026-10-02");
  const answers = await Promise.all(Array.from({ length: 50 }, (_, at) => ask(period, `run ${at}`)));
  expect(answers.map(({ refusal }) => refusal?.cause ?? "granted").sort()).toEqual([
    "granted",
    ...Array(49).fill("running"),
  ]);
  const { runs, state, version } = await period.decision();
  expect([runs.length, state, version]).toEqual([50, "running", 1]);
  const winner = runs.find(({ status }: any) => status === "running").runId;
  expect((await ask(period, winner)).granted).toBe(true);
});

test.each([
  ["done", {}, { status: "succeeded" }],
  ["done", SAFE, { status: "succeeded" }],
  ["may_have_written", {}, timedOut()],
  ["may_have_written", {}, { status: "failed" }],
  ["may_have_written", SAFE, silent],
  ["granted", {}, { status: "failed", failedStage: "aggregate" }],
  ["granted", SAFE, { status: "failed" }],
])("%s: the job %j after %j", async (cause, definition, record) => {
  const period = await newJob(server, definition);
  await period.record(record);
  expect(await causeOf(period)).toBe(cause);
});

test("a start is refused while a resume is ordered, without cancelling it, and once a person has closed the period", async () => {
  const [resuming, skipped] = [await newStop(server), await newJob(server)];
  await resuming.answer();
  await resuming.post("/resumes", { fromStage: "notify" });
  expect([await causeOf(resuming), await resuming.verdict()]).toEqual(["resuming", "resuming/issued"]);
  await skipped.record({ status: "failed", failedStage: "fetch" });
  await skipped.post("/closures", { as: "skipped" });
  expect([await causeOf(skipped), await skipped.verdict()]).toEqual(["closed", "closed/skipped"]);
});

test("with no period named, the schedule gives it", async () => {
  const { key } = await newJob(server, {
    schedule: { cron: "0 9 * * *", timeZone: "Asia/Tokyo" },
    period: { unit: "day", offset: -1 },
  });
  const { period } = await server.ok("POST", "/leases", {
    body: { job: key.job, runId: "a", startedAt: "2026-10-03T09:00:02+09:00" },
  });
  expect(period).toBe("2026-10-02");
});

describe("the next period", () => {
  test.each([
    ["other_period_running", {}, { status: "running" }],
    ["other_period_running", { maxDurationSeconds: 1 }, { status: "running", startedAt: ago(100) }],
    ["granted", { overlap: "allow" }, { status: "running" }],
    ["granted", {}, silent],
    ["granted", {}, timedOut()],
    ["earlier_effect_unknown", {}, { ...timedOut(), notepad: { last: "7" } }],
    ["granted", {}, { ...timedOut(), notepad: { last: "7" }, external: "not_done" }],
  ])("%s: the job %j after %j", async (cause, definition, record) => {
    const earlier = await newJob(server, definition);
    await earlier.record(record);
    expect(await causeOf(periodOf(server, earlier.key.job, "2026-10-03"))).toBe(cause);
  });
});

describe("a run that wakes from a silence", () => {
  async function ordered() {
    const period = await newJob(server, { resume: { via: "agent" } });
    await period.record(silent);
    await period.answer({ ...UNSENT, "done:save": "no" });
    const { orderId } = (await period.post("/resumes", { fromStage: "fetch" })).json;
    const { claim } = await server.ok("POST", `/orders/${orderId}/claim`, { body: { agent: "host" } });
    return { period, start: () => server.api("POST", `/orders/${orderId}/start`, { body: { claim, runId: "b" } }) };
  }

  test("keeps its period if the resume has not started, and then the resume cannot", async () => {
    const { period, start } = await ordered();
    expect([await renew(period), (await start()).status]).toEqual([null, 409]);
  });

  test("has lost it if the resume has, and the resume then waits for a person too", async () => {
    const { period, start } = await ordered();
    await start();
    expect([await renew(period, { runId: "b" }), await renew(period), await renew(period, { runId: "b" })]).toEqual([
      null,
      "replaced",
      "other_run",
    ]);
  });

  test("has lost it if a person closed the period", async () => {
    const period = await newJob(server);
    await period.record(silent);
    await period.post("/closures", { as: "by_hand" });
    expect(await renew(period)).toBe("closed");
  });
});
