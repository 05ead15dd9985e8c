import { expect, test } from "vitest";
import { testClock } from "../support/clock";
import { jobHost } from "../support/example-job-host";
import { onCall } from "../support/example-on-call";
import { proxyTo } from "../support/meddling-proxy";
import { useServer } from "../support/stops";

const PERIOD = "2026-10-02";

const clock = testClock();
const server = useServer({ clock });

async function orderedJob(job: string, settings = {}) {
  const host = jobHost(server.url, await server.jobToken([job]));
  const stages = [
    { name: "fetch", kind: "input", run: "test -e repaired" },
    { name: "save", kind: "save", run: "echo 1 >> saved" },
  ];
  host.configure({ [job]: { stages, ...settings } });
  await host.run(["run", job, "--period", PERIOD]);
  host.write("repaired");
  const person = onCall(server.api, job, PERIOD);
  return { host, person, orderId: await person.resume() };
}

test("a record that arrives between the claim and the start keeps the order from running", async () => {
  const { host, person, orderId } = await orderedJob("overtaken");
  const late = { job: "overtaken", period: PERIOD, runId: "elsewhere", status: "succeeded" };
  const env = await proxyTo(server.url, async (path, forward) => {
    if (path.endsWith("/start")) await server.ok("POST", "/records", { body: late });
    return forward();
  });

  expect(await host.run(["resume", orderId], env)).toMatchObject({
    code: 1,
    output: expect.stringContaining("nothing was run"),
  });
  expect(host.lines("saved")).toEqual([]);
  expect((await person.decision()).orders).toMatchObject([{ status: "cancelled" }]);
});

test("when the answer to the start is lost, it asks again and runs once", async () => {
  const { host, person, orderId } = await orderedJob("lost-once");
  let starts = 0;
  const env = await proxyTo(server.url, async (path, forward) => {
    const answer = await forward();
    return path.endsWith("/start") && ++starts === 1 ? "drop" : answer;
  });

  expect(await host.run(["resume", orderId], env)).toMatchObject({ code: 0 });
  expect([starts, host.lines("saved").length, await person.verdict()]).toEqual([2, 1, "ok/reported"]);
});

test("a start that the server took but never answered runs nothing", async () => {
  const { host, orderId } = await orderedJob("lost-always");
  const env = await proxyTo(server.url, async (path, forward) => {
    const answer = await forward();
    return path.endsWith("/start") ? "drop" : answer;
  });

  expect(await host.run(["resume", orderId], { ...env, RESUMEGATE_RETRY_SECONDS: "1" })).toMatchObject({ code: 1 });
  expect((await server.ok("GET", `/orders/${orderId}`)).status).toBe("started");
  expect(host.lines("saved")).toEqual([]);
});

test("a claimant killed before its start leaves the order unknown and the gate locked", async () => {
  const { host, person, orderId } = await orderedJob("claimed", { silenceSeconds: 3 });
  const env = await proxyTo(server.url, async (path, forward) => {
    if (!path.endsWith("/start")) return forward();
    await claimant.stop("SIGKILL");
    return "drop";
  });
  const claimant = host.start(["resume", orderId], env);
  await claimant.exited;
  await clock.skip(3);

  await expect.poll(() => server.ok("GET", `/orders/${orderId}`)).toMatchObject({ status: "unknown" });
  expect(await person.decision()).toMatchObject({ state: "unknown", gate: { action: "locked" } });
  expect(await host.run(["resume", orderId])).toMatchObject({ code: 1 });
  expect(host.lines("saved")).toEqual([]);
});
