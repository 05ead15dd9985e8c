import { expect, onTestFinished, test } from "vitest";
import { report } from "../support/n8n";
import { newN8n } from "../support/n8n-source";
import { startServer } from "../support/server";
import { useServer } from "../support/stops";

const server = useServer();
const UNSENT = { not_running: "yes", "done:Save": "yes", "done:Notify": "no", resend_allowed: "yes" };
const SLOWLY = { timeout: 15_000 };

/** Saved, failed at Notify, and answered. */
async function ready(timeoutSeconds = 60) {
  const source = await newN8n(server);
  await source.confirm();
  await server.ok("PATCH", `/n8n/${source.id}`, { body: { timeoutSeconds } });
  const stop = await source.run({ fails: "Notify" });
  await stop.answer(UNSENT);
  const resume = () => stop.post("/resumes", { fromStage: "Notify" });
  const orders = async () => (await stop.decision()).orders.map(({ status, endCause }: any) => `${status}/${endCause}`);
  return { ...source, ...stop, resume, orders };
}

test("until the nodes are confirmed each one writes, and no retry is called", async () => {
  const { job, run, confirm } = await newN8n(server);
  const stop = await run({ fails: "Notify" });
  const items = async () => (await stop.decision()).checklist.map(({ item }: any) => item);
  expect(await items()).toEqual(["not_running", "done:Fetch", "done:Save", "done:Notify"]);
  expect((await server.ok("GET", stop.jobPath)).resumeWay).toBe("by_hand");
  const stale = await server.api("POST", `/jobs/${job}/nodes`, { body: { line: "older", kinds: [] } });
  expect(stale.json.code).toBe("out_of_date");
  await confirm();
  expect([await stop.verdict(), await items()]).toEqual(["saved_not_notified/delivery_unknown", Object.keys(UNSENT)]);
  expect((await server.ok("GET", stop.jobPath)).resumeWay).toBe("n8n");
});

test("a resume is one retry, however often it is pressed, and its execution finishes the period", async () => {
  const stop = await ready();
  await Promise.all([stop.resume(), stop.resume(), stop.resume()]);
  await expect.poll(stop.verdict, SLOWLY).toBe("ok/reported");
  expect([stop.n8n.retries, await stop.orders()]).toEqual([[stop.execution], ["finished/run_ended"]]);
});

test("no retry is offered where the gate's stage is not the failed node", async () => {
  const stop = await ready();
  const { gate } = await stop.answer({ "done:Save": "no" });
  expect(gate).toMatchObject({ action: "locked", blockers: [{ code: "only_failed_stage" }] });
  expect([(await stop.resume()).status, stop.n8n.retries]).toEqual([409, []]);
});

test("a retry that fails is the one to retry next", async () => {
  const stop = await ready();
  stop.n8n.onRetry = (id, response) => (stop.n8n.end(id, id === 2 ? { fails: "Notify" } : {}), response.end("{}"));
  await stop.resume();
  await expect.poll(stop.orders, SLOWLY).toEqual(["finished/run_ended"]);
  await stop.answer(UNSENT);
  await stop.resume();
  await expect.poll(stop.verdict, SLOWLY).toBe("ok/reported");
  expect(stop.n8n.retries).toEqual([1, 2]);
});

test("a call that times out is not made again, and its execution still carries out the order", async () => {
  const stop = await ready(1);
  // Until the call has timed out, no reading may see its execution.
  stop.n8n.onRetry = () => (stop.n8n.trouble = (response) => response.writeHead(503).end());
  await stop.resume();
  await expect.poll(stop.orders, SLOWLY).toEqual(["unknown/call_unanswered"]);
  stop.n8n.trouble = null;
  await stop.sync();
  expect(await stop.orders()).toEqual(["started/null"]);
  stop.n8n.end(2);
  await stop.sync();
  expect([await stop.verdict(), stop.n8n.retries]).toEqual(["ok/reported", [1]]);
});

test("a server that is killed during the call does not call again", async () => {
  const stop = await ready();
  stop.n8n.onRetry = () => {};
  await stop.resume();
  await expect.poll(() => stop.n8n.retries, SLOWLY).toEqual([1]);
  await server.kill();
  stop.n8n.end(2);
  await server.restart();
  await stop.sync();
  expect([await stop.verdict(), stop.n8n.retries]).toEqual(["ok/reported", [1]]);
});

test.each<[string, (stop: Awaited<ReturnType<typeof ready>>) => unknown]>([
  ["retried in n8n", ({ n8n, job }) => n8n.execute(job, { retryOf: 1, status: "waiting" })],
  ["pruned", ({ n8n }) => n8n.executions.delete(1)],
  ["out of reach", ({ n8n }) => n8n.stop()],
])("an execution that is %s since the last reading is not retried", async (_, change) => {
  const stop = await ready();
  await change(stop);
  await stop.resume();
  await expect.poll(stop.orders, SLOWLY).toEqual(["cancelled/call_not_sent"]);
  expect(stop.n8n.retries).toEqual([]);
});

test("a retry made in n8n stays in its period, and is green only if nothing can have been written twice", async () => {
  const { n8n, sync, run, confirm } = await newN8n(server);
  await confirm();
  const [reading, sending] = [await run({ fails: "Fetch" }), await run({ fails: "Notify" })];
  const { execution } = await run({ retryOf: reading.execution, status: "running" });
  expect(await reading.verdict()).toBe("unknown/reported_unknown");
  n8n.end(execution);
  await sync();
  expect(await reading.verdict()).toBe("ok/reported");
  await run({ retryOf: reading.execution });
  expect(await reading.verdict()).toBe("unknown/duplicate");
  await run({ retryOf: sending.execution });
  expect(await sending.decision()).toMatchObject({
    state: "unknown",
    runs: [{ reason: expect.stringContaining("twice") }],
  });
});

test("an edit makes the changed node count as writing, and an older execution is not retried", async () => {
  const stop = await ready();
  const graph = report();
  graph.nodes[3].parameters = { method: "PUT" };
  stop.n8n.publish(stop.job, graph);
  await stop.sync();
  const { confirmed, stages } = await stop.workflow();
  expect([confirmed, stages.map(({ kind }: any) => kind)]).toEqual([false, ["input", "save", "save"]]);
  expect((await server.ok("GET", stop.jobPath)).resumeWay).toBe("by_hand");
  await stop.confirm();
  expect((await stop.answer(UNSENT)).gate).toMatchObject({
    action: "locked",
    blockers: [{ code: "only_failed_stage" }],
  });
});

test.runIf(process.env.TEST_DATABASE_URL)("two servers take turns to read, and call one retry", async () => {
  const { DATABASE_URL, RESUMEGATE_DATA_DIR, RESUMEGATE_ADMIN_TOKEN } = server.environment;
  const second = await startServer({ env: { DATABASE_URL, RESUMEGATE_DATA_DIR, RESUMEGATE_ADMIN_TOKEN } });
  onTestFinished(second.stop);
  const stop = await ready();
  stop.n8n.requests.length = 0;
  await Promise.all([stop.sync(), second.ok("POST", `/n8n/${stop.id}/sync`, { token: server.adminToken })]);
  // A reading is two lists of executions, some single ones, and then the workflows.
  const lists = stop.n8n.requests.filter((path) => path.endsWith("s")).map((path) => path.split("/")[3]![0]);
  expect(lists.join("")).toMatch(/^(eew){2,}/);
  await stop.resume();
  await expect.poll(stop.verdict, SLOWLY).toBe("ok/reported");
  expect(stop.n8n.retries).toEqual([1]);
});
