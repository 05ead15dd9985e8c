import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { z } from "zod";
import { fetchLastLines } from "@/lib/connectors/framework/last-lines";
import { offersInEvidence, retryInEvidence } from "@/lib/connectors/framework/gated-by-evidence";
import { removeSource, settingsOf } from "@/lib/connectors/framework/manage-sources";
import { polledRoutes } from "@/lib/connectors/framework/polled-sources";
import { confirmJob } from "@/lib/core/definitions/confirm-job";
import { defineJob } from "@/lib/core/definitions/define-job";
import { openPause } from "@/lib/core/jobs/job";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { pauseJob } from "@/lib/core/jobs/pauses";
import { SourceFault, setConnectors, type Connector } from "@/lib/core/sources/connector";
import { expireEvidence, storedAttempts } from "@/lib/core/sources/evidence";
import { setSealingSecret } from "@/lib/platform/access/sealing";
import { read, write } from "@/lib/platform/database/database";
import { DEFAULT_STAGES } from "@/lib/rules/decision/stages";
import { readDecisionPage } from "@/lib/views/decision/read-decision-page";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();
beforeAll(() => {
  setSealingSecret("a secret for this test");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.parse("2026-10-02T12:00:00Z") });
});
afterAll(() => void vi.useRealTimers());

const skip = (minutes: number) => vi.setSystemTime(Date.now() + minutes * 60_000);
const ago = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString();
const both = (en: string) => ({ en, ja: en });
const STAGES = ["pull", "push"].map((name) => ({ name, kind: "save" as const }));
const SECRET = "ghp_" + "a1B2".repeat(9);

/** A source whose every reading is what the test has last put in `system`. */
async function addSource(settings: object = { mode: "token", token: "first" }) {
  const system = { jobs: [] as any[], fault: null as SourceFault | null, polls: 0 };
  const connector: Connector = {
    kind: randomUUID(),
    title: "Scheduler",
    polling: {
      settings: z
        .strictObject({
          url: z.string().optional(),
          mode: z.enum(["token", "app"]),
          token: z.string().optional(),
          key: z.string().optional(),
        })
        .refine(({ token, key }) => token ?? key, { path: ["key"] }),
      form: {
        ...{ add: both(""), lead: both(""), page: both("") },
        fields: [
          { name: "url", type: "url", optional: true, label: both("") },
          { name: "mode", type: "choice", label: both("") },
          { name: "token", type: "secret", when: { field: "mode", is: "token" }, label: both("") },
          { name: "key", type: "secret", when: { field: "mode", is: "app" }, label: both("") },
        ],
      },
      check: async () => {},
      async poll() {
        system.polls++;
        if (system.fault) throw system.fault;
        return { jobs: system.jobs, cursor: system.polls };
      },
    },
    resume: {
      scope: "any_stage",
      words: { choice: both(""), how: both(""), once: both("") },
      offers: offersInEvidence,
    },
    queuedWork: retryInEvidence,
    lastLines: async () => [{ name: "push", text: `\x1b[31mrefused ${SECRET}\n` }],
  };
  setConnectors([connector]);
  const [add, , change, sync] = polledRoutes(connector, new AbortController().signal) as any[];
  const call = (route: any, body?: object, id?: string) =>
    route.handle({ actor: ADMIN, params: { id }, body: route.body?.parse(body), now: new Date() });
  let { id } = await call(add, { name: "source", ...settings });

  function addJob(definition: object = {}) {
    const name = `job ${randomUUID()}`;
    const job = {
      key: name,
      name,
      way: connector.kind,
      definition: { stages: STAGES, schedule: { cron: "0 1 * * *", timeZone: "UTC" }, ...definition } as any,
      evidence: { warnings: [], ref: null },
      records: [] as any[],
    };
    system.jobs.push(job);
    return job;
  }
  return {
    id,
    system,
    async removeAndAddAgain(): Promise<string> {
      await removeSource(ADMIN, id, new Date());
      ({ id } = await call(add, { name: "source", ...settings }));
      return id;
    },
    addJob,
    sync: () => call(sync, {}, id),
    change: (body: object) => call(change, body, id),
    settings: async () => settingsOf(await read().source.findUniqueOrThrow({ where: { id } })),
  };
}

