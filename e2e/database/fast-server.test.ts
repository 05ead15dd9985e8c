import { expect, onTestFinished, test, vi } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { clockHealth } from "@/lib/features/health/host-health";
import { recordPass, startWatcher } from "@/lib/features/watcher/start-watcher";
import { watchPass } from "@/lib/features/watcher/watch-pass";
import { steadyTime } from "@/lib/platform/database/clock-skew";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { readTriage } from "@/lib/views/triage/read-triage";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();

test("what another server's fast clock has left shows in health, ages no record, and is put right once it has gone", async () => {
  await defineJob(ADMIN, "hourly", { schedule: { everySeconds: 3600 } }, new Date());
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  onTestFinished(await startWatcher());
  const openStops = async () => (await readTriage(ADMIN, {}, new Date())).openStops;

  const fast = new Date(Date.now() + 30 * DAY);
  await watchPass(fast, new AbortController().signal);
  await recordPass(fast);
  expect(await openStops()).toBe(1);
  expect(await clockHealth(new Date())).toMatchObject([{ name: null, status: "error" }]);
  expect((await steadyTime(fast)).getTime()).toBeLessThanOrEqual(Date.now());

  const healthLater = () => {
    vi.advanceTimersByTime(5000);
    return clockHealth(new Date());
  };
  await expect.poll(healthLater).toEqual([]);
  expect(await openStops()).toBe(0);
});
