import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { actorOf, linkJob } from "@/lib/connectors/framework/link-job";
import { removeSource, findOrAddSource } from "@/lib/connectors/framework/manage-sources";
import { noteFailedSync, storeSync, type GoodSync } from "@/lib/connectors/framework/store-sync";
import { decidePendingChange, confirmJob } from "@/lib/core/definitions/confirm-job";
import { defineJob } from "@/lib/core/definitions/define-job";
import { cancelOrder, doubtOrder } from "@/lib/core/orders/cancel-order";
import { claimOrder } from "@/lib/core/orders/claim-order";
import { readOrder } from "@/lib/core/orders/find-order";
import { orderResume } from "@/lib/core/orders/order-resume";
import { storeRecords } from "@/lib/core/records/store-records";
import type { SourceJob } from "@/lib/core/sources/connector";
import { saveEvidence } from "@/lib/core/sources/evidence";
import { listSources, sourceHealth } from "@/lib/core/sources/read-sources";
import { giveAnswer } from "@/lib/features/decisions/give-answer";
import { watchPass } from "@/lib/features/watcher/watch-pass";
import { read, write } from "@/lib/platform/database/database";
import type { JobInput } from "@/lib/protocol/job-definition";
import { readDecision } from "@/lib/views/decision/read-decision";
import { readDecisionPage } from "@/lib/views/decision/read-decision-page";
import { readJobPage } from "@/lib/views/jobs/read-job";
import { ADMIN } from "../support/in-process";
import { useOutbox } from "../support/outbox";

const outbox = useOutbox("2100-01-01T00:00:00Z");
const at = (time: string) => new Date(`2026-10-02T${time}:00Z`);
const watch = (time: string) => watchPass(at(time), new AbortController().signal);
const DAILY: JobInput = { schedule: { cron: "0 9 * * *", timeZone: "UTC" }, period: { unit: "day", offset: 0 } };
const NOTHING_THERE = { not_running: "yes", "done:save": "no", "done:notify": "no", resend_allowed: "yes" } as const;
const UNSENT = { ...NOTHING_THERE, "done:save": "yes" } as const;

/** A source that is added at 08:55 and is stale after five minutes, with one job that is due at 09:00. */
async function newSource(way: SourceJob["way"] = "hermes", definition = DAILY, name = `job ${randomUUID()}`) {
  const added = { kind: "hermes" as const, name: `source ${randomUUID()}`, settings: { key: "secret" } };
  const { source } = await write((tx) => findOrAddSource(tx, ADMIN, added, at("08:55")));
  const key = { job: name, period: "2026-10-02" };
  const decision = (time: string) => readDecision(ADMIN, key, at(time));
  return {
    source,
    key,
    decision,
    sync: (time: string, records: object[] = [], good: Partial<GoodSync> = {}, changed: JobInput = {}) =>
      storeSync(source.id, { readAt: at(time), ...good }, at(time), async (tx, locked) => {
        const actor = actorOf(source);
        const job = await linkJob(
          tx,
          locked,
          { key: "j1", name, way, definition: { ...definition, ...changed } },
          actor,
          at(time),
        );
        const full = records.map((record) => ({ ...key, job: job.name, runId: "a", ...record }));
        await storeRecords(tx, [{ actor, records: full, imported: locked.syncedAt === null }], at(time));
        return job;
      }),
    /** As the watcher has left it. */
    async verdicts(time: string) {
      await watch(time);
      return (await read().period.findMany({ where: { job: { name } } })).map(
        ({ state, reason }) => `${state}/${reason}`,
      );
    },
    health: async (time: string) => (await sourceHealth(at(time))).find((part) => part.name === source.name),
    told: async (about = source.name) =>
      (await read().notice.findMany({ where: { job: about }, orderBy: { id: "asc" } })).map(({ event }) => event),
    async resume(time: string, answers: Record<string, "yes" | "no">, fromStage: string) {
      const { version } = await decision(time);
      for (const [item, answer] of Object.entries(answers))
        await giveAnswer(ADMIN, { ...key, version, item, answer }, at(time));
      return (await orderResume(ADMIN, { ...key, version, fromStage, reason: "test" }, at(time))).orderId;
    },
  };
}

