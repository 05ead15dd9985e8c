import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { newDelivery } from "@/lib/features/outbox/delivery";
import { storeRecords } from "@/lib/core/records/store-records";
import { SYSTEM } from "@/lib/platform/access/actor";
import { read, write } from "@/lib/platform/database/database";
import { recordSchema } from "@/lib/protocol/record-schema";
import { besideServer, sweepUpTo } from "../support/retention";
import { ago, newJob, periodOf, periodsOf, timedOut, useServer } from "../support/stops";

const server = useServer();
const sweepAll = (time = Date.now() + 1) => besideServer(server, () => Promise.all([sweepUpTo(time), sweepUpTo(time)]));
const DONE = { status: "succeeded", startedAt: ago(900), lastSeenAt: ago(600) };

test("a settled period loses its records and heartbeats, and keeps its verdict, its history and its lease", async () => {
  const [done, closed] = [await newJob(server), await newJob(server)];
  const beats = Array.from({ length: 450 }, (_, at) => ({
    ...done.key,
    runId: "a",
    status: "running",
    lastSeenAt: ago(1200 + at),
  }));
  await server.ok("POST", "/records", { body: beats });
  await done.record({ ...DONE, log: "a log", notes: ["private words"] });
  await closed.record({ ...timedOut(), reason: "private words" });
  expect((await closed.post("/closures", { as: "by_hand" })).status).toBeLessThan(300);
  const read = () =>
    Promise.all(
      [done, closed].map(async (job) => [await job.verdict(), (await job.decision()).version, await job.history()]),
    );
  const before = await read();

  await sweepAll();
  expect(await read()).toEqual(before);
  for (const [job, cause] of [
    [done, "done"],
    [closed, "closed"],
  ] as const) {
    expect(await job.records()).toEqual([]);
    expect((await job.decision()).recordsRemovedAt).toEqual(expect.any(String));
    expect(JSON.stringify([await job.decision(), await periodsOf(server, job.key.job)])).not.toContain("private words");
    for (const runId of ["a", "second"]) {
      const lease = await server.ok("POST", "/leases", { body: { ...job.key, runId } });
      expect([lease.granted, lease.refusal.cause]).toEqual([false, cause]);
    }
  }
  expect(await read()).toEqual(before);
});

test("an open stop, a live run, an open hand-off and a period with recent news keep everything", async () => {
  const jobs = await Promise.all([1, 2, 3, 4, 5].map(() => newJob(server)));
  const [stop, running, handedOff, heardAgain, noted] = jobs;
  await stop!.record(timedOut());
  await running!.record({ status: "running" });
  await handedOff!.record(timedOut());
  const to = (await server.person("lead")).id;
  expect((await handedOff!.post("/handoffs", { to, condition: "Look at it." })).status).toBe(201);
  await handedOff!.record({ status: "succeeded", lastSeenAt: ago(10), lastStage: "notify", external: "confirmed" });
  expect(await handedOff!.verdict()).toMatch(/^ok/);
  await heardAgain!.record(DONE);
  await noted!.record(DONE);
  await setTimeout(5);
  const time = Date.now();
  await heardAgain!.record({ runId: "b", status: "refused" });
  await noted!.post("/notes", { text: "Still being looked into." });

  await sweepAll(time);
  expect(await Promise.all(jobs.map(async (job) => (await job.records()).length))).toEqual([1, 1, 2, 2, 1]);
});

test("old records that come again change nothing, and news still reopens the period", async () => {
  const job = await newJob(server);
  const heartbeat = { status: "running", startedAt: ago(900), lastSeenAt: ago(800) };
  const file = { raw: JSON.stringify({ ...job.key, runId: "a", status: "running", lastStage: "fetch" }) };
  await server.ok("POST", "/imports", file);
  await job.record(heartbeat);
  await job.record({ status: "failed" });
  await job.post("/closures", { as: "skipped" });
  await sweepAll();

  const receipt = await job.record({ ...heartbeat, period: undefined });
  expect(receipt).toEqual({ accepted: 0, duplicates: 1, warnings: [expect.stringContaining("past retention")] });
  for (const dryRun of ["true", "false"])
    expect(await server.ok("POST", "/imports", { ...file, query: { dryRun } })).toMatchObject(receipt);
  expect([await job.verdict(), await job.records()]).toEqual(["closed/skipped", []]);
  expect(await periodsOf(server, job.key.job)).toHaveLength(1);

  await job.record({ status: "failed", lastStage: "save", external: "confirmed", reason: "private words" });
  expect(await job.verdict()).not.toMatch(/^closed/);
  // The run is not folded again from the one record that is left.
  const [{ id }] = await job.records();
  expect((await server.api("POST", `/records/${id}/void`, { body: { reason: "wrong" } })).status).toBe(409);
  await server.ok("POST", `/records/${id}/blank`);
  expect((await job.decision()).runs).toMatchObject([{ startedAt: heartbeat.startedAt, reason: "[blanked]" }]);
});

test("a `since` that is moved back over a period past retention does not find it missed", async () => {
  const definition = { schedule: { cron: "0 0 * * *", timeZone: "UTC" }, period: { unit: "day", offset: 0 } };
  const { key, jobPath } = await newJob(server, definition);
  const [ran, missed] = [3, 2].map((days) => periodOf(server, key.job, ago(days * 86_400).slice(0, 10)));
  await ran!.record({ status: "succeeded" });
  await sweepAll();
  const job = await server.ok("GET", jobPath);
  await server.ok("PUT", jobPath, { body: { ...definition, stages: job.stages, since: ago(5 * 86_400) } });
  expect([await ran!.records(), await ran!.verdict(), await missed!.verdict()]).toEqual([
    [],
    "ok/reported",
    "not_started/no_start",
  ]);
});

test("old deliveries go, but not one that waits or whose alert is open", async () => {
  const long = new Date(0);
  const delivery = (key: string, status: string, more = {}, at = long) => ({
    ...newDelivery({ channelId: "gone", key, event: "opened", urgent: false, content: {} as never }, at),
    status,
    ...more,
  });
  const left = await besideServer(server, async () => {
    const data = [
      ...Array.from({ length: 250 }, () => delivery("old", "sent")),
      delivery("waiting", "waiting"),
      delivery("open", "sent", { open: true }),
      delivery("young", "sent", {}, new Date()),
    ];
    await write((tx) => tx.delivery.createMany({ data }));
    await sweepUpTo(Date.now() - 60_000);
    return read().delivery.findMany({ where: { channelId: "gone" }, orderBy: { id: "asc" } });
  });
  expect(left.map(({ key }) => key)).toEqual(["waiting", "open", "young"]);
});

test("the server sweeps by itself, at 400 days unless told otherwise", async () => {
  const [old, young] = [await newJob(server), await newJob(server)];
  for (const [job, days] of [
    [old, 401],
    [young, 399],
  ] as const) {
    const submission = { actor: SYSTEM, records: [recordSchema.parse({ ...job.key, runId: "a", ...DONE })] };
    await besideServer(server, () => write((tx) => storeRecords(tx, [submission], new Date(ago(days * 86_400)))));
  }
  await server.restart();
  await expect.poll(old.records).toEqual([]);
  expect(await young.records()).toHaveLength(1);
});
