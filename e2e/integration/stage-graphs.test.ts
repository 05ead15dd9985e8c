// A job with a graph of stages that posts its own records.
import { expect, test } from "vitest";
import { newJob, periodOf, periodsOf, useServer } from "../support/stops";

const server = useServer();
const other = useServer();

const stages = [
  { name: "extract", kind: "input" },
  { name: "orders", kind: "save", needs: ["extract"] },
  { name: "stock", kind: "save", needs: ["extract"] },
  { name: "mail", kind: "external", needs: ["orders", "stock"] },
];
const line = stages.map(({ name, kind }) => ({ name, kind }));
const ORDERS_FAILED = {
  status: "failed",
  stageStates: { extract: "succeeded", orders: "failed", stock: "succeeded", mail: "skipped" },
};
const STOCK_IS_THERE = {
  not_running: "yes",
  "done:orders": "no",
  "done:stock": "yes",
  "done:mail": "no",
  resend_allowed: "yes",
};

async function readyToResume(definition = {}) {
  const stop = await newJob(server, { stages, ...definition });
  await stop.record(ORDERS_FAILED);
  await stop.answer(STOCK_IS_THERE);
  return stop;
}

test.each([
  ["states", [ORDERS_FAILED]],
  ["a last and a failed stage", [{ status: "failed", lastStage: "stock", failedStage: "orders" }]],
  ["both", [{ status: "failed", lastStage: "extract", failedStage: "orders", stageStates: { stock: "succeeded" } }]],
  [
    "one change at a time",
    [
      { status: "running", stageStates: { extract: "running" } },
      { stageStates: { extract: "succeeded", orders: "running", stock: "running" } },
      { stageStates: { stock: "succeeded" } },
      { status: "failed", failedStage: "orders" },
    ],
  ],
  ["a sibling that was still running", [{ status: "failed", stageStates: { orders: "failed", stock: "running" } }]],
  ["nothing", [{ status: "unknown" }]],
])("a diamond that tells %s is resumed in its failed branch alone", async (_, records) => {
  const stop = await newJob(server, { stages });
  for (const record of records) expect((await stop.record(record)).warnings ?? []).toEqual([]);
  expect(await stop.decision()).toMatchObject({
    state: "unknown",
    gate: { action: "locked", run: [], waitingFor: expect.arrayContaining(["done:orders", "done:stock"]) },
  });
  const { gate } = await stop.answer(STOCK_IS_THERE);
  expect(gate).toMatchObject({ action: "resume", fromStage: "orders", run: ["orders", "mail"] });

  const { orderId } = (await stop.post("/resumes", { fromStage: "orders" })).json;
  expect(await server.ok("GET", `/orders/${orderId}`)).toMatchObject({ run: ["orders", "mail"], stages });
  await stop.record({ runId: "b", orderId, status: "running", stageStates: { orders: "running" } });
  await stop.record({ runId: "b", status: "succeeded", lastStage: "mail" });
  expect(await stop.verdict()).toBe("ok/reported");
});

test("a list shows a healthy period's graph, and a branch that it did not take", async () => {
  const made = await newJob(server, { stages });
  await made.record({ status: "succeeded", lastStage: "mail", stageStates: { stock: "skipped" } });
  const [row] = await periodsOf(server, made.key.job);
  const progress = (name: string) => (name === "stock" ? "not_needed" : "finished");
  expect(row.stages).toEqual(stages.map((stage) => ({ ...stage, progress: progress(stage.name) })));
});

test("the same states again are news after an end, once others have come between", async () => {
  const made = await newJob(server, { stages });
  await made.record(ORDERS_FAILED);
  await made.record({ stageStates: { orders: "succeeded" } });
  await made.record(ORDERS_FAILED);
  expect((await made.decision()).runs).toMatchObject([{ failedStage: "orders" }]);
});

test("a resume is refused when it would run other stages than its caller saw", async () => {
  const stop = await readyToResume();
  const { status, json } = await stop.post("/resumes", { fromStage: "orders", run: ["orders", "stock", "mail"] });
  expect([status, json.detail]).toEqual([409, expect.stringContaining("orders, mail")]);
  expect((await stop.post("/resumes", { fromStage: "orders", run: ["mail", "orders"] })).status).toBeLessThan(300);
});

test("a host that has the stages in a line cannot start the order", async () => {
  const stop = await readyToResume();
  const { orderId } = (await stop.post("/resumes", { fromStage: "orders" })).json;
  const lease = await server.api("POST", "/leases", { body: { ...stop.key, runId: "b", orderId, stages: line } });
  expect(lease.json.granted).toBe(false);
  const { claim } = await server.ok("POST", `/orders/${orderId}/claim`, { body: { agent: "old" } });
  const started = await server.api("POST", `/orders/${orderId}/start`, { body: { claim, runId: "c", stages: line } });
  expect(started.status).toBe(409);
  expect(await server.ok("GET", `/orders/${orderId}`)).toMatchObject({ decline: { code: "stages_differ" } });
});

