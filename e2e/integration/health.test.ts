import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { startServer } from "../support/server";
import { newJob, timedOut, useServer } from "../support/stops";
import { addJobs, withoutTable } from "../support/wall";

const monitor = { pings: 0, status: 200 };
const outside = createServer((_, response) => {
  monitor.pings += 1;
  response.writeHead(monitor.status).end();
});
await once(outside.listen(0, "127.0.0.1"), "listening");
afterAll(() => void outside.close());
const RESUMEGATE_PING_URL = `http://127.0.0.1:${(outside.address() as AddressInfo).port}/ping/PRIVATE`;
const server = useServer({ env: { RESUMEGATE_PING_URL, RESUMEGATE_PING_SECONDS: "1" } });

const PATIENTLY = { timeout: 30_000 };
const partOf = (kind: string) => async () =>
  (await server.ok("GET", "/health")).items.find((part: any) => part.kind === kind);
const publicHealth = () => fetch(`${server.url}/api/health`);
const nextPing = (after = monitor.pings) => expect.poll(() => monitor.pings, PATIENTLY).toBeGreaterThan(after);

/** Pings come at most three seconds apart while all is well. */
async function expectNoPings() {
  await setTimeout(300);
  const before = monitor.pings;
  await setTimeout(3700);
  expect(monitor.pings).toBe(before);
}

test("a stranger sees each kind's status and time, and no name or cause", async () => {
  const { key } = await newJob(server, { resume: { via: "agent" } });
  await server.ok("POST", "/orders/wait", { body: { agent: "PRIVATE host", jobs: [key.job], waitSeconds: 0 } });
  monitor.status = 500;
  await expect.poll(partOf("dead_mans_switch"), PATIENTLY).toMatchObject({ status: "error", cause: "HTTP 500" });
  await expect.poll(partOf("agent"), PATIENTLY).toMatchObject({ name: "PRIVATE host", status: "ok" });

  const reply = await publicHealth();
  const text = await reply.text();
  monitor.status = 200;
  expect(reply.status).toBe(200);
  expect(JSON.parse(text).parts).toContainEqual({ kind: "agent", status: "ok", at: expect.any(String) });
  expect(text).not.toMatch(/PRIVATE|HTTP/);
});

test("with only the watcher stopped, health is 503 and the pings stop, and both come back", async () => {
  await withoutTable(server, "WatcherPass", async () => {
    await expect.poll(async () => (await publicHealth()).status, PATIENTLY).toBe(503);
    const { code, parts } = await (await publicHealth()).json();
    expect([code, parts[0]]).toEqual(["unavailable", { kind: "watcher", status: "error", at: expect.any(String) }]);
    await expectNoPings();
  });
  await nextPing();
  expect((await publicHealth()).status).toBe(200);
});

test("with only the sender stopped, the pings stop though health is 200", async () => {
  await withoutTable(server, "SenderPass", async () => {
    await expect.poll(partOf("sender"), PATIENTLY).toMatchObject({ status: "error" });
    await expectNoPings();
    expect((await publicHealth()).status).toBe(200);
  });
  await nextPing();
});

test("a ping address that is not http is refused at the start", async () => {
  await expect(startServer({ env: { RESUMEGATE_PING_URL: "monitor" } })).rejects.toThrow("RESUMEGATE_PING_URL");
});

test("metrics keep a job's name as text, and name no more than 100 jobs", async () => {
  const scrape = async () => {
    const reply = await fetch(`${server.url}/api/metrics`, {
      headers: { authorization: `Bearer ${server.adminToken}` },
    });
    expect(reply.headers.get("content-type")).toContain("text/plain; version=0.0.4");
    return (await reply.text()).split("\n");
  };
  await server.ok("POST", "/records", { body: { job: 'a"} 9 \\ 日報', runId: "a", ...timedOut() } });
  expect(await scrape()).toEqual(
    expect.arrayContaining([
      String.raw`resumegate_job_open_stops{job_name="a\"} 9 \\ 日報"} 1`,
      'resumegate_open_stops{state="saved_not_notified"} 1',
      'resumegate_parts{kind="watcher",status="ok"} 1',
      "resumegate_unowned_stops 1",
    ]),
  );
  await addJobs(server, 0, 500);
  expect((await scrape()).filter((line) => line.includes("{job_name="))).toHaveLength(100);
});
