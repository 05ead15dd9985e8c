import { describe, expect, test } from "vitest";
import { useSharedServer } from "../support/shared-server";
import { UNSENT, ago, newJob, newStop, periodOf, timedOut } from "../support/stops";

const server = useSharedServer();
const BY_AGENT = { resume: { via: "agent" } };

async function ordered(definition = {}, record: object = timedOut(), answers = UNSENT) {
  const stop = await newJob(server, definition);
  await stop.record(record);
  const { gate } = await stop.answer(answers);
  const { orderId } = (await stop.post("/resumes", { fromStage: gate.fromStage })).json;
  const call = (verb: string, body = {}) => server.api("POST", `/orders/${orderId}/${verb}`, { body });
  const claim = async () => (await call("claim", { agent: "host" })).json.claim as string;
  return { ...stop, orderId, call, claim, order: () => server.ok("GET", `/orders/${orderId}`) };
}

test("a resume is refused until the last item is confirmed, and then fifty at once make one order", async () => {
  const stop = await newStop(server);
  for (const [item, answer] of Object.entries(UNSENT)) {
    expect(await stop.post("/resumes", { fromStage: "notify" })).toMatchObject({
      status: 409,
      json: { code: "gate_closed", detail: expect.stringContaining(item) },
    });
    await stop.answer({ [item]: answer });
  }
  const body = { ...stop.key, version: (await stop.decision()).version, fromStage: "notify", reason: "unsent" };
  const replies = await Promise.all(Array.from({ length: 50 }, () => server.api("POST", "/resumes", { body })));

  expect(replies.map(({ status }) => status).sort()).toEqual([201, ...Array(49).fill(409)]);
  expect(await stop.decision()).toMatchObject({
    state: "resuming",
    orders: [{ status: "issued", fromStage: "notify" }],
  });
  expect(await stop.history()).toEqual([...Array(4).fill("answer.given"), "resume.ordered"]);
});

test("an answer or a resume about older facts is refused", async () => {
  const stop = await newStop(server);
  const { version } = await stop.answer();
  await stop.record({ lastSeenAt: ago(1), external: "confirmed" });
  for (const path of ["/answers", "/resumes"]) {
    const reply = await stop.post(path, { version, item: "not_running", answer: "yes", fromStage: "notify" });
    expect([reply.status, reply.json.code]).toEqual([409, "out_of_date"]);
  }
  expect((await stop.decision()).checklist[0]).toMatchObject({
    answer: null,
    voided: "new_facts",
    given: { answer: "yes" },
  });
});

describe("claiming and starting", () => {
  test("of twenty claims one is granted, and only it can start, once", async () => {
    const stop = await ordered(BY_AGENT);
    const replies = await Promise.all(Array.from({ length: 20 }, () => stop.call("claim", { agent: "host" })));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, ...Array(19).fill(409)]);
    const { claim } = replies.find(({ status }) => status === 200)!.json;

    expect((await stop.call("start", { claim: "a guess", runId: "b" })).status).toBe(409);
    expect((await stop.call("start", { claim, runId: "a" })).status).toBe(409);
    expect((await stop.call("start", { claim, runId: "b" })).status).toBe(200);
    expect((await stop.call("start", { claim, runId: "b" })).status).toBe(200);
    expect((await stop.call("start", { claim, runId: "c" })).status).toBe(409);
    expect((await stop.call("cancel")).status).toBe(409);
    expect(await stop.verdict()).toBe("resuming/started");

    await stop.record({ runId: "b", status: "succeeded", external: "confirmed" });
    expect([await stop.verdict(), (await stop.order()).status]).toEqual(["ok/verified", "finished"]);
  });

  test("an agent that waits is given its own jobs' orders, and is shown as online", async () => {
    const stop = await newStop(server, BY_AGENT);
    await ordered(BY_AGENT);
    await stop.answer();
    const waiting = server.ok("POST", "/orders/wait", { body: { agent: "night host", jobs: [stop.key.job] } });
    await expect
      .poll(async () => (await server.ok("GET", stop.jobPath)).agent)
      .toMatchObject({ name: "night host", online: true });
    const { orderId } = (await stop.post("/resumes", { fromStage: "notify" })).json;
    expect((await waiting).items.map(({ id }: any) => id)).toEqual([orderId]);
  });

  test("a claim that falls silent ends unknown, locks the gate and cannot start late", async () => {
    const stop = await ordered({ ...BY_AGENT, silenceSeconds: 1 });
    const claim = await stop.claim();
    await expect.poll(stop.verdict).toBe("unknown/silent");
    expect(await stop.order()).toMatchObject({ status: "unknown", endCause: "claimant_silent" });
    expect((await stop.decision()).gate.action).toBe("locked");
    expect((await stop.call("start", { claim, runId: "b" })).status).toBe(409);
  });

  test.each([
    ["new_facts", (stop: any) => stop.record({ lastSeenAt: ago(1), input: { rows: 2 } })],
    ["job_paused", (stop: any) => server.ok("POST", `${stop.jobPath}/pause`)],
    ["by_person", (stop: any) => stop.call("cancel")],
    ["newer_period_saved", (stop: any) => stop.record({ period: "2026-10-03", runId: "next", status: "succeeded" })],
  ])("a claimed order does not start after %s", async (endCause, happen) => {
    const stop = await ordered(BY_AGENT, timedOut(), { ...UNSENT, "done:save": "no" });
    const claim = await stop.claim();
    await happen(stop);
    expect((await stop.call("start", { claim, runId: "b" })).status).toBe(409);
    expect(await stop.order()).toMatchObject({ status: "cancelled", endCause });
    expect((await stop.decision()).runs).toHaveLength(1);
  });

  test("a silent run that speaks again cancels the order", async () => {
    const stop = await ordered({}, { status: "running", startedAt: ago(9000), lastSeenAt: ago(8000) });
    await stop.record({ status: "running", lastSeenAt: ago(0) });
    expect([await stop.verdict(), (await stop.order()).status]).toEqual(["running/running", "cancelled"]);
  });
});

