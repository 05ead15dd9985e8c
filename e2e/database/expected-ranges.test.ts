import { describe, expect, onTestFinished, test } from "vitest";
import { dayBefore, newChain } from "../support/chain";
import { startReceiver } from "../support/receiver";
import { ago, newJob, periodOf, useServer } from "../support/stops";

const server = useServer();
const STAGES = [{ name: "run", kind: "save" }];
const SLOW = { durationSeconds: { min: 400, max: 3600 } };

/** A backup with ten days of history, which usually takes 20 minutes. */
async function backup(definition: object = {}) {
  const { key, jobPath } = await newJob(server, { stages: STAGES, ...definition });
  async function ran(period: string, seconds: number, more: object = {}, endedAgo = 0) {
    const end = Date.now() - endedAgo * 1000;
    const times = { startedAt: new Date(end - seconds * 1000).toISOString(), lastSeenAt: new Date(end).toISOString() };
    const made = periodOf(server, key.job, period);
    await made.record({ runId: period, status: "succeeded", exitCode: 0, ...times, ...more });
    return made;
  }
  const usual = { input: { rows: 5000 }, artifact: { bytes: 2e9 } };
  for (let day = 12; day > 2; day--) await ran(dayBefore(day), day === 7 ? 2 : 1200 + day, usual, day * 86_400);
  const path = `${jobPath}/expected-ranges`;
  const confirm = (body: object, token?: string) => server.api("PUT", path, { body, token });
  return { job: key.job, jobPath, ran, usual, confirm, read: () => server.ok("GET", path) };
}

test("ranges are suggested from the history without its odd run, and count only once they are confirmed", async () => {
  const { ran, usual, confirm, read } = await backup();
  const { expected, suggestions } = await read();
  expect(expected).toBeNull();
  expect(suggestions).toMatchObject({
    durationSeconds: { min: 360, max: 3660, runs: 10 },
    inputRows: { min: 2500, max: 10_000, usual: 5000 },
    artifactBytes: { min: 1e9, max: 4e9 },
  });
  const earlier = await ran("earlier", 2, usual, 60);
  const latest = await ran("latest", 2, usual);
  expect(await latest.verdict()).toMatch(/^ok/);

  await confirm(SLOW);
  expect(await latest.verdict()).toBe("unknown/out_of_range");
  expect(await earlier.verdict()).toMatch(/^ok/);
  expect(await (await ran("next", 1100)).verdict()).toMatch(/^ok/);
});

test("a success outside its range alerts with the figures, and waits until a person accepts it", async () => {
  const receiver = await startReceiver();
  onTestFinished(() => receiver.stop());
  const { job, ran, confirm } = await backup();
  await server.ok("POST", "/channels", { body: receiver.channel("ops", { jobs: [job] }) });
  await confirm(SLOW);
  const quick = await ran("quick", 2);
  expect(await quick.decision()).toMatchObject({
    checklist: [],
    gate: { action: "none" },
    breaches: [{ measure: "durationSeconds", value: 2, min: 400, max: 3600 }],
  });
  await expect.poll(receiver.messages).toHaveLength(1);
  expect(receiver.messages()[0].lines).toContain("Duration: 2 s. The expected range is 6 min 40 s to 1 h.");
  expect((await quick.post("/resumes", { fromStage: "run" })).status).toBe(409);

  await confirm({});
  expect(await quick.verdict()).toBe("unknown/out_of_range");
  await quick.post("/verifications");
  expect(await quick.verdict()).toBe("ok/verified");
  await server.ok("POST", "/leases", { body: { ...quick.key, runId: "again" } });
  await quick.record({ runId: "idle", status: "refused" });
  expect(await quick.verdict()).toMatch(/^ok/);
});

test("removing the ranges clears no stop that came after the latest period's success", async () => {
  const { ran, confirm } = await backup();
  await confirm(SLOW);
  await ran("today", 1200);
  const backfilled = await ran("yesterday", 5000);
  await confirm({});
  expect(await backfilled.verdict()).toBe("unknown/out_of_range");
});

