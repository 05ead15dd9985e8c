import { expect, test, vi } from "vitest";
import { isProblem } from "@/lib/base/errors";
import { defineJob } from "@/lib/core/definitions/define-job";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { takeLease } from "@/lib/core/leases/take-lease";
import { crowdOf } from "@/lib/core/periods/crowd";
import { loadPeriod, loadPeriods } from "@/lib/core/periods/load-periods";
import { factsOf, periodId } from "@/lib/core/periods/period";
import { addNote } from "@/lib/features/decisions/review-period";
import { readCounters } from "@/lib/features/figures/counters";
import { read, write } from "@/lib/platform/database/database";
import type { JobInput } from "@/lib/protocol/job-definition";
import { substance } from "@/lib/rules/decision/freshness";
import { judgeRuns } from "@/lib/rules/decision/judge-runs";
import type { Report } from "@/lib/rules/decision/report";
import { DEFAULT_STAGES } from "@/lib/rules/decision/stages";
import { refused } from "@/lib/rules/decision/testing/varied-reports";
import { readDecision } from "@/lib/views/decision/read-decision";
import { readDecisionPage } from "@/lib/views/decision/read-decision-page";
import { BEGIN, PERIOD, crowdHistory, resume, safe, send, type Sent, type Step } from "../support/crowd-histories";
import { ADMIN, useDatabase } from "../support/in-process";

const watched = vi.hoisted(() => ({ runsRead: 0, briefLoads: 0, newerRules: 0 }));

vi.mock("@/lib/core/periods/stored-runs", async (original) => {
  const real = await original<typeof import("@/lib/core/periods/stored-runs")>();
  const counted = <Run>(runs: Run[]) => ((watched.runsRead += runs.length), runs);
  return {
    ...real,
    loadRuns: (by: "id" | "periodId", ids: string[]) => real.loadRuns(by, ids).then(counted),
    loadNamedRuns: (id: string, runIds: string[]) => (
      (watched.briefLoads += 1),
      real.loadNamedRuns(id, runIds).then(counted)
    ),
  };
});
vi.mock("@/lib/rules/decision/judge-period", async (original) => {
  const real = await original<typeof import("@/lib/rules/decision/judge-period")>();
  return {
    ...real,
    get RULES_VERSION() {
      return real.RULES_VERSION + watched.newerRules;
    },
  };
});

useDatabase();

const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const at = (seconds: number) => new Date(BEGIN + seconds * 1000);
const periodOf = async (job: string) => loadPeriod(await findJob(job), PERIOD);

/** The step's answer, and all that is then stored about the job's periods, without what tells one job from another. */
async function outcome(step: Step, job: string) {
  const before: Record<string, number> = await readCounters();
  const answer = await step.play(job).catch((error: unknown) => {
    if (!isProblem(error)) throw error;
    return error.code;
  });
  const counted = Object.entries(await readCounters()).map(([name, sum]) => [name, sum - (before[name] ?? 0)]);
  const where = { job: { name: { in: [job, `${job}-next`] } } };
  const periods = await read().period.findMany({
    where,
    omit: { id: true, jobId: true, crowd: true },
    include: { stops: { select: { at: true, reason: true }, orderBy: { id: "asc" } } },
    orderBy: [{ jobId: "asc" }, { name: "asc" }],
  });
  const jobId = { in: periods.length > 0 ? [(await findJob(job)).id] : [] };
  const alerts = await read().alert.findMany({ where: { jobId }, omit: { jobId: true }, orderBy: { id: "asc" } });
  const told = step.name.includes("definition") || step.name.includes("job after") ? null : answer;
  const all = { told, counted: Object.fromEntries(counted.filter(([, amount]) => amount)), periods, alerts };
  return JSON.parse(JSON.stringify(all).replaceAll(job, "job").replace(UUID, "id")) as unknown;
}

