import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { onCall } from "../support/example-on-call";
import { proxyTo } from "../support/meddling-proxy";
import { programsOf } from "../support/programs";
import { SHELLS, scriptHost } from "../support/script-host";
import { useSharedServer } from "../support/shared-server";

const server = useSharedServer();
beforeAll(() => programsOf("powershell").then(() => undefined), 600_000);

const RUN = { name: "run", kind: "save" };
const NOT_SAVED = { "done:run": "no" } as const;

const define = (job: string, body: object) => server.ok("PUT", `/jobs/${encodeURIComponent(job)}`, { body });

async function onlyPeriod(job: string) {
  const { items } = await server.ok("GET", "/periods", { query: { job } });
  expect(items).toHaveLength(1);
  return { name: items[0].period as string, ...onCall(server.api, job, items[0].period) };
}

describe.each(SHELLS)("%s", (shell) => {
  test("a failure is a stop, a second start is refused, and one of two hosts resumes it", async () => {
    const host = await scriptHost(server, shell);
    const args = ["--url=https://a.example", "", 'say "はい" \\', "$HOME *"];
    host.write("code", "3");
    expect(await host.run({ args, input: "入力" })).toEqual({
      code: 3,
      stdout: `${[host.job, "--to", "Head office", ...args, "no token"].join("|")}|入力`,
      stderr: "",
    });
    const period = await onlyPeriod(host.job);
    expect(await period.decision()).toMatchObject({ reason: "partial_write", runs: [{ exitCode: 3 }] });

    const second = await host.run();
    expect(second).toMatchObject({ code: 75, stdout: "" });
    expect(second.stderr).toContain(`An earlier run of ${period.name} may have written`);

    // Both hosts see the request before either claims it, and the first answer to each later call is lost.
    let release = () => {};
    const bothSaw = new Promise<void>((resolve) => (release = resolve));
    const asked = new Set<string>();
    let claims = 0;
    const env = await proxyTo(server.url, async (path, forward, body) => {
      if (path.endsWith("/claim") && ++claims === 2) release();
      if (path.endsWith("/claim")) await bothSaw;
      const answer = await forward();
      const isLost = /claim|start|records/.test(path) && !asked.has(path + body);
      asked.add(path + body);
      return isLost ? "drop" : answer;
    });
    host.write("code", "0");
    await period.resume(NOT_SAVED);
    const both = await Promise.all([host.resume({ env }), host.resume({ env })]);
    expect(both).toMatchObject([0, 0].map((code) => ({ code, stderr: "" })));
    expect([await period.verdict(), host.exported()]).toEqual(["ok/reported", [period.name, period.name]]);
  });

  test("nothing runs without the server's yes, and the missed start can be resumed", async () => {
    const host = await scriptHost(server, shell);
    const since = new Date(Date.now() - 86_400_000).toISOString();
    await define(host.job, { schedule: host.schedule, since, stages: [RUN], resume: { via: "agent" } });
    const faults = [
      [await proxyTo(server.url, async () => "drop"), "out of reach"],
      [await proxyTo(server.url, async () => new Response("<h1>Sign in</h1>")), "not Resumegate's"],
      [{ RESUMEGATE_TOKEN: "revoked" }, "token"],
    ] as const;
    for (const [env, cause] of faults) {
      const ended = await host.run({ env: { ...env, RESUMEGATE_RETRY_SECONDS: "0" } });
      expect(ended).toEqual({ code: 75, stdout: "", stderr: expect.stringContaining(cause) });
    }

    await expect.poll(async () => (await onlyPeriod(host.job)).verdict()).toBe("not_started/no_start");
    const period = await onlyPeriod(host.job);
    const waiting = host.resume();
    await expect.poll(period.findings).toEqual(["process cannot_tell"]);
    await period.resume(NOT_SAVED);
    expect(await waiting).toMatchObject({ code: 0, stderr: "" });
    expect([await period.verdict(), host.exported()]).toEqual(["ok/reported", [period.name]]);
  });

  test("a long run keeps its heartbeat, with the token on no command line, and a kill leaves it in doubt", async () => {
    const host = await scriptHost(server, shell);
    await define(host.job, { silenceSeconds: 1, stages: [RUN], resume: { via: "agent" } });
    let heartbeats = 0;
    let commandLines = "";
    const env = await proxyTo(server.url, async (path, forward, body) => {
      commandLines += execFileSync("ps", ["-ww", "-o", "args", "-s", String(running.pid)]);
      const answer = await forward();
      if (path.endsWith("/records") && JSON.parse(body).status === "running" && answer.ok) heartbeats += 1;
      return answer;
    });
    host.write("hold", "");
    const running = host.run({ env });
    await expect.poll(() => heartbeats).toBeGreaterThan(1);
    running.killAll();
    expect(commandLines).toContain(shell === "powershell" ? "resumegate.ps1" : "curl");
    expect(commandLines).not.toContain(host.token);

    await expect.poll((await onlyPeriod(host.job)).verdict).toBe("unknown/silent");
    expect([(await host.run()).code, host.exported().length]).toEqual([75, 1]);
  });

  test("a request that reuses a stage is declined", async () => {
    const { host, period, order } = await requestThatReuses(shell, "agent");
    expect(await host.resume()).toEqual({ code: 75, stdout: "", stderr: expect.stringContaining("whole command") });
    expect(await order()).toMatchObject({ status: "cancelled", endCause: "declined" });
    expect((await period.decision()).runs).toHaveLength(1);
  });
});