test("a dispute opens the checklist, and the run that follows is held to the range too", async () => {
  const { ran, confirm } = await backup();
  await confirm(SLOW);
  const quick = await ran("quick", 2);
  await quick.post("/disputes");
  expect((await quick.answer({ not_running: "yes", "done:run": "no", input_ready: "yes" })).reason).toBe("disputed");
  const { orderId } = (await quick.post("/resumes", { fromStage: "run" })).json;
  await server.ok("POST", "/leases", { body: { ...quick.key, runId: "second", orderId } });
  await quick.record({ runId: "second", status: "succeeded", orderId });
  expect(await quick.verdict()).toBe("unknown/out_of_range");
});

test("no later success and no bulk skip closes it, even for a job that is safe to run again", async () => {
  const safe = { stages: [{ ...STAGES[0], repeatSafe: "same_result" }], catchUp: "latest" };
  const { job, ran, confirm } = await backup(safe);
  await confirm(SLOW);
  const quick = await ran("quick", 2, { startedAt: ago(5000), lastSeenAt: undefined });
  await ran("later", 1200);
  expect(await quick.verdict()).toBe("unknown/out_of_range");
  expect((await server.ok("GET", "/skippable", { query: { job } })).items).toEqual([]);
});

describe("with all three ranges", () => {
  const ALL = { ...SLOW, inputRows: { min: 100 }, artifactBytes: { max: 3e9 } };
  test.each([
    ["both ends are inside", 400, { input: { rows: 100 }, artifact: { bytes: 3e9 } }, []],
    ["too long", 3601, {}, [["durationSeconds", 3601]]],
    ["too few rows", 900, { input: { rows: 99 } }, [["inputRows", 99]]],
    ["too large", 900, { artifact: { bytes: 4e9 } }, [["artifactBytes", 4e9]]],
    ["a size that is not reported", 900, { artifact: undefined }, [["artifactBytes", null]]],
    ["a start that is not reported", 900, { startedAt: undefined }, [["durationSeconds", null]]],
    ["nothing to do", 900, { input: { rows: 0, emptyConfirmed: true }, artifact: undefined }, [["inputRows", 0]]],
  ])("%s", async (_, seconds, more, breaches) => {
    const { ran, usual, confirm } = await backup();
    await confirm(ALL);
    const decision = await (await ran("tonight", seconds, { ...usual, ...more })).decision();
    expect(decision.breaches.map(({ measure, value }: any) => [measure, value])).toEqual(breaches);
    expect(decision.state).toBe(breaches.length > 0 ? "unknown" : "ok");
  });
});

test("a resume that reuses stages is not held to the duration", async () => {
  const stop = await newJob(server);
  await server.ok("PUT", `${stop.jobPath}/expected-ranges`, { body: SLOW });
  await stop.record({ status: "failed", lastStage: "save", external: "unknown" });
  await stop.answer();
  const { orderId } = (await stop.post("/resumes", { fromStage: "notify" })).json;
  await server.ok("POST", "/leases", { body: { ...stop.key, runId: "second", orderId } });
  await stop.record({ runId: "second", status: "succeeded", orderId, external: "confirmed" });
  expect(await stop.verdict()).toMatch(/^ok/);
});

test("a job that needs it waits until the success is accepted", async () => {
  const chain = await newChain(server, { dump: {}, upload: { needs: ["dump"] } });
  const dump = chain.at("dump", "2026-10-02");
  await server.ok("PUT", `${dump.jobPath}/expected-ranges`, { body: SLOW });
  await dump.record({ status: "succeeded", startedAt: ago(2) });
  expect((await chain.lease("upload", "2026-10-02")).granted).toBe(false);
  await dump.post("/verifications");
  expect((await chain.lease("upload", "2026-10-02")).granted).toBe(true);
});

test("a range that cannot be meant is refused by its field, and saving the job's settings keeps the ranges", async () => {
  const { jobPath, confirm, read } = await backup();
  await confirm(SLOW);
  for (const [body, path] of [
    [{ inputRows: { min: 5, max: 4 } }, "inputRows.max"],
    [{ inputRows: {} }, "inputRows.min"],
    [{ artifactBytes: { min: -1 } }, "artifactBytes.min"],
    [{ duration: { min: 1 } }, "duration"],
  ] as const)
    expect((await confirm(body)).json.errors[0].path).toBe(path);
  await server.ok("PUT", jobPath, { body: { stages: STAGES, description: "Changed." } });
  expect((await read()).expected.ranges).toEqual(SLOW);
});
