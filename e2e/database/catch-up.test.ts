import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { testClock } from "../support/clock";
import { ON_POSTGRESQL, createDatabase } from "../support/database";
import { startServer, type TestServer } from "../support/server";

const START = Date.parse("2026-10-05T00:00:05Z");
const EVERY_MINUTE = { schedule: { cron: "* * * * *", timeZone: "UTC" }, graceSeconds: 30 };
/** Long enough that no machine is done within the server's first turn. */
const [JOBS, DAYS] = [12, 60];
const names = Array.from({ length: JOBS }, (_, index) => `job ${index}`);
const PATIENTLY = { timeout: 100_000 };

const health = async ({ url }: TestServer) => {
  const answer = await fetch(`${url}/api/health`, { headers: { connection: "close" } });
  return { code: answer.status, ...((await answer.json()) as any) };
};

async function afterOutage(env: Record<string, string> = {}) {
  const clock = testClock(START);
  const server = await startServer({ env, clock });
  onTestFinished(server.stop);
  const since = new Date(START).toISOString();
  for (const job of names)
    await server.ok("PUT", `/jobs/${encodeURIComponent(job)}`, { body: { ...EVERY_MINUTE, since } });
  await server.kill("SIGTERM");
  await clock.set(START + DAYS * DAY);
  await server.restart();
  return { server, clock };
}

async function expectEachTimeOnce(server: TestServer) {
  await expect.poll(async () => (await health(server)).watcher.fresh, PATIENTLY).toBe(true);
  for (const job of names) {
    const { items } = await server.ok("GET", "/periods", { query: { job, limit: 1000 } });
    const stretches = items
      .map(({ at, span }: any) => ({
        from: Date.parse(span?.fromAt ?? at),
        to: Date.parse(at),
        count: span?.count ?? 1,
      }))
      .sort((a: any, b: any) => a.from - b.from);
    let next = START + 55_000;
    for (const { from, to, count } of stretches) {
      expect([from, to]).toEqual([next, next + (count - 1) * 60_000]);
      next = to + 60_000;
    }
    expect(next).toBeGreaterThan(START + DAYS * DAY);
  }
  expect((await server.ok("GET", "/alerts", { query: { limit: 1000 } })).items).toHaveLength(JOBS);
}

test("it serves while it catches up, calls nothing fine, and a kill loses no missed time and repeats none", async () => {
  const { server } = await afterOutage();
  expect(await health(server)).toMatchObject({
    code: 200,
    status: "degraded",
    watcher: { fresh: false, catchingUp: { done: expect.any(Number), total: expect.any(Number) } },
    parts: expect.arrayContaining([expect.objectContaining({ kind: "watcher", status: "unknown" })]),
  });
  const headers = { authorization: `Bearer ${server.environment.RESUMEGATE_ADMIN_TOKEN}` };
  const metrics = await (await fetch(`${server.url}/api/metrics`, { headers })).text();
  expect(metrics).toMatch(/^resumegate_catch_up_left [1-9]/m);
  expect(metrics).not.toContain("resumegate_jobs{");
  const shift = { from: new Date(START).toISOString(), to: new Date(START + DAY / 2).toISOString() };
  expect((await server.api("POST", "/shift/signoff", { body: shift })).json.detail).toMatch(/still catching up/);
  const period = "2026-11-20T12:00+00:00";
  const start = await server.ok("POST", "/leases", { body: { job: names.at(-1), runId: "a", period } });
  expect(start).toMatchObject({ granted: true, period });
  expect(server.output()).toMatch(/Catching up .*: \d+ of \d+/);

  await server.kill();
  await server.restart();
  expect((await health(server)).watcher.fresh).toBe(false);
  await expectEachTimeOnce(server);
  expect(server.output()).toContain("The watcher has caught up.");
});

test.runIf(ON_POSTGRESQL)("two servers catch up side by side, and each missed time is kept once", async () => {
  const database = await createDatabase();
  onTestFinished(database.drop);
  const env = { DATABASE_URL: database.url, RESUMEGATE_SECRET: randomBytes(24).toString("hex") };
  const { server, clock } = await afterOutage(env);
  const other = await startServer({ env: { ...env, ...clock.env } });
  onTestFinished(other.stop);
  expect((await health(other)).watcher.catchingUp).toBeDefined();
  await expectEachTimeOnce(other);
  await expectEachTimeOnce(server);
});