/** A job of two stages, whose resume is to leave out the first. */
async function requestThatReuses(shell: (typeof SHELLS)[number], via: string) {
  const host = await scriptHost(server, shell);
  const { job, schedule } = host;
  await define(job, { schedule, stages: [{ name: "fetch", kind: "input" }, RUN], resume: { via } });
  await server.ok("POST", "/records", {
    body: { job, runId: "1", status: "failed", lastStage: "fetch", failedStage: "run" },
  });
  const period = await onlyPeriod(job);
  await period.answer(NOT_SAVED);
  const { json } = await period.post("/resumes", { fromStage: "run", reason: "The input is there." });
  const order = () => server.ok("GET", `/orders/${json.orderId}`);
  expect((await order()).run).toEqual(["run"]);
  return { host, period, order };
}

test("a scheduled start does not take a waiting request that reuses a stage", async () => {
  const { host, order } = await requestThatReuses("dash", "manual");
  expect(await host.run()).toEqual({ code: 75, stdout: "", stderr: expect.stringContaining("has been requested") });
  expect((await order()).status).toBe("issued");
});

test.each(["dash", "busybox"] as const)("%s: a command that ends with 0 on a signal is no success", async (shell) => {
  const host = await scriptHost(server, shell);
  host.write("hold", "");
  const running = host.run();
  await expect.poll(host.exported).toHaveLength(1);
  process.kill(running.pid, "SIGTERM");
  expect((await running).code).toBe(0);
  expect(await (await onlyPeriod(host.job)).verdict()).toBe("unknown/reported_unknown");
});

test.each(["dash", "powershell"] as const)("%s: a start waits for the job that it needs", async (shell) => {
  const host = await scriptHost(server, shell);
  const before = `${host.job} before`;
  await define(before, { schedule: host.schedule, stages: [RUN] });
  await define(host.job, { schedule: host.schedule, stages: [RUN], resume: { via: "agent" }, needs: [before] });
  await server.ok("POST", "/records", { body: { job: before, runId: "1", status: "running" } });
  let asks = 0;
  const env = await proxyTo(server.url, async (path, forward) => {
    if (path.endsWith("/leases") && ++asks === 2)
      await server.ok("POST", "/records", { body: { job: before, runId: "1", status: "succeeded" } });
    return forward();
  });
  expect([(await host.run({ env })).code, asks, host.exported().length]).toEqual([0, 2, 1]);
});

test("powershell: a program that cannot be started is a stop that wrote nothing", async () => {
  const host = await scriptHost(server, "powershell");
  rmSync(`${host.home}/export.sh`);
  expect(await host.run()).toMatchObject({ code: 75, stderr: expect.stringContaining("export.sh") });
  expect((await (await onlyPeriod(host.job)).decision()).state).toBe("stopped_at_input");
});

test("in an answer as lines, no text passes for a field", async () => {
  const job = crypto.randomUUID();
  await define(job, { description: "one\nconfirmed=false", tags: ["夜間"] });
  const authorization = `Bearer ${await server.jobToken([job])}`;
  const read = (accept: string) => fetch(`${server.url}/api/v1/jobs/${job}`, { headers: { authorization, accept } });
  const lines = (await (await read("text/plain")).text()).split("\n");
  expect(lines.filter((line) => /^(confirmed|description|tags|schedule)/.test(line)).sort()).toEqual([
    "confirmed=true",
    "description=one confirmed=false",
    "tags.0=夜間",
  ]);
  expect(await (await read("application/json, text/plain, */*")).json()).toMatchObject({ name: job });
});
