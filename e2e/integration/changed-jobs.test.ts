import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { useSharedServer } from "../support/shared-server";
import { UNSENT, ago, newJob, newStop, periodOf, timedOut } from "../support/stops";

const server = useSharedServer();

const stagesOf = (list: string) =>
  list.split(" ").map((stage) => ({ name: stage.split(":")[0]!, kind: stage.split(":")[1]! }));
const EXAMPLE = stagesOf("fetch:input aggregate:compute save:save notify:external");
const RENAMED = stagesOf("download:input aggregate:compute store:save post:external");
const INSERTED = stagesOf("fetch:input aggregate:compute archive:save save:save notify:external");
const at = (hour: number) => ({ cron: `0 ${hour} 1 1 *`, timeZone: "UTC" });

describe("a host's definition", () => {
  async function hostedJob(kind: string, definition: object) {
    const name = `job ${randomUUID()}`;
    const path = `/jobs/${encodeURIComponent(name)}`;
    const token = kind === "job" ? await server.jobToken([name]) : undefined;
    const read = () => server.ok("GET", path);
    const send = (body: object, query = {}) =>
      server.ok("PUT", path, { token, body, query: { runner: "wrapped", ...query } });
    await send(definition);
    return {
      name,
      path,
      read,
      send,
      edit: async (change: object) => server.ok("PUT", path, { body: { ...(await read()), ...change } }),
      decide: async (accept: boolean) =>
        server.ok("POST", `${path}/pending-change`, { body: { id: (await read()).pendingChange.id, accept } }),
    };
  }

  test.each(["job", "person"])("sent with a %s's token waits where it would undo a person's edit", async (kind) => {
    const line = { schedule: at(2), graceSeconds: 60, description: "The host's" };
    const job = await hostedJob(kind, line);
    await job.edit({ schedule: at(3), description: "The person's" });
    expect(await job.send({ ...line, graceSeconds: 90 })).toMatchObject({
      schedule: at(3),
      description: "The person's",
      graceSeconds: 90,
      runner: { kind: "wrapped" },
      pendingChange: { change: { schedule: at(2), description: "The host's" } },
    });
    expect(await job.decide(true)).toMatchObject({ schedule: at(2), pendingChange: null });
    // It is the host's value again.
    expect(await job.send({ schedule: at(4) })).toMatchObject({ schedule: at(4), pendingChange: null });
  });

  test("that a person rejected is not proposed again, but another is", async () => {
    const job = await hostedJob("job", { schedule: at(2) });
    await job.edit({ schedule: at(3) });
    await job.send({ schedule: at(2) });
    await job.decide(false);
    expect(await job.send({ schedule: at(2) })).toMatchObject({ schedule: at(3), pendingChange: null });
    expect((await job.send({ schedule: at(4) })).pendingChange.change).toEqual({ schedule: at(4) });
    expect((await job.edit({ schedule: at(4) })).pendingChange).toBeNull();
  });

  test("waits where a person gave the value on creating the job, and not where they left it out", async () => {
    const { jobPath, key } = await newJob(server, { graceSeconds: 300, schedule: null });
    const token = await server.jobToken([key.job]);
    const job = await server.ok("PUT", jobPath, { token, body: { graceSeconds: 60, schedule: at(2) } });
    expect(job).toMatchObject({ graceSeconds: 300, schedule: at(2), pendingChange: { change: { graceSeconds: 60 } } });
  });

  test("with a person's token keeps their marks and settings, and overrides them only with apply", async () => {
    const job = await hostedJob("person", { stages: stagesOf("run:save"), schedule: at(2) });
    await server.ok("PUT", `${job.path}/safe-to-run-again`, { body: { ground: "same_result" } });
    await job.edit({ schedule: at(3), worksOnPeriod: true });
    const kept = { stages: [{ repeatSafe: "same_result" }], catchUp: "latest", worksOnPeriod: true };
    expect(await job.send({ stages: stagesOf("run:save") })).toMatchObject(kept);
    expect(await job.send({ stages: stagesOf("sync:save") })).toMatchObject(kept);
    const applied = await job.send({ stages: stagesOf("run:save"), schedule: at(2) }, { apply: "true" });
    expect(applied).toMatchObject({ ...kept, schedule: at(2), pendingChange: null });
  });

  test("cannot say that the command works on its period, or put off its alerts", async () => {
    const { jobPath, key } = await newJob(server);
    const token = await server.jobToken([key.job]);
    expect((await server.api("PUT", jobPath, { token, body: { worksOnPeriod: true } })).status).toBe(403);
    expect((await server.ok("PUT", jobPath, { token, body: { alertAfter: 9 } })).alertAfter).toBe(1);
  });
});

