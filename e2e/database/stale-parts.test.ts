import { expect, test } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { waitForOrders } from "@/lib/core/orders/wait-for-orders";
import { readParts } from "@/lib/features/health/read-parts";
import { startWatcher } from "@/lib/features/watcher/start-watcher";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();

const began = Date.now();
const after = (seconds: number) => new Date(began + seconds * 1000);
const statuses = async (kind: string, now: Date) =>
  (await readParts(now)).filter((part) => part.kind === kind).map(({ name, status }) => [name, status]);
const call = (agent: string, job: string, now: Date) =>
  waitForOrders(ADMIN, { agent, jobs: [job], waitSeconds: 0, probes: false, busy: [] }, now, () => true);

test("the watcher is unknown, then working, then at fault once its last pass is old", async () => {
  expect(await statuses("watcher", new Date())).toEqual([[null, "unknown"]]);
  await (
    await startWatcher()
  )();
  expect(await statuses("watcher", new Date())).toEqual([[null, "ok"]]);
  expect(await statuses("watcher", new Date(Date.now() + 21_000))).toEqual([[null, "error"]]);
});

test("so is an agent, and it stays at fault for as long as a job needs it", async () => {
  await defineJob(ADMIN, "needs it", { resume: { via: "agent" } }, after(-9000));
  await defineJob(ADMIN, "only probed", {}, after(-9000));
  expect(await statuses("agent", after(-8000))).toEqual([[null, "unknown"]]);

  await call("needed", "needs it", after(-7000));
  await call("prober", "only probed", after(-7000));
  expect(await statuses("agent", after(-6990))).toEqual([
    ["needed", "ok"],
    ["prober", "ok"],
  ]);
  expect(await statuses("agent", after(-6950))).toEqual([
    ["needed", "error"],
    ["prober", "error"],
  ]);
  expect(await statuses("agent", after(-2000))).toEqual([["needed", "error"]]);

  await defineJob(ADMIN, "needs it", { resume: { via: "manual" } }, after(-1000));
  expect(await statuses("agent", after(-1000))).toEqual([]);
});
