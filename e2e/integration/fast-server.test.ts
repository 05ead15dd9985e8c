import { expect, onTestFinished, test } from "vitest";
import { clockHealth } from "@/lib/health/clocks";
import { defineJob } from "@/lib/jobs/define-job";
import { readTriage } from "@/lib/periods/read-triage";
import { DAY } from "@/lib/schedule/wall-clock";
import { steadyTime } from "@/lib/watcher/clock/steady-time";
import { recordPass } from "@/lib/watcher/record-pass";
import { startWatcher } from "@/lib/watcher/start-watcher";
import { watchPass } from "@/lib/watcher/watch-pass";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();

test("what another server's fast clock has left shows in health, ages no record, and is put right once it has gone", async () => {
  await defineJob(ADMIN, "hourly", { schedule: { everySeconds: 3600 } }, new Date());
  onTestFinished(await startWatcher());
  const openStops = async () => (await readTriage(ADMIN, {}, new Date())).openStops;

  const fast = new Date(Date.now() + 30 * DAY);
  await watchPass(fast, new AbortController().signal);
  await recordPass(fast);
  expect(await openStops()).toBe(1);
  expect(await clockHealth(new Date())).toMatchObject([{ name: null, status: "error" }]);
  expect((await steadyTime(fast)).getTime()).toBeLessThanOrEqual(Date.now());

  await expect.poll(() => clockHealth(new Date()), { timeout: 45_000 }).toEqual([]);
  expect(await openStops()).toBe(0);
}, 60_000);
