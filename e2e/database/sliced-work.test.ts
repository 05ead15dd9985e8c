import { describe, expect, test, vi } from "vitest";
import { PERIODS_PER_SLICE } from "@/lib/base/slices";
import { removeSource } from "@/lib/connectors/framework/manage-sources";
import { syncProfile } from "@/lib/connectors/hermes/sync-profile";
import { defineJob } from "@/lib/core/definitions/define-job";
import { setSafeToRunAgain } from "@/lib/core/definitions/safe-to-run-again";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { judgeBacklog } from "@/lib/core/periods/judge-again";
import { storeRecords } from "@/lib/core/records/store-records";
import { releaseStop, takeStop } from "@/lib/features/alerts/take-stop";
import { reopenPeriod } from "@/lib/features/decisions/close-period";
import { listSkippable, skipMany } from "@/lib/features/decisions/skip-many";
import { archiveJob } from "@/lib/features/jobs/archive";
import { changeManyJobs, undoJobChanges } from "@/lib/features/jobs/change-many";
import { deleteJob, removeHistory } from "@/lib/features/jobs/delete-job";
import { setSealingSecret } from "@/lib/platform/access/sealing";
import { driver, read, write } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import { syncInput } from "@/lib/protocol/hermes/sync-schema";
import { readDecision } from "@/lib/views/decision/read-decision";
import { listPeriods } from "@/lib/views/triage/list-periods";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();
setSealingSecret("a secret for the undo");

const MANY = 3 * PERIODS_PER_SLICE + 50;
const now = () => new Date();
const STAGES = [
  { name: "fetch", kind: "input" },
  { name: "post", kind: "external" },
] as const;
const RENAMED = [STAGES[0], { name: "publish", kind: "external" }] as const;
const IN_DOUBT = { status: "failed", lastStage: "fetch", external: "unknown" };
const NO_INPUT = { status: "failed", failedStage: "fetch" };
const DONE = { status: "succeeded", lastStage: "post", external: "confirmed" };

const define = (job: string, stages: readonly object[], rest = {}) =>
  defineJob(ADMIN, job, { stages: [...stages], ...rest } as never, now());

async function report(job: string, prefix: string, count: number, fields: object) {
  const records = Array.from({ length: count }, (_, at) => ({ job, period: `${prefix}${at}`, runId: "a", ...fields }));
  await write((tx) => storeRecords(tx, [{ actor: ADMIN, records }], now()));
}

async function jobWith(job: string, count: number, fields: object) {
  await define(job, STAGES);
  await report(job, "p", count, fields);
  const { id } = await findJob(job);
  return {
    id,
    count: (where: Prisma.PeriodWhereInput = {}) => read().period.count({ where: { jobId: id, ...where } }),
  };
}

/** The most by which a count changes in one transaction of the work. */
async function largestCommit(count: () => Promise<number>, work: () => Promise<unknown>) {
  const transaction = driver().transaction;
  const counts = [await count()];
  const spy = vi.spyOn(driver(), "transaction").mockImplementation(async (change) => {
    const result = await transaction(change);
    counts.push(await count());
    return result;
  });
  await work().finally(() => spy.mockRestore());
  return Math.max(...counts.slice(1).map((after, at) => Math.abs(after - counts[at]!)));
}

const stageNames = async (job: string, period: string) =>
  (await readDecision(ADMIN, { job, period }, now())).stages.map(({ name }) => name);