describe("a job that cannot name its order", () => {
  test("the period's first new run carries out a manual one, if it says where it began", async () => {
    const stop = await ordered();
    await stop.record({ runId: "by-hand", status: "running", startedAt: ago(0), lastStage: "save" });
    await stop.record({ runId: "by-hand", status: "succeeded", lastStage: "notify", external: "confirmed" });
    expect(await stop.decision()).toMatchObject({
      state: "ok",
      runs: [{ replaced: true }, { reused: ["fetch", "aggregate", "save"] }],
    });
  });

  test.each([
    ["a run from before the order", {}, ago(500)],
    ["a stray start while an agent's order waits", BY_AGENT, undefined],
  ])("%s does not", async (_, definition, startedAt) => {
    const stop = await ordered(definition);
    await stop.record({ runId: "stray", status: "succeeded", startedAt });
    expect([await stop.verdict(), (await stop.order()).status]).toEqual(["unknown/duplicate", "cancelled"]);
  });

  test("a run that names a cancelled order replaces nothing, and is told so", async () => {
    const stop = await ordered();
    await stop.call("cancel");
    const { warnings } = await stop.record({
      period: undefined,
      runId: "late",
      status: "succeeded",
      orderId: stop.orderId,
    });
    expect(warnings).toEqual([expect.stringContaining("does not carry out the resume request")]);
    expect(await stop.verdict()).toBe("unknown/duplicate");
  });
});

describe("what a lead decides", () => {
  test("an approval unlocks, but not one by someone who answered, nor one before the answers", async () => {
    const [stop, lead, other] = [
      await newStop(server, { needsApproval: true }),
      await server.person("lead"),
      await server.person("lead"),
    ];
    expect((await stop.post("/approvals", {}, other.token)).status).toBe(409);
    expect((await stop.answer(UNSENT, lead.token)).gate).toMatchObject({
      action: "locked",
      blockers: [{ code: "needs_approval" }],
    });
    expect((await stop.post("/approvals", {}, lead.token)).status).toBe(403);
    expect((await stop.post("/approvals", {}, other.token)).status).toBe(201);
    expect((await stop.post("/resumes", { fromStage: "notify" }, lead.token)).status).toBe(201);
  });

  test("a cap is raised for one period only", async () => {
    const stop = await newStop(server, { caps: { resumes: 0 } });
    const other = periodOf(server, stop.key.job, "2026-10-01");
    await other.record(timedOut());
    expect((await stop.post("/cap-raises", { cap: "resumes", to: 1 })).status).toBe(201);
    expect([(await stop.answer()).gate.action, (await other.answer()).gate.action]).toEqual(["resume", "locked"]);
  });

  test("a confirmed send is repeated only once a lead allows it", async () => {
    const stop = await newJob(server);
    await stop.record({ ...timedOut(), external: "confirmed" });
    expect((await stop.post("/repeats", { stage: "notify" })).status).toBe(409);
    expect((await stop.answer()).gate.action).toBe("hand_off");
    expect((await stop.post("/repeats", { stage: "notify" })).status).toBe(201);
    expect((await stop.decision()).gate).toMatchObject({ action: "resume", fromStage: "notify" });
  });
});