const SLOT = "2026-10-01T01:00:00Z";
const failure = (fields: object = {}, evidence: object = {}) => ({
  runId: "first",
  scheduledAt: SLOT,
  status: "failed",
  startedAt: ago(3),
  lastSeenAt: ago(2),
  stages: STAGES,
  stageStates: { pull: "failed", push: "skipped" },
  evidence: { name: "Run 1", parts: [{ name: "pull", state: "failed", tone: "failed" }], ref: 1, ...evidence },
  ...fields,
});

const periodsOf = async ({ name }: { name: string }) =>
  read().period.findMany({ where: { jobId: (await findJob(name)).id, runs: { some: {} } } });

async function pageOf(job: { name: string }) {
  const [period, ...others] = await periodsOf(job);
  expect(others).toEqual([]);
  return readDecisionPage(ADMIN, { job: job.name, period: period!.name }, new Date());
}

test("a rerun days later is in the period of the run that it follows, and a repeated reading stores nothing", async () => {
  const source = await addSource();
  const job = source.addJob();
  job.records = [failure(), failure({ runId: "second", follows: "first", scheduledAt: undefined })];
  await source.sync();
  skip(1);
  await source.sync();
  const { decision, records } = await pageOf(job);
  expect(decision.period).toContain("2026-10-01");
  expect(records.map(({ runId }) => runId).sort()).toEqual(["first", "second"]);
});

test("a long run stays alive, and its end counts although the system's clock is behind", async () => {
  const source = await addSource();
  const job = source.addJob();
  const running = failure({ status: "running", lastSeenAt: undefined, stageStates: { pull: "running" } });
  job.records = [running];
  for (let minutes = 0; minutes <= 120; minutes += 4) {
    skip(4);
    await source.sync();
  }
  const page = await pageOf(job);
  expect(page.decision.state).toBe("running");
  expect(page.records.length).toBeLessThan(10);
  const stageStates = { pull: "succeeded", push: "succeeded" };
  job.records = [{ ...running, status: "succeeded", stageStates, startedAt: ago(100), lastSeenAt: ago(30) }];
  await source.sync();
  expect((await pageOf(job)).decision.state).toBe("ok");
});

test("what a person says of a stage outlasts a sync, and a new stage counts as writing", async () => {
  const source = await addSource();
  const job = source.addJob();
  await source.sync();
  const stages = [{ name: "pull", kind: "input" as const }, STAGES[1]!];
  await defineJob(ADMIN, job.name, { ...job.definition, stages }, new Date());
  job.records = [failure()];
  await source.sync();
  expect((await findJob(job.name)).pendingChange).toBeNull();
  expect((await pageOf(job)).decision.reason).toBe("input_failed");

  job.definition.stages = [...STAGES, { name: "mail", kind: "save" }];
  await source.sync();
  expect((await findJob(job.name)).pendingChange?.change.stages).toEqual([...stages, { name: "mail", kind: "save" }]);
});

test("a source that is added again has its jobs back at once, with their attempts and what a person said", async () => {
  const source = await addSource();
  const job = source.addJob({ paused: false });
  job.records = [failure()];
  await source.sync();
  const stages = [{ name: "pull", kind: "input" as const }, STAGES[1]!];
  await defineJob(ADMIN, job.name, { ...job.definition, stages }, new Date());

  const sourceId = await source.removeAndAddAgain();
  expect([...(await storedAttempts(sourceId, job.key, ["first"])).keys()]).toEqual(["first"]);
  await source.sync();
  const again = await findJob(job.name);
  expect(again).toMatchObject({ sourceId, pendingChange: null, definition: { stages } });
  expect(openPause(again)).toBeNull();
  expect((await pageOf(job)).records).toHaveLength(1);
});

test("a new job's stage counts as writing, although a default stage has its name", async () => {
  const source = await addSource();
  const stages = DEFAULT_STAGES.map(({ name }) => ({ name, kind: "save" }));
  const job = source.addJob({ stages });
  await source.sync();
  expect((await findJob(job.name)).definition.stages).toEqual(stages);
});

test("a confirmed job is watched again as soon as its system runs it again, unless a person paused it", async () => {
  const source = await addSource();
  const [own, persons] = [source.addJob({ paused: true }), source.addJob({ paused: true })];
  await source.sync();
  for (const { name } of [own, persons]) await confirmJob(ADMIN, name, new Date());
  await pauseJob(ADMIN, persons.name, { reason: "Under repair" }, new Date());
  own.definition.paused = persons.definition.paused = false;
  await source.sync();
  expect(openPause(await findJob(own.name))).toBeNull();
  expect(openPause(await findJob(persons.name))).toMatchObject({ reason: "Under repair" });
});

