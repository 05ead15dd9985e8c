import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { newChain, since } from "../support/chain";
import { startReceiver } from "../support/receiver";
import { useSharedServer } from "../support/shared-server";
import { UNSENT, ago, newJob, newStop, periodOf, periodsOf, timedOut, useServer } from "../support/stops";

const server = useSharedServer();
const DAY = "2026-10-02";
const DONE = { status: "succeeded" };
const pathOf = (job: string) => `/jobs/${encodeURIComponent(job)}`;
const newName = () => `renamed ${randomUUID()}`;
const rename = (job: string, name: string, token?: string) =>
  server.api("POST", `${pathOf(job)}/rename`, { body: { name }, token });
const archive = (job: string) => server.api("POST", `${pathOf(job)}/archive`, { body: { reason: "Retired." } });
const lease = (job: string, period: string, token?: string) =>
  server.api("POST", "/leases", { body: { job, period, runId: randomUUID() }, token });

describe("a renamed job", () => {
  test("keeps its history, notepad and answers, under either name", async () => {
    const old = await newStop(server);
    await server.ok("POST", `${old.jobPath}/notepad`, { body: { key: "cursor", value: "41" } });
    await old.answer({ ...UNSENT, notepad_agrees: "yes" });
    const name = newName();
    expect((await rename(old.key.job, name)).json).toMatchObject({ name, formerNames: [old.key.job] });

    for (const job of [name, old.key.job]) {
      const stop = periodOf(server, job, DAY);
      expect(await stop.decision()).toMatchObject({ job: name, gate: { action: "resume" } });
      expect((await server.ok("GET", `${stop.jobPath}/notepad`)).items).toMatchObject([{ key: "cursor", value: "41" }]);
      expect(await stop.history()).toContain("answer.given");
      expect((await server.ok("GET", "/periods", { query: { job } })).items).toMatchObject([{ job: name }]);
    }
  });

  test("gives a period to one of many starts that race with the rename, whichever name they use", async () => {
    const { key } = await newJob(server);
    const name = newName();
    const before = Array.from({ length: 8 }, () => lease(key.job, DAY));
    await rename(key.job, name);
    const answers = await Promise.all([...before, lease(name, DAY), lease(key.job, DAY)]);
    expect(answers.map(({ status }) => status)).toEqual(Array(10).fill(200));
    expect(answers.filter(({ json }) => json.granted)).toHaveLength(1);
    expect(new Set(answers.map(({ json }) => json.job.since)).size).toBe(1);
  });

  test("takes one batch with records under both names as one job's", async () => {
    const { key } = await newJob(server);
    const name = newName();
    await rename(key.job, name);
    const body = [
      { job: key.job, period: DAY, runId: "a", status: "running" },
      { job: name, period: DAY, runId: "a", status: "succeeded" },
    ];
    await server.ok("POST", "/records", { body });
    expect(await periodOf(server, name, DAY).decision()).toMatchObject({ state: "ok", runs: [{ runId: "a" }] });
  });

  test("is open to tokens for either name, made before or after, and to no other", async () => {
    const { key } = await newJob(server);
    const name = newName();
    const [earlier, other] = [await server.jobToken([key.job]), await server.jobToken(["another"])];
    await lease(key.job, DAY, earlier);
    await rename(key.job, name);
    for (const job of [key.job, name]) {
      const tokens = [earlier, await server.jobToken([name]), await server.jobToken([key.job]), other];
      const answers = await Promise.all(tokens.map((token) => lease(job, DAY, token)));
      expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 403]);
    }
  });

  test("is offered to an agent, and sent to a webhook, under the name that they know", async () => {
    const receiver = await startReceiver();
    onTestFinished(() => receiver.stop());
    const byAgent = await newStop(server, { resume: { via: "agent" } });
    const byWebhook = await newStop(server, { resume: { via: "webhook", url: receiver.url } });
    await server.ok("POST", `${byWebhook.jobPath}/webhook-secret`);
    for (const stop of [byAgent, byWebhook]) {
      await rename(stop.key.job, newName());
      await stop.answer();
      await stop.post("/resumes", { fromStage: "notify" });
    }
    const { job } = byAgent.key;
    const body = { agent: "old", jobs: [job], waitSeconds: 0 };
    const [order] = (await server.ok("POST", "/orders/wait", { body })).items;
    const claimed = await server.ok("POST", `/orders/${order.id}/claim`, { body: { agent: "old" } });
    expect([order.job, claimed.order.job]).toEqual([job, job]);
    await expect.poll(() => receiver.requests.map(({ json }) => json.data.order.job)).toEqual([byWebhook.key.job]);
  });

  test("takes pings at its old address", async () => {
    const { key, jobPath } = await newJob(server);
    const { byUuid } = await server.ok("POST", `${jobPath}/ping-addresses`, { body: {} });
    await rename(key.job, newName());
    for (const signal of ["/start", "/fail"])
      expect((await fetch(byUuid + signal, { method: "POST" })).status).toBe(200);
    expect(await periodsOf(server, key.job)).toMatchObject([{ state: "unknown" }]);
  });

  test("is refused, and is no fault, where a first start takes its new name at the same moment", async () => {
    for (let round = 0; round < 15; round++) {
      const [{ key }, name] = [await newJob(server), newName()];
      const [renamed, ...starts] = await Promise.all([rename(key.job, name), lease(name, DAY), lease(key.job, DAY)]);
      const granted = starts.filter(({ json }) => json.granted).length;
      expect([
        [200, 1],
        [409, 2],
      ]).toContainEqual([renamed.status, granted]);
    }
  });

  test("is still needed by its chain, and a host that lists its former name asks for no change", async () => {
    const chain = await newChain(server, { extract: {}, load: { needs: ["extract"] } });
    await chain.at("extract", "2026-10-01").record(DONE);
    await chain.lease("load", "2026-10-01", "a");
    await chain.at("load", "2026-10-01").record(DONE);
    await chain.at("extract", DAY).record({ runId: "b", status: "failed" });
    const name = newName();
    await rename(chain.name("extract"), name);

    const { json } = await chain.define("load", { needs: ["extract"] }, await server.jobToken());
    expect(json).toMatchObject({ needs: [name], pendingChange: null });
    expect((await chain.lease("load", DAY)).refusal.cause).toBe("upstream_stopped");
    await chain.at("extract", "2026-10-01").post("/disputes");
    expect(await chain.at("load", "2026-10-01").verdict()).toBe("unknown/stale_input");
  });

  test("goes on with a plan that began under its former name", async () => {
    const chain = await newChain(server, { extract: {}, load: { needs: ["extract"] } });
    const plan = await chain.start(await chain.preview("extract", DAY, { downstream: "true" }));
    const finish = await chain.begin(`extract ${DAY}`);
    for (const job of ["extract", "load"]) await rename(chain.name(job), newName());
    await finish();
    await chain.carryOut(`load ${DAY}`);
    await plan.reaches("done");
  });

  test("can go back to a former name, which no other job can have", async () => {
    const [one, other] = [await newJob(server), await newJob(server)];
    const name = newName();
    await rename(one.key.job, name);
    const refusals = [
      await rename(other.key.job, name),
      await rename(other.key.job, one.key.job),
      await server.api("PUT", one.jobPath, { body: {}, query: { create: "true" } }),
    ];
    expect(refusals.map(({ status }) => status)).toEqual([409, 409, 409]);
    expect(refusals[1]!.json.detail).toContain(`former name of the job "${name}"`);

    expect((await rename(name, one.key.job)).json).toMatchObject({ formerNames: [one.key.job, name] });
    expect((await server.ok("GET", pathOf(name))).name).toBe(one.key.job);
  });

  test("gets its name only once, when two jobs ask for it together", async () => {
    const jobs = await Promise.all([newJob(server), newJob(server), newJob(server)]);
    const name = newName();
    const answers = await Promise.all(jobs.map(({ key }) => rename(key.job, name)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  });

  test.each(["", " ", "..", "a\nb", "postgres://shop:hunter2secret@db/shop"])("cannot be named %j", async (name) => {
    const { status, json } = await rename((await newJob(server)).key.job, name);
    expect([status, json.errors[0].path]).toEqual([400, "name"]);
  });
});

