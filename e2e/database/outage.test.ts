import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { request } from "node:http";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { sqliteFile } from "@/lib/platform/database/connection";
import { newPlace } from "../support/backups";
import { ON_POSTGRESQL } from "../support/database";
import { startDatabaseProxy } from "../support/database-proxy";
import type { TestServer } from "../support/server";
import { joinedPerson } from "../support/sessions";
import { newJob, newStop } from "../support/stops";

const health = async ({ url }: TestServer) => (await fetch(`${url}/api/health`)).status;

function limitFiles(server: TestServer, bytes: number | "unlimited") {
  execFileSync("prlimit", [`--pid=${server.pid()}`, `--fsize=${bytes}:`]);
}

async function livesThrough(server: TestServer, begin: () => void, end: () => void) {
  const stop = await newStop(server);
  const { version } = await stop.decision();
  const { cookie } = await joinedPerson(server, "responder");
  const token = await server.jobToken();
  const { byUuid } = await server.ok("POST", `${(await newJob(server)).jobPath}/ping-addresses`, { body: {} });
  const answer = { ...stop.key, version, item: "not_running", answer: "yes" };
  const statuses = async () =>
    (
      await Promise.all([
        server.api("POST", "/records", { token, body: { job: stop.key.job, period: "next", runId: "b" } }),
        server.api("POST", "/answers", { body: answer }),
        server.api("POST", "/answers", { token: null, headers: { cookie, origin: server.url }, body: answer }),
        fetch(byUuid),
      ])
    ).map(({ status }) => status);

  begin();
  for (let round = 0; round < 3; round += 1)
    expect([await statuses(), await health(server)]).toEqual([[503, 503, 503, 503], 503]);
  end();
  await expect.poll(() => health(server)).toBe(200);
  expect([(await stop.records()).length, await stop.history()]).toEqual([1, []]);
  expect(await statuses()).toEqual([200, 200, 200, 200]);
}

test.runIf(!ON_POSTGRESQL && process.platform === "linux")(
  "a disk that takes no more is 503, until it does",
  async () => {
    const server = await (await newPlace()).serve();
    await livesThrough(
      server,
      () => limitFiles(server, 1024),
      () => limitFiles(server, "unlimited"),
    );
  },
);

test.runIf(!ON_POSTGRESQL && process.platform === "linux")(
  "health stays 503 while the disk has room for the watcher's own writes, but not for records",
  async () => {
    const place = await newPlace();
    const server = await place.serve();
    const body = Array.from({ length: 1000 }, (_, run) => ({ job: "report", runId: `${run}`, status: "succeeded" }));
    const send = async () => (await server.api("POST", "/records", { body })).status;

    limitFiles(server, statSync(`${sqliteFile(place.dataDir)}-wal`).size + 100_000);
    expect(await send()).toBe(503);
    // Two of the watcher's passes.
    await setTimeout(1200);
    expect(await health(server)).toBe(503);
    limitFiles(server, "unlimited");
    await expect.poll(() => health(server)).toBe(200);
    expect(await send()).toBe(200);
  },
);

test.runIf(ON_POSTGRESQL).each(["refusing", "silent"] as const)(
  "a %s database is 503, until it is back",
  async (mode) => {
    const place = await newPlace();
    const proxy = await startDatabaseProxy(place.databaseUrl);
    onTestFinished(proxy.stop);
    const server = await place.serve({ DATABASE_URL: proxy.url });
    await livesThrough(
      server,
      () => proxy.set(mode),
      () => proxy.set("open"),
    );
  },
);

test("SIGTERM lets a request that has begun finish, and takes no new one", async () => {
  const server = await (await newPlace()).serve();
  const job = await newJob(server);
  const headers = { authorization: `Bearer ${server.adminToken}`, expect: "100-continue" };
  const slow = request(`${server.url}/api/v1/records`, { method: "POST", headers });
  await once(slow, "continue");
  const ended = server.kill("SIGTERM");
  await expect.poll(() => health(server).catch(() => "refused")).toBe("refused");
  const [response] = await once(slow.end(JSON.stringify({ ...job.key, runId: "a", status: "succeeded" })), "response");
  expect(response.resume().statusCode).toBe(200);
  await ended;
  await server.restart();
  expect(await job.verdict()).toBe("ok/reported");
});