test("a definition or a record that is not valid loses no run, and hides no other job", async () => {
  const source = await addSource();
  const [changed, never, odd] = [source.addJob(), source.addJob({ stages: [] }), source.addJob()];
  expect(await source.sync()).toMatchObject({ trouble: "reported", fault: expect.stringContaining(never.name) });
  changed.definition.schedule.cron = "not a cron line";
  changed.records = [failure()];
  odd.records = [failure({ status: "succeeded", stageStates: { pull: "levitating" } })];
  expect((await source.sync()).fault).toContain(`"${changed.name}" and 1 more`);
  expect((await pageOf(changed)).decision.reason).toBe("partial_write");
  expect((await pageOf(odd)).decision).toMatchObject({
    state: "unknown",
    runs: [{ reason: expect.stringContaining("stageStates") }],
  });
});

test("a reading with no job is trouble, and a job that is gone waits for no retry", async () => {
  const source = await addSource();
  const job = source.addJob();
  job.records = [failure({}, { willRetry: true })];
  await source.sync();
  const blockers = async () => (await pageOf(job)).decision.gate.blockers.map(({ code }) => code);
  expect(await blockers()).toContain("retry_pending");
  source.system.jobs = [];
  skip(1);
  expect(await source.sync()).toMatchObject({ status: "error", fault: expect.stringContaining("no scheduled job") });
  expect((await pageOf(job)).source?.unlisted).toBe(true);
  expect(await blockers()).not.toContain("retry_pending");
});

test("only the latest attempt is offered again, and only until the system's limit", async () => {
  const source = await addSource();
  const job = source.addJob();
  const reruns = [{ run: ["pull", "push"], until: ago(-60) }];
  job.records = [failure({}, { reruns }), failure({ runId: "second", follows: "first" }, { reruns })];
  await source.sync();
  const offers = async () => offersInEvidence(await findJob(job.name), ["first", "second"], new Date());
  expect(await offers()).toEqual([{ runId: "second", run: ["pull", "push"] }]);
  skip(61);
  expect(await offers()).toEqual([]);
});

test("a system that asks for a wait is left alone, until the time has passed or the settings change", async () => {
  const source = await addSource();
  source.system.fault = new SourceFault("Too many requests.", new Date(Date.now() + 600_000));
  await source.sync();
  await expect(source.sync()).rejects.toThrow("about 10 min");
  expect(source.system.polls).toBe(1);
  await source.change({ token: "second" });
  await source.sync();
  skip(11);
  await source.sync();
  expect(source.system.polls).toBe(3);
});

test("a secret goes with its choice, and never to another address", async () => {
  const source = await addSource({ url: "https://own.example", mode: "token", token: "first" });
  await expect(source.change({ url: null })).rejects.toMatchObject({ errors: [{ path: "token" }] });
  await expect(source.change({ mode: "app" })).rejects.toMatchObject({ errors: [{ path: "key" }] });
  await source.change({ url: null, mode: "app", key: "second" });
  expect(await source.settings()).toEqual({ mode: "app", key: "second" });
});

test("the last lines are masked, recorded as asked for, and not stored", async () => {
  const source = await addSource();
  const job = source.addJob();
  job.records = [failure()];
  await source.sync();
  const key = { job: job.name, period: (await pageOf(job)).decision.period };
  const { parts } = await fetchLastLines(ADMIN, key, new Date());
  expect(parts).toEqual([{ name: "push", text: expect.stringMatching(/^refused \S+$/) }]);
  expect(parts[0]!.text).not.toContain(SECRET);
  const page = await pageOf(job);
  expect(page.history.map(({ action }) => action)).toContain("probe.output_requested");
  expect(JSON.stringify(page)).not.toContain("refused ");
  await expect(fetchLastLines(ADMIN, { ...key, runId: "other" }, new Date())).rejects.toThrow("cannot be fetched");
});

test("evidence that has expired does not come back with a later sync", async () => {
  const source = await addSource();
  const job = source.addJob();
  job.records = [failure()];
  await source.sync();
  const jobId = (await findJob(job.name)).id;
  await write((tx) => expireEvidence(tx, [{ jobId, runId: "first" }]));
  job.records = [{ ...job.records[0], evidence: { ...job.records[0].evidence, name: "Renamed" } }];
  await source.sync();
  expect((await pageOf(job)).source?.evidence.runs.first).toMatchObject({ name: "Renamed", parts: null });
});
