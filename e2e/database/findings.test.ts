import { expect, test } from "vitest";
import { useSharedServer } from "../support/shared-server";
import { ago, newStop } from "../support/stops";

const server = useSharedServer();
const SENT = { probe: "check", stage: "notify", result: "found" };

async function probedStop() {
  const stop = await newStop(server, { resume: { via: "agent" } });
  const requests = async (more = {}) =>
    (
      await server.ok("POST", "/orders/wait", {
        body: { agent: "host", jobs: [stop.key.job], probes: true, waitSeconds: 0, ...more },
      })
    ).probes;
  const report = ({ version, round }: any, ...findings: object[]) =>
    server.api("POST", "/probes", { body: { ...stop.key, version, round, agent: "host", findings } });
  return { ...stop, requests, report };
}

test("each agent is asked once about a stop, and again on new facts or on request", async () => {
  const stop = await probedStop();
  const [first] = await stop.requests();
  expect(first).toMatchObject({
    ...stop.key,
    state: "saved_not_notified",
    runs: [{ runId: "a", artifact: { location: "reports/daily.csv" } }],
  });
  expect([await stop.requests({ busy: [first.id] }), (await stop.decision()).probes.waiting]).toEqual([[], true]);
  await stop.report(first, { ...SENT, detail: "sent to someone@example.com" });
  expect([await stop.requests(), await stop.requests({ agent: "another" })]).toEqual([[], [first]]);
  const { probes } = await stop.decision();
  expect(probes).toMatchObject({ waiting: false, reports: [{ agent: "host", lapsed: false, findings: [SENT] }] });
  expect(JSON.stringify(probes)).not.toContain("someone@");

  await stop.post("/probe-requests");
  expect(await stop.requests()).toMatchObject([{ round: 1 }]);
  await stop.record({ lastSeenAt: ago(1), input: { rows: 3 } });
  expect([(await stop.report(first)).status, (await stop.decision()).probes.reports]).toEqual([409, []]);
});

test("a finding that contradicts an answer blocks until the host finds otherwise, and voids nothing", async () => {
  const stop = await probedStop();
  await stop.answer();
  await stop.report((await stop.requests())[0], SENT);
  await stop.post("/probe-requests");
  expect(await stop.post("/resumes", { fromStage: "notify" })).toMatchObject({
    status: 409,
    json: { detail: expect.stringContaining("host inspection contradicts") },
  });
  await stop.report((await stop.requests())[0], { ...SENT, result: "absent" });
  expect((await stop.post("/resumes", { fromStage: "notify" })).status).toBe(201);
});

test("a finding that comes after the order stops its start", async () => {
  const stop = await probedStop();
  const [request] = await stop.requests();
  await stop.answer();
  const { orderId } = (await stop.post("/resumes", { fromStage: "notify" })).json;
  const { claim } = await server.ok("POST", `/orders/${orderId}/claim`, { body: { agent: "host" } });
  await stop.report(request, SENT);
  const reply = await server.api("POST", `/orders/${orderId}/start`, { body: { claim, runId: "b" } });
  expect([reply.status, reply.json.detail]).toEqual([409, expect.stringContaining("probe_disagrees")]);
});

test("a drill needs all four results, and is outdated by a change of stages", async () => {
  const { jobPath } = await newStop(server);
  const results = ["input_missing", "destination_unwritable", "notify_fails", "double_start"].map((drill) => ({
    drill,
    outcome: "passed",
    detail: "",
  }));
  const send = async (some: object[]) =>
    (
      await server.api("POST", `${jobPath}/drills`, {
        body: { host: "h", results: some, destinationRefusesDuplicates: false },
      })
    ).status;
  const outdated = async () => (await server.ok("GET", `${jobPath}/drills`)).items.map((drill: any) => drill.outdated);
  expect([await send(results.slice(1)), await send(results), await outdated()]).toEqual([400, 201, [false]]);
  await server.ok("PUT", jobPath, { body: { stages: [{ name: "run", kind: "save" }] } });
  expect(await outdated()).toEqual([true]);
});