describe("a change of a job's definition", () => {
  test("rewrites no settled period, and each keeps the stages of its time", async () => {
    const { id } = await jobWith("settled", 3, DONE);
    const rows = () => read().period.findMany({ where: { jobId: id }, orderBy: { id: "asc" } });
    const before = await rows();
    await define("settled", RENAMED);
    expect(await rows()).toEqual(before);

    await report("settled", "later", 1, { ...DONE, lastStage: "publish" });
    await define("settled", [...RENAMED, { name: "tidy", kind: "save" }]);
    expect(await stageNames("settled", "p0")).toEqual(["fetch", "post"]);
    expect(await stageNames("settled", "later0")).toEqual(["fetch", "publish"]);
    for (const period of ["p0", "later0"])
      expect(await readDecision(ADMIN, { job: "settled", period }, now())).toMatchObject({ state: "ok" });
  });

  test("judges a slice at once, a run that goes on first, and two servers can finish the rest", async () => {
    const { id, count } = await jobWith("urgent", MANY, IN_DOUBT);
    await report("urgent", "going", 1, { status: "running" });
    await define("urgent", STAGES, { urgent: true, maxDurationSeconds: 60 });
    expect(await count({ rank: 0 })).toBe(PERIODS_PER_SLICE - 1);
    expect(await count({ state: "running", nextLookAt: { lt: new Date(Date.now() + 61_000) } })).toBe(1);

    await Promise.all([judgeBacklog(id, now), judgeBacklog(id, now)]);
    expect(await count({ rank: 0 })).toBe(MANY);
    expect((await findJob("urgent")).backlog).toBeNull();
  });

  test("ends the same for each stop, whichever slice it was in and however many changes it missed", async () => {
    const { id, count } = await jobWith("twice", MANY, IN_DOUBT);
    await define("twice", RENAMED);
    await define("twice", [{ name: "load", kind: "input" }, RENAMED[1]], { urgent: true });
    expect(
      await largestCommit(
        () => count({ rank: 0 }),
        () => judgeBacklog(id, now),
      ),
    ).toBe(PERIODS_PER_SLICE);
    const outcomes = await read().period.groupBy({ by: ["state", "rank", "pinnedStages"], where: { jobId: id } });
    expect(outcomes).toEqual([{ state: "unknown", rank: 0, pinnedStages: JSON.stringify([["a", STAGES]]) }]);
  });

  test("lets nobody see or skip a stop by a verdict from before it", async () => {
    const { id, count } = await jobWith("unsafe", MANY, IN_DOUBT);
    await setSafeToRunAgain(ADMIN, "unsafe", { ground: "same_result" }, now());
    await judgeBacklog(id, now);
    const { items } = await listSkippable(ADMIN, { job: "unsafe" }, now());
    expect(items).toHaveLength(MANY);

    await setSafeToRunAgain(ADMIN, "unsafe", { ground: null }, now());
    const stale = await read().period.findFirstOrThrow({ where: { jobId: id, harmless: true } });
    expect((await readDecision(ADMIN, { job: "unsafe", period: stale.name }, now())).version).toBe(stale.version + 1);
    const listed = await listPeriods(ADMIN, { job: "unsafe", limit: 1000 });
    expect(new Set(listed.items.map(({ version }) => version))).toEqual(new Set([stale.version + 1]));
    expect((await listSkippable(ADMIN, { job: "unsafe" }, now())).items).toEqual([]);
    expect(await skipMany(ADMIN, { periods: items, reason: "Old." }, now())).toMatchObject({ skipped: 0 });
    expect(await count({ state: "closed" })).toBe(0);
  });

  test("is undone with all the stops that it closed, in slices", async () => {
    const { count } = await jobWith("undone", MANY, IN_DOUBT);
    await report("undone", "success", 1, { ...DONE, startedAt: new Date(Date.now() + 1).toISOString() });
    const change = { action: "markSafe", ground: "same_result", jobs: ["undone"] } as const;
    const { undo } = await changeManyJobs(ADMIN, { ...change, jobs: [...change.jobs] }, now());
    const closed = () => count({ reason: "superseded" });
    expect(await closed()).toBe(MANY);

    const largest = await largestCommit(closed, () => undoJobChanges(ADMIN, { undo: undo! }, now()));
    expect(largest).toBeLessThanOrEqual(PERIODS_PER_SLICE + 1);
    expect(await count({ state: "unknown", harmless: false })).toBe(MANY);
  });
});

test("many stops are skipped and reopened in slices, and stay one batch", async () => {
  const { count } = await jobWith("skipped", MANY, NO_INPUT);
  const closed = () => count({ state: "closed" });
  const { items } = await listSkippable(ADMIN, { job: "skipped" }, now());
  const skip = () => skipMany(ADMIN, { periods: items, reason: "The supplier was down." }, now());
  expect(await largestCommit(closed, skip)).toBe(PERIODS_PER_SLICE);
  expect(await closed()).toBe(MANY);

  const { job, period, version } = items.at(-1)!;
  const reopen = async () =>
    expect(await reopenPeriod(ADMIN, { job, period, version, reason: "Needed.", wholeBatch: true }, now())).toEqual({
      reopened: MANY,
    });
  expect(await largestCommit(closed, reopen)).toBe(PERIODS_PER_SLICE);
  expect(await closed()).toBe(0);
});