describe("archiving", () => {
  test("waits for open stops, a run under way, and the jobs that need it", async () => {
    const chain = await newChain(server, { extract: {}, load: { needs: ["extract"] } });
    const refusal = async () => (await archive(chain.name("extract"))).json.statement?.code;
    await chain.lease("extract", DAY, "a");
    expect(await refusal()).toBe("lifeErrors.isRunning");
    await chain.at("extract", DAY).record({ status: "failed" });
    expect(await refusal()).toBe("lifeErrors.hasStops");
    await chain.at("extract", DAY).post("/closures", { as: "skipped" });
    expect(await refusal()).toBe("lifeErrors.isNeeded");
    await archive(chain.name("load"));
    expect((await archive(chain.name("extract"))).json.archive).toMatchObject({ reason: "Retired." });
  });

  test("leaves a job out of its chain's plans, and a redo upstream does not bring it back", async () => {
    const chain = await newChain(server, { extract: {}, load: { needs: ["extract"] } });
    await chain.at("extract", DAY).record(DONE);
    await chain.lease("load", DAY, "a");
    await chain.at("load", DAY).record(DONE);
    await archive(chain.name("load"));
    const preview = await chain.preview("extract", "2026-10-03", { downstream: "true" });
    expect(preview.steps.map(({ job }: any) => job)).toEqual([chain.name("extract")]);
    await chain.at("extract", DAY).post("/disputes");
    expect((await server.ok("GET", pathOf(chain.name("load")))).archive).not.toBeNull();
  });

  test("blocks no start, and the job comes back marked until a person has seen to it", async () => {
    const { key, jobPath } = await newJob(server);
    await archive(key.job);
    expect((await lease(key.job, DAY)).json.granted).toBe(true);
    expect(await server.ok("GET", jobPath)).toMatchObject({ archive: null, returned: { reason: "Retired." } });
    expect(await server.ok("POST", `${jobPath}/unarchive`)).toMatchObject({ archive: null, returned: null });
    const { items } = await server.ok("GET", "/audit", { query: { job: key.job } });
    expect(items.map(({ action }: any) => action).slice(0, 3)).toEqual([
      "job.unarchived",
      "job.returned",
      "job.archived",
    ]);
  });

  test("is not undone by a late record of an old success, but is by any stop", async () => {
    const job = await newJob(server);
    await archive(job.key.job);
    await job.record({ ...DONE, startedAt: ago(900), lastSeenAt: ago(600) });
    expect((await server.ok("GET", job.jobPath)).returned).toBeNull();
    await periodOf(server, job.key.job, "2026-10-01").record({ ...timedOut(), runId: "b" });
    expect((await server.ok("GET", job.jobPath)).returned).not.toBeNull();
  });

  test("expects the start that is due no more, and does not block it either", async () => {
    const { key } = await newJob(server, { ...since(0), graceSeconds: 200_000 });
    await archive(key.job);
    const [{ period, state }] = await periodsOf(server, key.job);
    expect([state, (await lease(key.job, period)).json.granted]).toEqual(["closed", true]);
  });

  test("leaves no live job waiting for an archived one", async () => {
    const chain = await newChain(server, { extract: {}, load: { needs: ["extract"] }, other: {} });
    for (const job of ["load", "extract"]) await archive(chain.name(job));
    expect((await chain.define("other", { needs: ["extract"] })).json.detail).toContain("is archived");
    await chain.lease("load", DAY);
    expect(await server.ok("GET", pathOf(chain.name("extract")))).toMatchObject({ archive: null, returned: {} });
  });
});