test.each([
  [[{ name: "a", needs: ["b"] }], 'The stage "a" needs "b", but there is no stage of that name.'],
  [[{ name: "a", needs: ["a"] }], "circle: a → a."],
  [[{ name: "a", needs: ["b"] }, { name: "b" }], "circle: a → b → a. A stage without needs"],
  [[{ name: "a" }, { name: "b", needs: "a" }], "Give a list of stages' names"],
])("%j is refused, in a job and in a record", async (wrong, cause) => {
  const body = { stages: wrong.map((stage) => ({ ...stage, kind: "save" })) };
  for (const { status, json } of [
    await server.api("PUT", "/jobs/wrong", { body }),
    await server.api("POST", "/records", { body: { ...body, job: "wrong", runId: "a" } }),
  ])
    expect([status, json.detail]).toEqual([400, expect.stringContaining(cause)]);
});

test("a state that is misspelt is refused, and a stage that is misspelt is no success", async () => {
  const made = await newJob(server, { stages });
  const body = { ...made.key, runId: "a", stageStates: { orders: "done" } };
  expect((await server.api("POST", "/records", { body })).json.detail).toMatch(/stageStates.orders.*succeeded/);
  const { warnings } = await made.record({ status: "succeeded", stageStates: { odrers: "succeeded" } });
  expect(JSON.stringify(warnings)).toContain("odrers");
  expect(await made.verdict()).toBe("unknown/contradiction");
});

test("a change of needs waits for a person, takes a lead to loosen, and leaves a run its own graph", async () => {
  const stop = await newJob(server, { stages: line });
  await stop.record({ status: "failed", lastStage: "stock", failedStage: "mail" });
  const token = await server.jobToken([stop.key.job]);
  const { pendingChange } = await server.ok("PUT", stop.jobPath, { body: { stages }, token });
  const accept = async (role: string) =>
    server.api("POST", `${stop.jobPath}/pending-change`, {
      body: { id: pendingChange.id, accept: true },
      token: (await server.person(role)).token,
    });
  expect((await accept("responder")).json.detail).toContain('let the stage "stock" run without "orders"');
  expect((await accept("lead")).json.stages).toEqual(stages);
  expect((await stop.answer(STOCK_IS_THERE)).gate.action).toBe("hand_off");

  const next = periodOf(server, stop.key.job, "2026-10-03");
  await next.record(ORDERS_FAILED);
  expect((await next.answer(STOCK_IS_THERE)).gate.run).toEqual(["orders", "mail"]);
});

test("a rerun among many runs is held against all of them", async () => {
  const made = await newJob(server, { stages: stages.map((stage) => ({ ...stage, kind: "compute" })) });
  const at = (second: number) => ({ startedAt: new Date(Date.now() - 1e6 + second * 1000).toISOString() });
  const rerun = { status: "succeeded", lastStage: "mail", stageStates: { extract: "reused", stock: "reused" } };
  for (let run = 0; run < 30; run += 1) await made.record({ ...ORDERS_FAILED, ...at(run), runId: `run-${run}` });
  await made.record({ ...rerun, ...at(31), runId: "rerun" });
  expect((await periodsOf(server, made.key.job))[0].state).toBe("ok");
  await made.record({ status: "failed", stageStates: { stock: "failed" }, ...at(30), runId: "late" });
  expect((await periodsOf(server, made.key.job))[0].reason).toBe("contradiction");
});

test("a job of 500 stages is resumed", async () => {
  const many = Array.from({ length: 500 }, (_, at) => ({ name: `t${at}`, kind: "compute", needs: at ? ["t0"] : [] }));
  const stop = await newJob(server, { stages: many });
  const stageStates = Object.fromEntries(many.map(({ name }) => [name, name === "t321" ? "failed" : "succeeded"]));
  await stop.record({ status: "failed", stages: many, stageStates });
  expect((await stop.answer({ not_running: "yes", input_ready: "yes" })).gate.run).toEqual(["t321"]);
});

test.each(["csv", "jsonl"])("an export as %s comes back whole", async (format) => {
  const stop = await newJob(server, { stages });
  await stop.record({ ...ORDERS_FAILED, stages });
  const query = new URLSearchParams({ job: stop.key.job, format });
  const headers = { authorization: `Bearer ${server.adminToken}` };
  const raw = new Uint8Array(
    await (await fetch(`${server.url}/api/v1/records/export?${query}`, { headers })).arrayBuffer(),
  );
  await other.ok("POST", "/imports", { raw, query: { name: `export.${format}` } });
  const copy = periodOf(other, stop.key.job, stop.key.period);
  expect(await other.ok("GET", stop.jobPath)).toMatchObject({ stages });
  expect((await copy.decision()).stages).toEqual((await stop.decision()).stages);
  expect((await copy.answer(STOCK_IS_THERE)).gate.run).toEqual(["orders", "mail"]);
});

test("a file of records is read with its states", async () => {
  const made = await newJob(server, { stages });
  const upload = (fields: object) =>
    server.ok("POST", "/imports", {
      raw: JSON.stringify([{ ...made.key, runId: "a", ...fields }]),
      query: { name: "runs.json" },
    });
  await upload({ status: "running", lastStage: "stock" });
  await upload({ status: "running", lastStage: "orders" });
  await upload({ status: "succeeded", stageStates: { mail: "failed" } });
  expect(await made.verdict()).toBe("saved_not_notified/delivery_unknown");
});
