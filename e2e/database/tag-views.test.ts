import { beforeAll, expect, test } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { receiveRecords } from "@/lib/core/records/receive-records";
import { closePeriod } from "@/lib/features/decisions/close-period";
import { listSkippable } from "@/lib/features/decisions/skip-many";
import { handOff } from "@/lib/features/handoffs/hand-off";
import { endHandoff } from "@/lib/features/handoffs/end-handoff";
import { renameJob } from "@/lib/features/jobs/rename";
import { readShift, readShiftPage } from "@/lib/features/shifts/read-shift";
import { shiftMarkdown } from "@/lib/features/shifts/shift-files";
import { shiftText } from "@/lib/features/shifts/shift-text";
import { signOffShift } from "@/lib/features/shifts/sign-off-shift";
import { addNote } from "@/lib/features/decisions/review-period";
import { translator } from "@/lib/i18n/translator";
import { jobInput } from "@/lib/protocol/job-definition";
import { recordSchema } from "@/lib/protocol/record-schema";
import { readDecision } from "@/lib/views/decision/read-decision";
import { readTimeline } from "@/lib/views/timeline/read-timeline";
import { listPeriods } from "@/lib/views/triage/list-periods";
import { readTriage, type TriageFilter } from "@/lib/views/triage/read-triage";
import { followWall, readWall } from "@/lib/views/wall/read-wall";
import { ADMIN, useDatabase } from "../support/in-process";
import { ago, timedOut } from "../support/stops";

useDatabase();
const period = "2026-10-02";
const now = () => new Date();
const define = (job: string, fields: object) => defineJob(ADMIN, job, jobInput.parse(fields), now());
const record = (job: string, fields: object) =>
  receiveRecords(ADMIN, [recordSchema.parse({ job, period, runId: "a", ...fields })]);
const triage = (filter: TriageFilter) => readTriage(ADMIN, filter, now());
const jobsOf = (rows: { job: string }[]) => rows.map(({ job }) => job).sort();
const FAILED = { status: "failed", failedStage: "fetch" };
const from = ago(3600);
const window = (tag?: string) => ({ from, tag, timeZone: "UTC" });

// Billing's "invoice" needs Data's "extract", which has stopped. Data's "cleanup" has stopped too, and blocks nothing.
beforeAll(async () => {
  await define("extract", { tags: ["data"] });
  await define("cleanup", { tags: ["data"], owner: "Platform team" });
  await define("invoice", { tags: ["Billing"], needs: ["extract"] });
  await define("dunning", { tags: ["Billing", "夜間"] });
  await define("ledger", { tags: ["billing"] });
  await define("untagged", {});
  await record("extract", FAILED);
  await record("cleanup", { ...FAILED, reason: "Ｄｉｓｋ ÜBERVOLL（倉庫）" });
  await record("dunning", timedOut());
  await record("ledger", { status: "succeeded" });
  await record("untagged", FAILED);
  for (const job of ["dunning", "cleanup"]) {
    await addNote(ADMIN, { job, period, text: "Looking" }, now());
    await handOff(ADMIN, { job, period, to: ADMIN.id, condition: "The disk has room" }, now());
  }
});

test("triage has the tag's stops and the stop that blocks one of its jobs, in every list and count", async () => {
  const view = await triage({ tag: "ＢＩＬＬＩＮＧ" });
  expect(view).toMatchObject({
    tag: { jobs: 3 },
    rows: [{ job: "dunning" }, { job: "extract", holds: ["invoice"] }],
    openStops: 2,
    counts: { saved_not_notified: 1, stopped_at_input: 1 },
    jobs: { total: 3, quiet: 2 },
  });
  expect(jobsOf(view.quietJobs)).toEqual(["invoice", "ledger"]);
  expect(jobsOf((await triage({ tag: "data" })).rows)).toEqual(["cleanup", "extract"]);
  const listed = await listPeriods(ADMIN, { tag: "billing", limit: 100 });
  expect(jobsOf(listed.items)).toEqual(["dunning", "extract", "ledger"]);
});

test("a team cannot skip another team's stop in bulk, and is told that it is left out", async () => {
  expect(await listSkippable(ADMIN, { tag: "billing" }, now())).toMatchObject({ items: [], unsafe: 1, otherTeams: 1 });
  expect(jobsOf((await listSkippable(ADMIN, { tag: "data" }, now())).items)).toEqual(["cleanup", "extract"]);
});

test("the wall and the timeline follow the tag, and each wall's stream has its own", async () => {
  const wall = await readWall(ADMIN, "billing", now());
  expect(wall.stops).toMatchObject([{ job: "dunning" }, { job: "extract", otherTeam: true }]);
  expect([wall.tiles!.map(([job]) => job), wall.jobs]).toEqual([
    ["invoice", "ledger"],
    { saved_not_notified: 1, stopped_at_input: 1, no_runs: 1, reported: 1 },
  ]);
  const heard: number[] = [];
  const ends = ["data", undefined].map((tag, at) =>
    followWall(ADMIN, tag, (json) => (heard[at] = JSON.parse(json).stoppedJobs)),
  );
  await expect.poll(() => heard).toEqual([2, 4]);
  for (const end of ends) end();

  expect((await readTimeline(ADMIN, window("billing"), now())).jobs).toMatchObject([
    { job: "dunning" },
    { job: "extract", holds: ["invoice"], periods: [{ period }] },
    { job: "ledger" },
    { job: "invoice" },
  ]);
});