describe("on a server of its own", () => {
  const own = useServer();

  test("a channel that is limited to a job goes on getting its alerts, with its owner and runbook", async () => {
    const receiver = await startReceiver();
    onTestFinished(() => receiver.stop());
    const runbook = "https://wiki.example.com/ops/backup";
    const job = await newJob(own, { owner: "Data team", runbook });
    await own.ok("POST", "/channels", { body: receiver.channel("team", { jobs: [job.key.job] }) });
    await own.ok("POST", `${job.jobPath}/rename`, { body: { name: "nightly" } });
    await job.record({ status: "failed" });
    await expect.poll(receiver.messages).toMatchObject([{ about: { job: "nightly" }, runbook: { url: runbook } }]);
    expect(receiver.messages()[0].lines.join()).toContain("Data team");
  });

  test("a channel follows jobs that are renamed at once, and takes a former name for the present one", async () => {
    const receiver = await startReceiver();
    onTestFinished(() => receiver.stop());
    const jobs = await Promise.all([1, 2, 3, 4, 5, 6].map(async () => (await newJob(own)).key.job));
    await own.ok("POST", "/channels", { body: receiver.channel("before", { jobs }) });
    await Promise.all(jobs.map((job) => own.ok("POST", `${pathOf(job)}/rename`, { body: { name: `new ${job}` } })));
    await own.ok("POST", "/channels", { body: receiver.channel("after", { jobs }) });
    const channels = (await own.ok("GET", "/channels")).items.filter(({ name }: any) => name !== "team");
    expect(channels.map(({ rules }: any) => rules.jobs)).toEqual(Array(2).fill(jobs.map((job) => `new ${job}`)));
  });

  test("a job that takes a deleted job's name gets neither its tokens nor its crontab line", async () => {
    const older = await newJob(own);
    const importLine = () =>
      own.ok("POST", "/crontabs", { body: { crontab: "0 3 * * * /opt/dump.sh\n", timeZone: "UTC" } });
    const [{ name: first }] = (await importLine()).jobs;
    const token = await own.jobToken([first]);
    await own.ok("POST", `${pathOf(first)}/rename`, { body: { name: "second" } });
    await own.ok("POST", "/jobs/second/archive", { body: { reason: "Retired." } });
    await own.ok("DELETE", "/jobs/second");
    await own.ok("PUT", "/jobs/second", { body: {} });
    expect((await own.api("GET", "/jobs/second", { token })).status).toBe(403);

    await own.ok("POST", `${older.jobPath}/rename`, { body: { name: first } });
    expect((await importLine()).jobs[0].name).not.toBe(first);
  });

  test("a deleted job frees its names, and leaves its audit entries and nothing on a new job's pages", async () => {
    const stop = await newStop(own);
    await stop.answer();
    await own.ok("POST", `${stop.jobPath}/rename`, { body: { name: "mistake" } });
    expect((await own.api("DELETE", "/jobs/mistake")).status).toBe(409);
    await stop.post("/closures", { as: "skipped" });
    await own.ok("POST", "/jobs/mistake/archive", { body: { reason: "A test." } });
    await own.ok("DELETE", stop.jobPath);

    for (const path of [stop.jobPath, "/jobs/mistake"]) expect((await own.api("GET", path)).status).toBe(404);
    const { items } = await own.ok("GET", "/audit", { query: { job: "mistake" } });
    expect(items.map(({ action }: any) => action)).toEqual(expect.arrayContaining(["job.deleted", "answer.given"]));
    await stop.record({ ...DONE, runId: "new" });
    expect(await stop.decision()).toMatchObject({ job: stop.key.job, state: "ok", runs: [{ runId: "new" }] });
  });
});
