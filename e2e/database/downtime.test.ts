import { expect, test } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { pauseJob } from "@/lib/core/jobs/pauses";
import { unwatchedSpans } from "@/lib/core/periods/unwatched";
import { recordPass, startWatcher } from "@/lib/features/watcher/start-watcher";
import { readDecisionPage } from "@/lib/views/decision/read-decision-page";
import { readJob } from "@/lib/views/jobs/read-job";
import { listPeriods } from "@/lib/views/triage/list-periods";
import { readTriage } from "@/lib/views/triage/read-triage";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();

const MINUTE = 60_000;
const thisMinute = Math.floor(Date.now() / MINUTE) * MINUTE;
const ago = (minutes: number, seconds = 0) => new Date(thisMinute - minutes * MINUTE + seconds * 1000);
const everyMinute = { schedule: { cron: "* * * * *", timeZone: "UTC" }, graceSeconds: 0 };

test("a watcher that starts after an outage catches up on every slot, and says that it was not watching", async () => {
  await defineJob(ADMIN, "minutely", everyMinute, ago(302, -30));
  await defineJob(ADMIN, "resting", {}, ago(302));
  await pauseJob(ADMIN, "resting", { until: ago(100).toISOString() }, ago(302));
  // Two servers, one with its clock a little behind, and no gap between them.
  for (const seconds of [1, 10, 2, 20]) await recordPass(ago(301, seconds));
  expect(await unwatchedSpans(ago(400), new Date())).toEqual([]);

  const stop = await startWatcher();
  await stop();
  const spans = await unwatchedSpans(ago(10), ago(5));
  expect(spans).toEqual([{ from: ago(301, 20).toISOString(), to: expect.any(String) }]);
  expect(await unwatchedSpans(ago(400), ago(302))).toEqual([]);

  const { items } = await listPeriods(ADMIN, { job: "minutely", limit: 1000 });
  const past = items.filter(({ at }) => Date.parse(at) < thisMinute);
  expect(past.flatMap(({ state, span }) => Array(span?.count ?? 1).fill(state))).toEqual(
    Array(302).fill("not_started"),
  );
  const wasUnwatched = async (minutes: number) => {
    const period = `${ago(minutes).toISOString().slice(0, 16)}+00:00`;
    return !!(await readDecisionPage(ADMIN, { job: "minutely", period }, new Date())).unwatched;
  };
  expect([await wasUnwatched(301), await wasUnwatched(300), await wasUnwatched(1)]).toEqual([false, true, true]);
  expect((await readTriage(ADMIN, {}, new Date())).unwatched).toEqual(spans);
  expect((await readDecisionPage(ADMIN, past[5]!, new Date())).unwatched).toEqual(spans[0]);
  expect((await readJob(ADMIN, "resting", new Date())).paused).toBe(false);
});

test("a long catch-up lengthens its outage, and a later one is a span of its own", async () => {
  for (const [minutes, seconds] of [
    [-60, 0],
    [-61, 0],
    [-61, 3],
    [-90, 0],
  ])
    await recordPass(ago(minutes!, seconds));
  expect((await unwatchedSpans(ago(-30), ago(-100))).map(({ to }) => new Date(to))).toEqual([ago(-61), ago(-90)]);
});
