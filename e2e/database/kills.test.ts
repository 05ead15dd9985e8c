import { describe, expect, onTestFinished, test } from "vitest";
import { healthOf } from "../kills/at-work";
import type { Blow } from "../kills/blows";
import { CAN_MAKE_CLUSTER, startCluster } from "../kills/cluster";
import { CAN_MOUNT } from "../kills/disks";
import { killTest } from "../kills/kill-test";
import type { SentRecord } from "../kills/load";
import { readBack } from "../kills/read-back";
import { ON_POSTGRESQL } from "../support/database";
import { startServer } from "../support/server";

async function withstands(...blows: Blow[]) {
  const { acknowledged, failed, lost, twice, faults } = await killTest({ blows, seed: "sample" });
  expect({ lost, twice, faults }).toEqual({ lost: [], twice: [], faults: [] });
  expect(Math.min(...Object.values(acknowledged))).toBeGreaterThan(0);
  return failed;
}

test("three kills under load lose nothing that was acknowledged", async () => {
  expect((await withstands("server", "server", "server"))["cut off"]).toBeGreaterThanOrEqual(3);
});

describe.runIf(ON_POSTGRESQL && CAN_MAKE_CLUSTER)("a PostgreSQL that is set not to wait for its syncs", () => {
  test("loses nothing that was acknowledged when it is killed, and its servers recover", async () => {
    expect((await withstands("postmaster", "backend")).refused).toBeGreaterThan(0);
  });

  test.runIf(CAN_MOUNT)("is 503 while either of its disks is full, and its servers recover", async () => {
    expect((await withstands("full data disk", "full WAL disk")).refused).toBeGreaterThan(0);
  });

  test("is 503 while it is stopped and its Unix socket is gone", async () => {
    const cluster = await startCluster();
    onTestFinished(cluster.remove);
    const server = await startServer({ env: { DATABASE_URL: cluster.socketUrl } });
    onTestFinished(server.stop);
    const send = async () => (await server.api("POST", "/records", { body: { job: "report", runId: "a" } })).status;

    await cluster.stop();
    expect([await send(), await send(), await healthOf(server)]).toEqual([503, 503, 503]);
    await cluster.keepRunning();
    await expect.poll(() => healthOf(server)).toBe(200);
    expect(await send()).toBe(200);
  });
});

test("the check tells of what is not there, and of what is there twice", async () => {
  const server = await startServer();
  onTestFinished(server.stop);
  const key = { job: "report", period: "1" };
  for (const reason of ["one", "another"])
    await server.ok("POST", "/records", { body: { ...key, runId: "a", status: "failed", reason } });
  const sent = (runId: string, acknowledged: boolean): SentRecord => ({
    runId,
    status: "failed",
    as: "record",
    acknowledged,
  });
  const records = [sent("a", true), sent("b", true), sent("c", false)];
  expect(await readBack(server, { key, records, answers: ["not_running=yes"], orderId: "x" })).toEqual({
    lost: ["report 1: the failed record of b", "report 1: not_running=yes", "report 1: the order"],
    twice: ["report 1: the failed record of a"],
  });
});
