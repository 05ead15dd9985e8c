import { beforeAll, expect, test } from "vitest";
import { receiveRecords } from "@/lib/core/records/receive-records";
import { readDecisionPage } from "@/lib/views/decision/read-decision-page";
import { listJobRows } from "@/lib/views/jobs/list-jobs";
import { readJobPage } from "@/lib/views/jobs/read-job";
import { readTriage, type TriageFilter } from "@/lib/views/triage/read-triage";
import { ADMIN, useDatabase } from "../support/in-process";
import { ago } from "../support/stops";

useDatabase();
const triage = (filter: TriageFilter = {}) => readTriage(ADMIN, filter, new Date());
const jobsIn = async (filter: TriageFilter) => (await triage(filter)).rows.map(({ job }) => job);

beforeAll(async () => {
  const stop = (job: string, runId: string, failedStage: string, age: number) =>
    ({ job, runId, failedStage, status: "failed", lastSeenAt: ago(age) }) as const;
  await receiveRecords(ADMIN, [
    stop("Many", "1", "fetch", 9000),
    stop("Many", "2", "notify", 50),
    stop("Many", "3", "fetch", 40),
    stop("100%", "1", "fetch", 8000),
    stop("old save", "1", "save", 7000),
    { job: "fine", runId: "1", status: "succeeded", startedAt: ago(90) },
    { job: "fine", runId: "2", status: "succeeded", startedAt: ago(30) },
    { job: "going", runId: "1", status: "running" },
  ]);
});

test("a job's stops fold into its worst, and a write in doubt stands before age", async () => {
  const { rows, counts, total, openStops, jobs, quietJobs } = await triage();
  expect(rows.map(({ job, period, folded }) => [job, period, folded])).toEqual([
    ["old save", "1", 0],
    ["Many", "2", 2],
    ["100%", "1", 0],
  ]);
  expect([counts, total, openStops]).toEqual([
    { not_started: 0, stopped_at_input: 3, saved_not_notified: 1, unknown: 1 },
    3,
    5,
  ]);
  expect(jobs).toMatchObject({ total: 5, quiet: 2, unconfirmed: 5, watched: 0 });
  expect(quietJobs.map(({ job, latest }) => [job, latest!.period])).toEqual([
    ["going", "1"],
    ["fine", "2"],
  ]);
});

test.each<[TriageFilter, string[]]>([
  [{ search: "%" }, ["100%"]],
  [{ search: "ｍａｎ" }, ["Many"]],
  [{ search: "\0" }, []],
  [{ states: ["stopped_at_input"] }, ["Many", "100%"]],
  [{ from: new Date(ago(3600)) }, ["Many"]],
  [{ job: "Many" }, ["Many", "Many", "Many"]],
  [{ sort: "age", descending: true }, ["Many", "old save", "100%"]],
  [{ page: 9 }, ["old save", "Many", "100%"]],
])("the filter %j", async (filter, jobs) => {
  expect(await jobsIn(filter)).toEqual(jobs);
});

test("the other pages' queries answer too", async () => {
  const now = new Date();
  expect(await listJobRows(ADMIN, { search: "many" }, now)).toMatchObject({
    total: 1,
    rows: [{ openStops: 3, latest: { period: "3" } }],
  });
  expect(await readJobPage(ADMIN, "fine", now)).toMatchObject({
    openStops: 0,
    lastSuccess: { period: "2" },
    lastAttempt: { period: "2" },
  });
  expect(await readDecisionPage(ADMIN, { job: "Many", period: "2" }, now)).toMatchObject({
    decision: { state: "saved_not_notified" },
    records: [{ runId: "2" }],
  });
});