test("a tag that no job has is said to be so everywhere, and cannot be signed off", async () => {
  const tag = "biling";
  const answers = [
    await triage({ tag }),
    await readWall(ADMIN, tag, now()),
    await readShift(ADMIN, window(tag), now()),
    await readTimeline(ADMIN, window(tag), now()),
    await listSkippable(ADMIN, { tag }, now()),
    await listPeriods(ADMIN, { tag, limit: 100 }),
  ];
  expect(answers.map((answer) => answer.tag)).toEqual(Array(6).fill({ name: tag, jobs: 0 }));
  const t = translator("en");
  const markdown = shiftMarkdown(shiftText(await readShift(ADMIN, window(tag), now()), t, String), t);
  expect(markdown).toContain("No job has the tag “biling”");
  await expect(signOffShift(ADMIN, { from, tag }, now())).rejects.toMatchObject({ errors: [{ path: "tag" }] });
});

test("a row says that its stop is handed off, and whether the hand-off is accepted", async () => {
  const shown = async () => [
    (await triage({ job: "cleanup" })).rows[0]!.handedOff,
    (await readWall(ADMIN, "data", now())).stops.find(({ job }) => job === "cleanup")!.handedOff,
  ];
  expect(await shown()).toEqual(Array(2).fill({ to: ADMIN.name, accepted: false }));
  const { handoffs } = await readDecision(ADMIN, { job: "cleanup", period }, now());
  await endHandoff(ADMIN, handoffs[0]!.id, "accepted", now());
  expect(await shown()).toEqual(Array(2).fill({ to: ADMIN.name, accepted: true }));
  expect((await triage({ job: "extract" })).rows[0]!.handedOff).toBeUndefined();
});

test("a renamed job keeps its earlier decisions in its team's report", async () => {
  await renameJob(ADMIN, "dunning", { name: "reminders" }, now());
  const report = await readShift(ADMIN, window("billing"), now());
  expect([report.stops, report.decisions, report.handoffs, report.open].map(({ items }) => jobsOf(items))).toEqual([
    ["reminders"],
    ["reminders", "reminders"],
    ["reminders"],
    ["extract", "reminders"],
  ]);
  expect(jobsOf((await triage({ job: "dunning" })).rows)).toEqual(["reminders"]);
  expect(JSON.stringify(await readWall(ADMIN, undefined, now()))).not.toContain("dunning");
});

test.each([
  ["夜間", ["reminders"]],
  ["platform TEAM", ["cleanup"]],
  ["dunn", ["reminders"]],
  ["disk übervoll(倉", ["cleanup"]],
  [translator("en")("states.reason.delivery_unknown"), ["reminders"]],
  [translator("ja")("states.reason.delivery_unknown"), ["reminders"]],
  ["stages", []],
])("a search for %j finds %j", async (search, jobs) => {
  expect(jobsOf((await triage({ search })).rows)).toEqual(jobs);
});

test("a search for a tag also finds its jobs with no stop", async () => {
  expect(jobsOf((await triage({ search: "billing" })).quietJobs)).toEqual(["invoice", "ledger"]);
});

test("one team's sign-off neither blocks nor stands for another's", async () => {
  const to = now().toISOString();
  const sign = (tag?: string, seen?: string) => signOffShift(ADMIN, { from, to, tag, seen }, now());
  const page = (tag?: string) => readShiftPage(ADMIN, { ...window(tag), to }, now());
  await expect(sign("data", (await page("billing")).report.seen)).rejects.toMatchObject({ code: "out_of_date" });
  const billing = await sign("billing");
  await expect(sign("BILLING")).rejects.toMatchObject({ code: "conflict" });
  expect(await page("Billing")).toMatchObject({ report: billing, signed: [billing.signature] });

  for (const tag of ["data", undefined])
    expect(await page(tag)).toMatchObject({ report: { signature: null }, signed: [] });
  expect((await page("data")).report.handoffs.items).toMatchObject([{ job: "cleanup", review: null }]);
  expect([(await sign("data")).tag?.name, (await sign()).tag]).toEqual(["data", undefined]);
});

test("the other team's stop leaves the view once it is settled", async () => {
  const { version } = await readDecision(ADMIN, { job: "extract", period }, now());
  await closePeriod(ADMIN, { job: "extract", period, version, as: "skipped", reason: "Not needed" }, now());
  expect(jobsOf((await triage({ tag: "billing" })).rows)).toEqual(["reminders"]);
});