describe("a change of stages", () => {
  const change = ({ jobPath }: { jobPath: string }, stages: object[], rest = {}) =>
    server.ok("PUT", jobPath, { body: { stages, ...rest } });
  const lease = ({ key }: { key: object }) => server.ok("POST", "/leases", { body: { ...key, runId: "plain" } });

  test.each([
    ["renamed", RENAMED, undefined],
    ["inserted", INSERTED, undefined],
    ["renamed, where the run gave its own", RENAMED, EXAMPLE],
  ])("leaves open stops as they were, and resumable: %s", async (_, stages, own) => {
    const stop = await newJob(server);
    const early = periodOf(server, stop.key.job, "2026-10-03");
    await stop.record({ ...timedOut(), stages: own });
    await early.record({ status: "failed", failedStage: "fetch", stages: own });
    const before = [await stop.answer(), await early.decision()].map((seen) => ({ ...seen, now: expect.anything() }));
    await change(stop, stages);
    expect([await stop.decision(), await early.decision()]).toEqual(before);
    expect((await lease(stop)).granted).toBe(false);

    const { orderId } = (await stop.post("/resumes", { fromStage: "notify" })).json;
    expect((await server.ok("GET", `/orders/${orderId}`)).stages).toEqual(EXAMPLE);
    const receipt = await stop.record({ runId: "b", orderId, status: "succeeded", lastStage: "notify", stages: own });
    expect([receipt.warnings, (await stop.decision()).state]).toEqual([[], "ok"]);
  });

  test("lets a resume run the new stages, and asks about its write by the new name", async () => {
    const stop = await newStop(server);
    const stages = stagesOf("fetch:input aggregate:compute save:save post:external");
    await change(stop, stages);
    await stop.answer(UNSENT);
    const { orderId } = (await stop.post("/resumes", { fromStage: "notify" })).json;
    await stop.record({ runId: "b", orderId, stages, status: "failed", failedStage: "post" });
    const { gate } = await stop.answer({
      not_running: "yes",
      "done:save": "yes",
      "done:post": "no",
      resend_allowed: "yes",
    });
    expect(gate).toMatchObject({ action: "resume", fromStage: "post" });
  });

  test("hides no write behind a new name", async () => {
    const stop = await newStop(server);
    await change(stop, RENAMED);
    await stop.record({ runId: "b", status: "failed", failedStage: "download" });
    const { checklist } = await stop.decision();
    expect(checklist.map(({ item }: any) => item)).toEqual(expect.arrayContaining(["done:store", "done:post"]));
    await stop.record({ runId: "c", status: "succeeded", lastStage: "post" });
    expect(await stop.verdict()).toBe("unknown/possible_duplicate");
  });

  test("leaves a missed start with the stages of its day", async () => {
    const settings = { schedule: { everySeconds: 86_400 }, since: ago(90_000) };
    const job = await newJob(server, settings);
    const [{ period, version }] = (await server.ok("GET", "/periods", { query: { job: job.key.job } })).items;
    await change(job, RENAMED, settings);
    expect(await periodOf(server, job.key.job, period).decision()).toMatchObject({ version, stages: EXAMPLE });
  });

  test("applies to an open stop where it makes a kind stricter", async () => {
    const stop = await newJob(server);
    await stop.record({ status: "failed", failedStage: "aggregate" });
    await change(stop, stagesOf("fetch:input aggregate:save save:save notify:external"));
    expect(await stop.verdict()).toBe("unknown/partial_write");
  });

  test("cures a run that named a stage which the job lacked", async () => {
    const stop = await newJob(server);
    await stop.record({ status: "succeeded", lastStage: "post" });
    await change(stop, INSERTED);
    expect(await stop.verdict()).toBe("unknown/contradiction");
    await change(stop, RENAMED);
    expect((await stop.decision()).state).toBe("ok");
  });

  test("corrects the runs of a job that its records created", async () => {
    const stop = periodOf(server, `job ${randomUUID()}`, "2026-10-02");
    await stop.record({ status: "failed" });
    await change(stop, stagesOf("read:input"));
    expect(await stop.verdict()).toBe("stopped_at_input/input_failed");
  });

  test("keeps a job safe to run again while its host has the old name", async () => {
    const stop = await newJob(server, { stages: stagesOf("run:save") });
    await change(stop, [{ name: "sync", kind: "save", repeatSafe: "same_result" }], { catchUp: "latest" });
    await stop.record({ status: "failed", failedStage: "run", stages: stagesOf("run:save") });
    expect(await stop.verdict()).toBe("stopped_at_input/failed");
  });

  test.each([
    ["a new stage", "fetch:input upload:compute save:save notify:external", "upload"],
    [
      "a writing stage that the host calls harmless",
      "fetch:input aggregate:compute save:compute notify:external",
      "save",
    ],
  ])("on the host counts as writing until a person confirms it: %s", async (_, stages, failedStage) => {
    const stop = await newJob(server);
    const { warnings } = await stop.record({ status: "failed", failedStage, stages: stagesOf(stages) });
    expect([warnings, await stop.verdict()]).toEqual([[], "unknown/partial_write"]);
    expect((await lease(stop)).granted).toBe(false);
  });
});