/** Plays the steps on two jobs, of which one is made to load all its runs for each. */
async function expectAlike(name: string, steps: Step[]) {
  const [brief, whole] = [`brief-${name}`, `whole-${name}`];
  let last: { version: number; text: string } | undefined;
  for (const [index, step] of steps.entries()) {
    const place = `step ${index}, ${step.name}`;
    await write((tx) => tx.period.updateMany({ where: { job: { name: whole } }, data: { crowd: null } }));
    const expected = await outcome(step, whole);
    expect(await outcome(step, brief), place).toEqual(expected);

    // Both sum their runs' digests, so that is held against the plain text of what answers rest on.
    const job = await findJob(brief);
    const [period] = (await loadPeriods([job], [periodId(job, PERIOD)])).values();
    if (!period || period.unsaved.row) continue;
    const facts = factsOf(period);
    const text = substance(facts, judgeRuns(facts, step.now.getTime()));
    if (last && step.name !== "a changed definition")
      expect(period.row.version > last.version, place).toBe(text !== last.text);
    last = { version: period.row.version, text };
  }
}

const HISTORIES = Number(process.env.HISTORIES ?? 6);
const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);

test.for(Array.from({ length: HISTORIES }, (_, index) => FIRST_SEED + index))(
  "history %i of a crowd gives what judging all its runs gives",
  (seed) => expectAlike(String(seed), crowdHistory(seed, 80)),
);

const succeeded = (runId: string): Sent => ({ runId, status: "succeeded" });
const many = (count: number, reportOf: (index: number) => Sent) =>
  Array.from({ length: count }, (_, index) => reportOf(index));

const iso = (seconds: number) => at(seconds).toISOString();
const during = (seconds: number, play: (job: string, now: Date) => Promise<unknown>, name = "a change"): Step => ({
  name,
  now: at(seconds),
  play: (job) => play(job, at(seconds)),
});
const defined = (input: JobInput) => during(0, (job, now) => defineJob(ADMIN, job, input, now), "a definition");
const sent = (seconds: number, ...reports: Sent[]) => during(seconds, (job, now) => send(job, reports, now));
const spaced = (count: number, seconds: number, report: Report) =>
  many(count, (index) => ({ runId: `run-${index}`, ...report, lastSeenAt: iso(index * seconds) }));

/** What chance would seldom bring about. */
const CASES: Record<string, Step[]> = {
  "resting runs go silent, and the clock is set back": [
    defined({ silenceSeconds: 200 }),
    sent(150, ...spaced(150, 1, { status: "running" })),
    sent(220, succeeded("later")),
    sent(210, succeeded("earlier")),
  ],
  "a start was refused just after an old run began": [
    defined({ stages: safe(DEFAULT_STAGES), graceSeconds: 60 }),
    sent(50_000, ...spaced(50, 1000, { status: "succeeded" })),
    sent(50_001, { runId: "second", ...refused({}), lastSeenAt: iso(20_010) }),
  ],
  "the first stop was a run that no longer stands out": [
    defined({}),
    sent(1, succeeded("first")),
    sent(2, succeeded("twice")),
    during(3, (job, now) => addNote(ADMIN, { job, period: PERIOD, text: "Seen." }, now)),
    sent(4, ...many(40, (index) => succeeded(`run-${index}`))),
    sent(5, succeeded("last")),
  ],
  "the run that failed first is not the one that began first": [
    defined({}),
    sent(
      900,
      ...spaced(40, 1, { status: "failed" }).map((run, index) => ({ ...run, startedAt: iso(-((index + 20) % 40)) })),
    ),
    sent(901, { runId: "last", status: "failed" }),
  ],
  "a resume replaces every run": [
    defined({}),
    sent(50, ...spaced(40, 1, { status: "failed", failedStage: "fetch" })),
    during(60, resume),
    sent(61, { runId: "resume", status: "running" }),
    sent(62, succeeded("resume")),
    sent(63, succeeded("after")),
    sent(64, { runId: "run-20", lastStage: "save" }),
  ],
  "a run is moved in, and another brings an item": [
    defined({}),
    sent(50, ...spaced(40, 1, { status: "succeeded" })),
    sent(51, { runId: "guessed", period: undefined, status: "running" }),
    sent(52, succeeded("guessed")),
    sent(53, { ...succeeded("keyed"), effects: [{ key: "a", state: "confirmed" }] }),
    sent(54, ...many(10, (index) => succeeded(`after-${index}`))),
    sent(55, succeeded("last")),
  ],
};

test.for(Object.keys(CASES))("a crowd gives the same where %s", (name) =>
  expectAlike(`case-${Object.keys(CASES).indexOf(name)}`, CASES[name]!),
);

