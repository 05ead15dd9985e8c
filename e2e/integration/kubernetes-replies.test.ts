import { expect, test } from "vitest";
import { hourlyAt, minutesAgo } from "../support/kubernetes-namespace";
import { newScenario, useControlPlane } from "../support/kubernetes-scenario";
import { startReceiver } from "../support/receiver";
import type { Call, Reply } from "../support/recorded-system";

const plane = useControlPlane();

const isJobs = ({ method, path }: Call) => method === "GET" && path.includes("/jobs?");
const isCreate = ({ method, path }: Call) => method === "POST" && path.endsWith("/jobs");

test("a reply that is refused, cut off or malformed changes no run, and a resume is never sent twice", async () => {
  const { cluster, server, at } = await newScenario("replies", plane);
  const slot = await cluster.step("one Job has failed, and one has begun", async (k) => {
    const slot = minutesAgo(1);
    for (const name of ["failed", "running"]) await k.add(name, hourlyAt(slot), { job: { backoffLimit: 0 } });
    await k.add("left-out", hourlyAt(slot), { metadata: { annotations: { "resumegate/ignore": "true" } } });
    const containers = [{ name: "main", image: "report", command: ["resumegate", "wrap", "report", "--", "./run"] }];
    await k.add("wrapped", hourlyAt(slot), { pod: { containers } });
    await k.runJob(await k.fire("failed"), 1);
    await k.nextPod(await k.fire("running"));
    return slot;
  });
  const sync = await cluster.addTo(server);
  await sync();
  expect(await sync.about("replies/left-out")).toBeUndefined();
  expect((await sync.about("replies/wrapped")).warnings).toMatchObject([{ text: expect.stringContaining("two jobs") }]);
  const [failed, running] = [at("failed", slot), at("running", slot)];
  const answer = (which: (call: Call) => boolean, change: (real: () => Promise<Reply>) => Promise<Reply | "drop">) =>
    cluster.meddle((call, forward) => (which(call) ? change(forward) : forward()));

  const elsewhere = await startReceiver();
  const faults: [Partial<Reply> | "cut", string][] = [
    [{ status: 401 }, "refused the credentials"],
    [{ status: 403 }, "may not list Jobs in the namespace replies"],
    [{ status: 503 }, "HTTP 503"],
    [{ status: 307, headers: { location: elsewhere.url } }, "redirects"],
    [{ body: "" }, "not whole JSON"],
    ["cut", "not whole JSON"],
    [{ body: "{}" }, "not understood"],
    [{ body: '{"kind":"JobList","metadata":{},"items":[{}]}' }, 'at "items.0.metadata"'],
    [{ body: '{"kind":"JobList","metadata":{"continue":"a"},"items":[]}' }, "same page twice"],
  ];
  for (const [reply, fault] of faults) {
    const cut = async (real: () => Promise<Reply>) => ({ status: 200, body: (await real()).body.slice(0, -20) });
    answer(isJobs, reply === "cut" ? cut : async () => ({ status: 200, body: "", ...reply }));
    expect(await sync()).toMatchObject({ trouble: "failed", fault: expect.stringContaining(fault) });
  }
  expect(elsewhere.requests).toEqual([]);
  await elsewhere.stop();

  // One Job a page. The first snapshot is gone before its second page, and the server is busy once.
  const troubles: Reply[] = [
    { status: 410, body: "" },
    { status: 429, headers: { "retry-after": "0" }, body: "" },
  ];
  let whole: any;
  cluster.meddle(async (call, forward) => {
    if (!isJobs(call)) return forward();
    const isSecond = call.path.includes("continue=second");
    if (!isSecond) whole = JSON.parse((await forward()).body);
    const page = isSecond
      ? { items: whole.items.slice(1) }
      : { items: whole.items.slice(0, 1), metadata: { continue: "second" } };
    return (isSecond && troubles.shift()) || { status: 200, body: JSON.stringify({ ...whole, ...page }) };
  });
  expect(await server.ok("POST", `/kubernetes/${sync.id}/sync`)).toMatchObject({ status: "ok" });
  expect([troubles, await running.runs()]).toEqual([[], ["running"]]);

  answer(isJobs, async () => ({ status: 429, headers: { "retry-after": "120" }, body: "" }));
  expect((await server.ok("POST", `/kubernetes/${sync.id}/sync`)).fault).toContain("HTTP 429");
  cluster.meddle();
  const asked = cluster.calls.length;
  expect((await server.api("POST", `/kubernetes/${sync.id}/sync`)).status).toBe(409);
  expect(cluster.calls).toHaveLength(asked);
  await cluster.clock.skip(121);
  expect(await sync()).toMatchObject({ status: "ok" });

  const endings: [Reply | "drop", object][] = [
    [
      { status: 403, body: '{"message":"exceeded quota"}' },
      { status: "cancelled", endNote: expect.stringContaining("exceeded quota") },
    ],
    [{ status: 429, headers: { "retry-after": "0" }, body: "" }, { status: "cancelled" }],
    [{ status: 500, body: "" }, { status: "unknown" }],
    ["drop", { status: "unknown" }],
  ];
  for (const [reply, ending] of endings) {
    answer(isCreate, async () => reply);
    await expect.poll((await failed.resume()).read).toMatchObject(ending);
  }
  expect(cluster.changes()).toHaveLength(endings.length);
});
