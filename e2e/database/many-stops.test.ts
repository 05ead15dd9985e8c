// A start, a success and an alert read only a few of a job's open stops. These show that they are the right few.
import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { ENDINGS, runnerStart } from "@/bench/runner-start";
import { defineJob } from "@/lib/core/definitions/define-job";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { takeLease } from "@/lib/core/leases/take-lease";
import { COVERED_AT_ONCE } from "@/lib/core/periods/cover-stops";
import { judgeBacklog } from "@/lib/core/periods/judge-again";
import { storeRecords } from "@/lib/core/records/store-records";
import { alertDelays } from "@/lib/features/alerts/delays";
import { nextStep, type AlertNews } from "@/lib/features/alerts/next-step";
import { SEVERITY, leadingStops, type OpenStop } from "@/lib/features/alerts/open-stop";
import { closePeriod, reopenPeriod } from "@/lib/features/decisions/close-period";
import { watchPass } from "@/lib/features/watcher/watch-pass";
import { read, write } from "@/lib/platform/database/database";
import { updateRows } from "@/lib/platform/database/sql";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();

const at = (minute: number) => new Date(Date.parse("2026-10-02T00:00:00Z") + minute * 60_000);
const minutes = (count: number, from = 0) => Array.from({ length: count }, (_, index) => from + index);
const NOW = 1000;

async function newJob(definition: object = {}) {
  const job = `job ${randomUUID()}`;
  await defineJob(ADMIN, job, definition, at(0));
  const jobId = (await findJob(job)).id;
  const recordOf = (minute: number, fields: object) =>
    ({ job, period: `p${minute}`, runId: `r${minute}`, startedAt: at(minute).toISOString(), ...fields }) as any;
  const send = (records: any[], now = NOW) => write((tx) => storeRecords(tx, [{ actor: ADMIN, records }], at(now)));
  return {
    job,
    jobId,
    report: (when: number[], fields: object, now = NOW) =>
      send(
        when.map((minute) => recordOf(minute, fields)),
        now,
      ),
    open: async () =>
      (await read().period.findMany({ where: { jobId, rank: { lt: 10 } }, orderBy: { sortAt: "asc" } })).map(
        ({ name }) => name,
      ),
    refusal: async (now = NOW) => (await takeLease(ADMIN, runnerStart(job, randomUUID()), at(now))).refusal,
  };
}

test("a success closes one slice of the stops that it covers, and the job's backlog the rest, but none that a person reopened", async () => {
  const { job, jobId, report, open } = await newJob({ catchUp: "latest" });
  const stops = 2.5 * COVERED_AT_ONCE;
  await report(minutes(stops), ENDINGS.harmless);
  await report([stops], ENDINGS.inDoubt);
  await report([stops + 2], ENDINGS.harmless);
  const key = { job, period: "p7", version: 1, reason: "test" };
  await closePeriod(ADMIN, { ...key, as: "skipped" }, at(NOW));
  await reopenPeriod(ADMIN, key, at(NOW));

  await report([stops + 1], ENDINGS.success);
  expect(await open()).toHaveLength(stops + 2 - COVERED_AT_ONCE);
  await judgeBacklog(jobId, () => at(NOW));
  expect(await open()).toEqual(["p7", `p${stops}`, `p${stops + 2}`]);
  const closures = await read().act.findMany({ where: { period: { jobId }, detail: { contains: "superseded" } } });
  expect(closures.map(({ detail }) => JSON.parse(detail).reference)).toEqual(Array(stops - 1).fill(`p${stops + 1}`));
});

test("stops that arrive after the success that covers them page nobody, however many", async () => {
  const { jobId, report, open } = await newJob({ catchUp: "latest" });
  await report([500], ENDINGS.success);
  await report(minutes(3 * COVERED_AT_ONCE), ENDINGS.harmless);
  expect(await open()).toEqual([]);
  expect(await read().alert.count({ where: { jobId, raisedAt: { not: null } } })).toBe(0);
});