const SHAPES: Record<string, (runId: string, index: number) => Sent[]> = {
  successes: (runId) => [succeeded(runId)],
  "starts and successes": (runId) => [{ runId, status: "running" }, succeeded(runId)],
  "failures and successes": (runId, index) => [{ runId, status: index % 3 ? "succeeded" : "failed" }],
  "successes and log lines": (runId) => [succeeded(runId), { runId, log: runId }],
  "starts that never end": (runId) => [{ runId, status: "running" }],
  "refused starts": (runId) => [{ runId, ...refused({}) }],
};

test.for(Object.keys(SHAPES))("a record reads no more runs for there being ten times as many %s", async (shape) => {
  async function runsReadAt(size: number) {
    const job = `${shape} ${size}`;
    await defineJob(ADMIN, job, { silenceSeconds: 1 }, at(0));
    await send(job, Array.from({ length: size }, (_, index) => SHAPES[shape]!(`old-${index}`, index)).flat(), at(0));
    await send(job, [{ runId: "settles", status: "failed" }], at(10));
    watched.runsRead = 0;
    for (let index = 0; index < 6; index++)
      for (const report of SHAPES[shape]!(`new-${index}`, index)) await send(job, [report], at(20 + 10 * index));
    return watched.runsRead;
  }
  const few = await runsReadAt(40);
  expect(few).toBeGreaterThan(0);
  expect(await runsReadAt(400)).toBeLessThanOrEqual(few);
});

test("a start that is refused reads few of the refused starts before it, and is told of every run that worked", async () => {
  const job = "asks too often";
  const failures = many(5, (index) => ({ runId: `failed-${index}`, status: "failed", failedStage: "fetch" }));
  const refusals = many(300, (index) => SHAPES["refused starts"]!(`refused-${index}`, index)[0]!);
  await send(job, [...failures, succeeded("good"), ...refusals], at(0));
  watched.runsRead = 0;
  const { refusal, runs } = await takeLease(ADMIN, { job, period: PERIOD, runId: "again" }, at(1));
  expect(refusal?.cause).toBe("done");
  expect(runs.filter(({ status }) => status !== "refused")).toHaveLength(6);
  expect(watched.runsRead).toBeLessThan(50);
});

test("a period with few runs stores nothing more, and is read with no further statement", async () => {
  watched.briefLoads = 0;
  for (let index = 0; index < 20; index++) await send("few", [succeeded(`run-${index}`)], at(index));
  expect((await periodOf("few")).row.crowd).toBeNull();
  expect(watched.briefLoads).toBe(0);
});

test("what earlier rules added up is not used", async () => {
  const job = "new rules";
  await send(
    job,
    many(50, (index) => succeeded(`run-${index}`)),
    at(0),
  );
  const { row } = await periodOf(job);
  const crowd = crowdOf(row)!;
  crowd.resting.totals.ended += 1000;
  const id = periodId(await findJob(job), PERIOD);
  await write((tx) => tx.period.update({ where: { id }, data: { crowd: JSON.stringify(crowd) } }));

  watched.newerRules = 1;
  await send(job, [succeeded("after")], at(1)).finally(() => (watched.newerRules = 0));
  const after = (await periodOf(job)).row;
  expect(crowdOf(after)!.resting.totals.ended).toBeLessThan(51);
  expect(after).toMatchObject({ version: row.version + 1, rulesVersion: row.rulesVersion + 1 });
});

test("the API lists every run, and the page has the latest, each sort, and a count of the others", async () => {
  const key = { job: "shown", period: PERIOD };
  const began = (index: number) => ({ runId: `run-${index}`, startedAt: at(index).toISOString() });
  const status = (index: number) => (index === 300 ? "unknown" : index % 2 ? "refused" : "succeeded");
  await send(
    key.job,
    many(1200, (index) => ({ ...began(index), status: status(index) })),
    at(2000),
  );

  const { runs } = await readDecision({ ...ADMIN, role: "viewer" }, key, at(2000));
  expect(runs.map(({ runId }) => runId)).toEqual(many(1200, began).map(({ runId }) => runId));
  const { decision, otherRuns } = await readDecisionPage(ADMIN, key, at(2000));
  expect(decision.runs.length).toBeLessThan(20);
  expect(decision.runs.slice(-10)).toEqual(runs.slice(-10));
  expect(decision.runs).toContainEqual(runs[300]);
  expect(decision.runs.length + otherRuns!.worked + otherRuns!.refused).toBe(1200);
});
