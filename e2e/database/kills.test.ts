import { expect, test } from "vitest";
import { killTest } from "../kills/kill-test";
import { lostOf } from "../kills/load";
import { startServer } from "../support/server";

test("three kills under load lose nothing that was acknowledged", async () => {
  const { acknowledged, cutOff, lost, faults } = await killTest({ kills: 3, seed: "sample" });
  expect([lost, faults]).toEqual([[], []]);
  expect(Math.min(...Object.values(acknowledged), cutOff)).toBeGreaterThanOrEqual(3);
});

test("the check tells of what is not there", async ({ onTestFinished }) => {
  const server = await startServer();
  onTestFinished(server.stop);
  const key = { job: "report", period: "1" };
  await server.ok("POST", "/records", { body: { ...key, runId: "a", status: "failed" } });
  expect(await lostOf(server, { key, runIds: ["a", "b"], answers: ["not_running=yes"], orderId: "x" })).toEqual([
    "report 1: the record of b",
    "report 1: not_running=yes",
    "report 1: the order",
  ]);
});