test("a source starts unknown, is at fault when it fails or goes stale, and people hear of each outage once", async () => {
  await outbox.channel("ops");
  const { source, sync, health, told } = await newSource("hermes", {});
  expect(await health("08:55")).toMatchObject({ status: "unknown", at: null });
  await sync("08:56");
  expect(await health("08:57")).toMatchObject({ status: "ok", at: at("08:56").toISOString() });
  await noteFailedSync(source.id, "HTTP 401", at("08:58"));
  await watch("08:58");
  expect(await health("08:58")).toMatchObject({ status: "error", cause: "HTTP 401", at: at("08:56").toISOString() });
  expect(await told()).toEqual([]);

  await Promise.all([watch("09:02"), watch("09:03")]);
  await outbox.after(60);
  expect(outbox.receiver.messages("ops")).toMatchObject([
    { title: `Problem with the source ${source.name}`, lines: expect.arrayContaining(["HTTP 401"]) },
  ]);
  await sync("09:04");
  expect(await health("09:10")).toMatchObject({ status: "error", cause: null });
  await sync("09:05", [], { fault: "The ticker has stopped." });
  expect(await health("09:05")).toMatchObject({ status: "error", cause: "The ticker has stopped." });
  expect(await told()).toEqual(["opened", "recovered", "opened"]);
});

test("a start counts as missed only after a good sync past its grace", async () => {
  const { sync, verdicts } = await newSource();
  await sync("08:56");
  await sync("09:04");
  expect(await verdicts("09:06")).toEqual(["due/within_grace"]);
  await sync("09:07", [], { readAt: at("09:04") });
  expect(await verdicts("09:07")).toEqual(["due/within_grace"]);
  await sync("09:08");
  expect(await verdicts("09:08")).toEqual(["not_started/no_start"]);
});

test("a slot in an outage is unknown, pages, cannot be resumed, and is settled by the next sync", async () => {
  const { key, sync, verdicts, resume, told } = await newSource();
  await sync("08:56");
  expect(await verdicts("09:06")).toEqual(["unknown/source_silent"]);
  await expect(resume("09:06", NOTHING_THERE, "fetch")).rejects.toThrow("cannot sync with the job's source");
  await sync("09:30", [{ status: "succeeded", startedAt: at("09:00").toISOString(), lastStage: "notify" }]);
  expect(await verdicts("09:30")).toEqual(["ok/reported"]);
  expect(await told(key.job)).toEqual(["opened", "recovered"]);
});

test("a job that the syncs cannot see stays unknown while its source is well", async () => {
  const { sync, verdicts, resume } = await newSource();
  await sync("08:56");
  await sync("09:10", [], { unreadKeys: ["j1"] });
  expect(await verdicts("09:10")).toEqual(["unknown/source_silent"]);
  await expect(resume("09:10", NOTHING_THERE, "fetch")).rejects.toThrow("cannot sync with the job's source");
});

test("an outage is no gap of an interval job, and a real gap is found by the next sync", async () => {
  const { sync, verdicts } = await newSource("hermes", { schedule: { everySeconds: 600 } });
  await sync("08:56");
  expect(await verdicts("10:00")).toEqual([]);
  await sync("10:01");
  expect(await verdicts("10:01")).toEqual(["not_started/no_start"]);
});

test("a running attempt looks alive only while its source is read", async () => {
  const { sync, verdicts } = await newSource();
  await sync("09:00", [{ status: "running" }]);
  await sync("09:04");
  expect(await verdicts("09:08")).toEqual(["running/running"]);
  expect(await verdicts("09:10")).toEqual(["unknown/source_silent"]);
  await sync("09:11");
  expect(await verdicts("09:11")).toEqual(["running/running"]);
});

test("the order's own transaction refuses a rerun of Hermes for a missing delivery", async () => {
  const { sync, resume } = await newSource();
  await sync("09:01", [{ status: "failed", lastStage: "save", external: "not_done" }]);
  for (const stage of ["fetch", "notify"])
    await expect(resume("09:02", UNSENT, stage)).rejects.toThrow("rerun as a whole");
});

test("a call that adds no attempt is claimed once and ends unknown, and a late attempt still carries it out", async () => {
  const { source, sync, resume, decision } = await newSource();
  await sync("09:01", [{ status: "unknown" }]);
  const id = await resume("09:02", NOTHING_THERE, "fetch");
  const claims = await Promise.allSettled(
    [1, 2].map(() => claimOrder(actorOf(source), id, { agent: "host" }, at("09:02"))),
  );
  const won = claims.flatMap((each) => (each.status === "fulfilled" ? [each.value.claim] : []));
  expect(won).toHaveLength(1);
  await expect(cancelOrder(ADMIN, id, {}, at("09:02"))).rejects.toThrow("may be running");
  await doubtOrder(actorOf(source), id, { claim: won[0]!, reason: "No new attempt." }, at("09:03"));
  expect(await decision("09:03")).toMatchObject({ state: "unknown", orders: [{ status: "unknown", via: "hermes" }] });
  await sync("09:05", [{ runId: "b", status: "succeeded", startedAt: at("09:04").toISOString(), lastStage: "notify" }]);
  expect(await decision("09:05")).toMatchObject({ state: "ok", orders: [{ status: "finished", runId: "b" }] });
});