test("a start waits for the one stop among many whose run is overdue, until that run goes silent", async () => {
  const { report, refusal } = await newJob({ maxDurationSeconds: 60, silenceSeconds: 3600 });
  await report([...minutes(20), ...minutes(20, 21)], ENDINGS.inDoubt);
  await report([20], { status: "running" });
  await watchPass(at(NOW + 5), new AbortController().signal);
  expect(await refusal(NOW + 5)).toMatchObject({ cause: "other_period_running", period: "p20" });
  expect(await refusal(NOW + 70)).toBeNull();
});

test("a notepad holds a start only for an effect in doubt, also where the upgrade has marked every stop", async () => {
  const { jobId, report, refusal } = await newJob({ overlap: "allow" });
  const markAll = () =>
    write((tx) => tx.period.updateMany({ where: { jobId, rank: { lt: 10 } }, data: { holds: "effect" } }));
  const marked = () => read().period.count({ where: { jobId, holds: "effect" } });
  await report(minutes(20), { ...ENDINGS.unsent, notepad: { cursor: "1" } });
  await markAll();
  expect([await refusal(), await marked()]).toEqual([null, 0]);

  await report([30, 31], ENDINGS.inDoubt);
  await markAll();
  expect(await refusal()).toMatchObject({ cause: "earlier_effect_unknown", period: "p30" });
  expect(await marked()).toBe(2);
});

test("an alert takes the same step from its leading stops as from all of them", async () => {
  const { jobId, report } = await newJob();
  await report(minutes(80), ENDINGS.harmless);
  const stored = await read().alert.findFirstOrThrow({ where: { jobId } });
  const rows = await read().period.findMany({ where: { jobId } });
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const oneOf = <Item>(items: Item[]) => items[below(items.length)]!;
  const time = () => at(NOW + 60 - oneOf([below(120), below(12) * 200]));
  const told = new Set<string>();

  for (let round = 0; round < 200; round += 1) {
    const phases = [oneOf(Object.keys(SEVERITY)), oneOf(["missed", "failed", "wrote"]), null];
    const [takenShare, historyShare] = [below(3), below(3)];
    const changes = rows.map(({ id }, index) => {
      const ownedAt = below(2) < takenShare ? time() : null;
      return {
        id,
        alertPhase: oneOf(phases),
        pageAt: time(),
        since: at(index),
        history: below(2) < historyShare,
        ownedAt,
        ownerId: ownedAt && "someone",
      };
    });
    await write((tx) => updateRows(tx, "Period", changes));
    const all = (await read().period.findMany({ where: { jobId, alertPhase: { not: null } } })) as OpenStop[];
    const named = oneOf(all);
    const happened = oneOf<AlertNews>([
      {},
      {},
      { attended: true },
      ...["taken", "released", "resumeStopped"].map((news) => ({ [news]: named.name })),
    ]);
    const before = {
      ...stored,
      severity: below(4),
      callingAt: oneOf([null, time()]),
      escalatedAt: oneOf([null, time()]),
    };
    const stepFrom = (open: OpenStop[]) => {
      const alert = { ...before };
      const tellings = nextStep(alert, { open, happened, muted: false, frequent: false }, alertDelays(), at(NOW));
      return { alert, tellings: tellings.map(({ why, stop }) => [why, stop.name]) };
    };

    const leading = (await leadingStops([stored.id], [named.id], at(NOW))).get(stored.id)!;
    expect(leading.length).toBeLessThan(all.length / 2);
    expect(stepFrom(leading)).toEqual(stepFrom(all));
    for (const [why] of stepFrom(all).tellings) told.add(why!);
  }
  expect([...told].sort()).toEqual([
    "released",
    "reminder",
    "resumeStopped",
    "stale",
    "stopped",
    "taken",
    "untaken",
    "worse",
  ]);
});
