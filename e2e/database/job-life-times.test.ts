import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findJob, lockJob } from "@/lib/core/jobs/load-jobs";
import { cancelPlannedPause, pauseJob, setPause, unpauseJob } from "@/lib/core/jobs/pauses";
import { defineJob } from "@/lib/core/definitions/define-job";
import { archiveJob, unarchiveJob } from "@/lib/features/jobs/archive";
import { tablesOfAJob } from "@/lib/features/jobs/delete-job";
import { write } from "@/lib/platform/database/database";
import { readJob } from "@/lib/views/jobs/read-job";
import { ADMIN, useDatabase } from "../support/in-process";
import { daily, inTokyo } from "../support/scheduled-job";

useDatabase();
const { tokyo, startedAt, jobFrom } = inTokyo("10");
const at = (time: string) => tokyo(time).toISOString();
const NINE = daily("0 9 * * *");
const RETIRED = { reason: "Retired." };

describe("a pause that is set ahead", () => {
  test("covers its own times only, however late the watcher comes", async () => {
    const job = await jobFrom("ahead", NINE, tokyo("01 08:00"));
    const view = await pauseJob(ADMIN, "ahead", { from: at("02 00:00"), until: at("04 00:00") }, tokyo("01 08:30"));
    expect(view).toMatchObject({ paused: false, plannedPause: { from: at("02 00:00") } });
    expect(await job.statesAt("04 10:00")).toEqual({
      "2026-10-01": "not_started",
      "2026-10-02": "paused",
      "2026-10-03": "paused",
      "2026-10-04": "not_started",
    });
    expect(await readJob(ADMIN, "ahead", tokyo("04 10:00"))).toMatchObject({ paused: false, plannedPause: null });
  });

  test("outlasts the lifting of an earlier pause, and can be cancelled", async () => {
    const job = await jobFrom("two", NINE, tokyo("05 08:00"));
    await pauseJob(ADMIN, "two", {}, tokyo("05 08:10"));
    await pauseJob(ADMIN, "two", { from: at("07 00:00") }, tokyo("05 08:20"));
    expect((await unpauseJob(ADMIN, "two", tokyo("05 08:30"))).plannedPause).not.toBeNull();
    await cancelPlannedPause(ADMIN, "two", tokyo("05 08:40"));
    expect((await job.statesAt("07 10:00"))["2026-10-07"]).toBe("not_started");
  });

  test("does not cut short a pause that is still open", async () => {
    const job = await jobFrom("long", NINE, tokyo("08 08:00"));
    await pauseJob(ADMIN, "long", {}, tokyo("08 08:10"));
    await pauseJob(ADMIN, "long", { from: at("09 00:00"), until: at("09 12:00") }, tokyo("08 08:20"));
    expect(Object.values(await job.statesAt("10 10:00"))).toEqual(["paused", "paused", "paused"]);
  });

  test("ends at its own time where it meets a pause that the job's host had set", async () => {
    const job = await jobFrom("hosts", NINE, tokyo("11 08:00"));
    const host = { kind: "job", id: "host", name: "host", jobs: null } as const;
    await write(async (tx) =>
      setPause(
        tx,
        await lockJob(tx, "hosts"),
        host,
        { from: tokyo("11 08:10").getTime(), reason: null, origin: "token" },
        tokyo("11 08:10"),
      ),
    );
    await pauseJob(ADMIN, "hosts", { from: at("11 08:30"), until: at("12 00:00") }, tokyo("11 08:20"));
    expect(await job.statesAt("12 10:00")).toEqual({ "2026-10-11": "paused", "2026-10-12": "not_started" });
  });

  test("excuses no start in the past, and has to end after it begins", async () => {
    const job = await jobFrom("late", NINE, tokyo("11 08:00"));
    await pauseJob(ADMIN, "late", { from: at("11 00:00") }, tokyo("11 10:00"));
    expect(await job.statesAt("11 10:01")).toEqual({ "2026-10-11": "not_started" });
    const reversed = { from: at("13 00:00"), until: at("12 00:00") };
    await expect(pauseJob(ADMIN, "late", reversed, tokyo("11 10:02"))).rejects.toThrow("end after it begins");
  });
});

describe("an archived job", () => {
  test("misses no start, even after an edit, until it is unarchived", async () => {
    const job = await jobFrom("retired", NINE, tokyo("14 08:00"));
    await archiveJob(ADMIN, "retired", RETIRED, tokyo("14 08:30"));
    await defineJob(ADMIN, "retired", daily("30 9 * * *"), tokyo("15 08:00"));
    expect(await job.statesAt("17 12:00")).toEqual({});
    await unarchiveJob(ADMIN, "retired", tokyo("17 12:00"));
    expect(await job.statesAt("18 12:00")).toEqual({ "2026-10-18": "not_started" });
  });

  test("that polls counts its gap from its unarchiving", async () => {
    const job = await jobFrom("poller", { schedule: { everySeconds: 3600 } }, tokyo("19 08:00"));
    await archiveJob(ADMIN, "poller", RETIRED, tokyo("19 08:30"));
    await unarchiveJob(ADMIN, "poller", tokyo("20 08:00"));
    expect(await job.statesAt("20 08:50")).toEqual({});
    expect(Object.values(await job.statesAt("20 09:10"))).toEqual(["not_started"]);
  });

  test("is watched again from the run that brings it back", async () => {
    const job = await jobFrom("back", NINE, tokyo("21 08:00"));
    await archiveJob(ADMIN, "back", RETIRED, tokyo("21 08:30"));
    await job.record("23 09:01", startedAt("23 09:00"));
    expect(await job.statesAt("24 10:00")).toEqual({ "2026-10-23": "ok", "2026-10-24": "not_started" });
    expect((await findJob("back")).archive).toMatchObject({ returned: true });
  });
});

test("deleting a job covers every table that points to a job, a period or a run", () => {
  const folder = join(import.meta.dirname, "../../prisma/models");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".prisma"));
  const models = files.flatMap((name) => [
    ...readFileSync(join(folder, name), "utf8").matchAll(/^model (\w+) \{([^]*?)^\}/gm),
  ]);
  const pointing = models.filter(([, , fields]) => /^ +(jobId|jobKey|periodId|runRowId) /m.test(fields!));
  expect(pointing.map(([, name]) => name).sort()).toEqual(tablesOfAJob().sort());
});