test("an order is cancelled at its claim if the source has failed since", async () => {
  const { source, sync, resume } = await newSource();
  await sync("09:01", [{ status: "unknown" }]);
  const id = await resume("09:02", NOTHING_THERE, "fetch");
  await noteFailedSync(source.id, "The ledger is locked.", at("09:03"));
  await expect(claimOrder(ADMIN, id, { agent: "host" }, at("09:03"))).rejects.toThrow("source_down");
  expect(await readOrder(ADMIN, id, at("09:03"))).toMatchObject({ status: "cancelled" });
});

test("no host can claim a resume by hand, and the period's next run ends it, for a person to confirm", async () => {
  const { sync, resume, decision } = await newSource("by_hand");
  await sync("09:01", [{ status: "failed", lastStage: "save", external: "not_done" }]);
  const id = await resume("09:02", UNSENT, "notify");
  await expect(claimOrder(ADMIN, id, { agent: "host" }, at("09:02"))).rejects.toThrow("by hand");
  await sync("09:04", [{ runId: "b", status: "succeeded", lastStage: "notify" }]);
  expect(await decision("09:04")).toMatchObject({
    reason: "order_unproven",
    orders: [{ via: "by_hand", status: "finished" }],
  });
});

test("neither a token nor a source can loosen a confirmed job, and only a source's job can resume through it", async () => {
  const { source, key, sync } = await newSource();
  await sync("08:56");
  await confirmJob(ADMIN, key.job, at("08:57"));
  expect((await sync("08:57", [], {}, { stages: [{ name: "run", kind: "compute" }] })).definition.stages).toHaveLength(
    4,
  );
  const asked = await defineJob(actorOf(source), key.job, { resume: { via: "by_hand" } }, at("08:58"));
  expect(asked.resumeWay).toBe("hermes");
  const accepted = await decidePendingChange(
    ADMIN,
    key.job,
    { id: asked.pendingChange!.id, accept: true },
    at("08:58"),
  );
  expect(accepted.resumeWay).toBe("by_hand");
  expect((await defineJob(ADMIN, key.job, DAILY, at("08:59"))).resumeWay).toBe("hermes");
  await expect(defineJob(ADMIN, key.job, { resume: { via: "n8n" } }, at("08:59"))).rejects.toMatchObject({
    errors: [{ path: "resume.via" }],
  });
});

test("a source takes over no job that has runs of its own, and keeps its evidence by run", async () => {
  await write((tx) =>
    storeRecords(tx, [{ actor: ADMIN, records: [{ job: "taken", runId: "own", status: "running" }] }], at("08:00")),
  );
  const { key, sync } = await newSource("hermes", DAILY, "taken");
  const job = await sync("09:01", [{ status: "unknown" }]);
  expect([job.name, (await sync("09:02")).name]).toEqual(["taken (j1)", "taken (j1)"]);
  await write((tx) =>
    saveEvidence(tx, [
      { jobId: job.id, evidence: "of the job" },
      { jobId: job.id, runId: "a", evidence: [1] },
    ]),
  );
  const page = await readDecisionPage(ADMIN, { ...key, job: job.name }, at("09:02"));
  expect(page.source?.evidence).toEqual({ job: "of the job", runs: { a: [1] } });
});

test("removal pauses the jobs, forgets the credentials, and leaves what was unknown unknown", async () => {
  const { source, key, sync, verdicts, told } = await newSource();
  await sync("08:56");
  await watch("09:06");
  expect(await removeSource(ADMIN, source.id, at("09:07"))).toEqual({ pausedJobs: 1 });
  expect(await verdicts("09:08")).toEqual(["unknown/source_silent"]);
  expect((await readJobPage(ADMIN, key.job, at("09:08"))).job).toMatchObject({
    paused: true,
    source: null,
    resumeWay: "by_hand",
  });
  expect(await read().source.findUnique({ where: { id: source.id } })).toMatchObject({ sealed: null });
  expect((await listSources(ADMIN, at("09:08"))).map(({ id }) => id)).not.toContain(source.id);
  expect(await told()).toEqual(["opened", "recovered"]);
  await expect(sync("09:09")).rejects.toThrow("There is no source");

  const again = await newSource("hermes", { ...DAILY, paused: false }, key.job);
  expect(await again.sync("09:10")).toMatchObject({ name: key.job, paused: false });
  expect(await verdicts("09:10")).toEqual(["not_started/no_start"]);
});