test("many stops are taken and given back in slices, and the alert tells of each once", async () => {
  const { count } = await jobWith("taken", MANY, IN_DOUBT);
  const [key, owned] = [{ job: "taken", period: "p7" }, () => count({ ownerId: ADMIN.id })];
  const notices = () => read().notice.count();
  const before = await notices();
  const take = async () => expect(await takeStop(ADMIN, key, now())).toEqual({ stops: MANY });
  expect(await largestCommit(owned, take)).toBe(PERIODS_PER_SLICE + 1);
  expect([await owned(), await notices()]).toEqual([MANY, before + 1]);

  expect(await releaseStop(ADMIN, key, now())).toEqual({ stops: MANY });
  expect([await owned(), await notices()]).toEqual([0, before + 2]);
});

test("a deleted job's name is free at once, and its history goes in slices without touching the new job's", async () => {
  const { id, count } = await jobWith("deleted", MANY, DONE);
  const effects = Array.from({ length: 2500 }, (_, at) => ({ key: `${at}`, stage: "post", state: "confirmed" }));
  await report("deleted", "items", 1, { ...DONE, effects });
  await archiveJob(ADMIN, "deleted", { reason: "Retired." }, now());
  const items = () => read().item.count({ where: { periodId: `${id}/items0` } });
  expect(await items()).toBe(2500);
  await deleteJob(ADMIN, "deleted", now());
  await expect(findJob("deleted")).rejects.toMatchObject({ code: "not_found" });
  const successor = await jobWith("deleted", 2, DONE);

  expect(await largestCommit(count, () => removeHistory(id))).toBe(PERIODS_PER_SLICE);
  expect([await count(), await items(), await read().job.count({ where: { id } })]).toEqual([0, 0, 0]);
  expect(await successor.count({ state: "ok" })).toBe(2);
  const entry = await read().auditEntry.findFirstOrThrow({ where: { action: "job.deleted" } });
  expect(JSON.parse(entry.detail)).toMatchObject({ periods: MANY + 1 });
});

test("a job that a deleted one needed takes records while that history is still there", async () => {
  const needed = await jobWith("needed", MANY, DONE);
  await define("dependant", STAGES, { needs: ["needed"] });
  await report("dependant", "p", MANY, DONE);
  const { id } = await findJob("dependant");
  await archiveJob(ADMIN, "dependant", { reason: "Retired." }, now());
  await deleteJob(ADMIN, "dependant", now());
  const left = { where: { periodId: { startsWith: `${id}/` } } };
  expect(await read().periodNeed.count(left)).toBe(MANY - PERIODS_PER_SLICE);

  await report("needed", "p", MANY, { ...IN_DOUBT, runId: "b" });
  expect(await needed.count({ state: "ok" })).toBe(0);
  await removeHistory(id);
  expect(await read().periodNeed.count(left)).toBe(0);
});

test("a large source is synced and removed some jobs at a time, and counts as read only with the last", async () => {
  const unset = { pausedReason: null, deliver: null, nextRunAt: null, notepad: null, findings: null, incidents: [] };
  const job = { listed: true, schedule: { kind: "cron", expr: "0 9 * * *" }, paused: false, ...unset };
  const jobs = Array.from({ length: 75 }, (_, at) => ({ id: `${at}`, name: `synced ${at}`, ...job }));
  const profile = { source: "large", host: "host", profile: "default", timeZone: "UTC", watching: true, more: false };
  const sync = (some: object[]) =>
    syncProfile(
      ADMIN,
      syncInput.parse({ ...profile, jobs: some, readAt: now().toISOString(), attempts: [], faults: [] }),
      now(),
    );
  const count = (where: Prisma.JobWhereInput) => () =>
    read().job.count({ where: { sourceKey: { not: null }, ...where } });

  const first = async () => expect(await sync(jobs)).toMatchObject({ newJobs: 75 });
  expect(await largestCommit(count({}), first)).toBe(10);
  const { id, syncedAt } = await read().source.findFirstOrThrow({ where: { name: "large" } });
  expect(await largestCommit(count({ sourceSyncedAt: syncedAt }), () => sync(jobs.slice(15)))).toBe(75);
  expect(await count({ watched: true })()).toBe(60);

  const removal = async () => expect(await removeSource(ADMIN, id, now())).toEqual({ pausedJobs: 75 });
  expect(await largestCommit(count({ paused: true }), removal)).toBe(50);
});
