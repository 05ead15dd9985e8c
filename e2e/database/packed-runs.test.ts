import { expect, test } from "vitest";
import { read } from "@/lib/platform/database/database";
import { packedText } from "../support/packed-text";
import { besideServer, sweepUpTo } from "../support/retention";
import { ago, newJob, periodsOf, useServer } from "../support/stops";

const server = useServer();

const DONE = { status: "succeeded", lastStage: "notify", external: "confirmed" };
const rowsOf = (job: string) =>
  besideServer(server, () => read().record.count({ where: { run: { period: { job: { name: job } } } } }));

async function exportOf(job: string): Promise<string> {
  const headers = { authorization: `Bearer ${server.adminToken}` };
  const query = new URLSearchParams({ job, format: "jsonl" });
  const reply = await fetch(`${server.url}/api/v1/records/export?${query}`, { headers });
  expect(reply.status).toBe(200);
  return reply.text();
}

test("a healthy run's records have no rows, and the list and the export give them as they were sent", async () => {
  const job = await newJob(server);
  const sent = [
    { status: "running", startedAt: ago(9), host: "web-1", notepad: { "2": "b", "10": "a", 鍵: "\u{1F511}" } },
    { ...DONE, lastSeenAt: "2026-10-02T18:00:00.123456+09:00", costUsd: 0.1, notes: ['"quoted"\n\\'], log: "終了" },
  ];
  for (const record of sent) await job.record(record);
  expect(await rowsOf(job.key.job)).toBe(0);

  const listed = (await job.records()).toReversed();
  expect(listed.map(({ report }: any) => report)).toEqual(sent);
  const exported = (await exportOf(job.key.job))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(exported).toMatchObject(
    listed.map(({ id, receivedAt, report }: any) => ({ recordId: id, receivedAt, ...report })),
  );
});

test.each([
  ["its 65th record", 70, {}],
  ["long logs", 4, { log: "line\n".repeat(4000) }],
])("after %s a run has rows, with the same IDs, and still knows its duplicates", async (_, count, fields) => {
  const job = await newJob(server);
  const beats = Array.from({ length: count }, (_, at) => ({
    status: "running",
    lastSeenAt: ago(count - at),
    ...fields,
  }));
  await job.record(beats[0]!);
  const [first] = await job.records();
  const body = beats.map((beat) => ({ ...job.key, runId: "a", ...beat }));
  const send = () => server.ok("POST", "/records", { body: [...body, ...body] });
  expect(await send()).toMatchObject({ accepted: count - 1, duplicates: count + 1 });
  expect(await rowsOf(job.key.job)).toBe(count);
  expect(await send()).toMatchObject({ accepted: 0 });

  const listed = await job.records();
  expect(listed.at(-1)).toEqual(first);
  expect(listed.map(({ report }: any) => report.lastSeenAt)).toEqual(beats.map((beat) => beat.lastSeenAt).reverse());
  await job.record(DONE);
  expect(await job.verdict()).toBe("ok/reported");
});

test("a packed record is voided by its ID, and an ID that only looks like one is not found", async () => {
  const job = await newJob(server);
  await job.record({ status: "running" });
  await job.record(DONE);
  const before = await job.records();
  const [{ id }] = before;
  const voiding = (target: string) => server.api("POST", `/records/${target}/void`, { body: { reason: "Wrong." } });
  for (const near of [`${id.slice(0, -6)}03${id.slice(-4)}`, `${id.slice(0, -6)}000000`, "short"])
    expect((await voiding(near)).status).toBe(404);

  expect((await voiding(id)).status).toBe(200);
  expect(await job.records()).toEqual([
    { ...before[0], voided: expect.objectContaining({ reason: "Wrong." }) },
    before[1],
  ]);
  expect((await job.decision()).state).toBe("running");
});

test("pages of records go through packed runs and runs with rows in the order of arrival", async () => {
  const job = await newJob(server);
  const order = ["a", "b", "c", "a", "b", "c", "a"];
  for (const [rows, runId] of order.entries()) {
    await job.record({ runId, status: "running", input: { rows }, log: runId === "b" ? "x ".repeat(20_000) : null });
    // Two arrivals in one millisecond are listed by their runs.
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
  const seen: number[] = [];
  let cursor: string | undefined;
  do {
    const page = await server.ok("GET", "/records", { query: { ...job.key, limit: 2, ...(cursor && { cursor }) } });
    seen.push(...page.items.map(({ report }: any) => report.input.rows));
    cursor = page.nextCursor;
  } while (cursor);
  expect(seen).toEqual([6, 5, 4, 3, 2, 1, 0]);
});

test("a finished period's row in a list has its stages as the job defines them", async () => {
  const stages = [
    { name: "fetch", kind: "input" },
    { name: "notify", kind: "external", repeatSafe: "read_only" },
  ];
  const job = await newJob(server, { stages });
  await job.record({ ...DONE, startedAt: "2026-10-02T00:00:00Z", lastSeenAt: "2026-10-02T00:00:05Z" });
  const [row] = await periodsOf(server, job.key.job);
  expect(row).toMatchObject({ state: "ok", external: "confirmed", durationSeconds: 5, owner: null, stopReason: null });
  expect(row.stages).toEqual(stages.map((stage) => ({ ...stage, progress: "finished" })));
});

test("blanking and retention take the words out of what is packed", async () => {
  const [blanked, old] = [await newJob(server), await newJob(server)];
  await blanked.record({ ...DONE, notes: ["customer 4711"] });
  await old.record({ ...DONE, notes: ["customer 4712"], log: "customer 4713" });
  expect(await packedText(server)).toMatch(/customer 4711.*customer 4712|customer 4712.*customer 4711/);

  await server.ok("POST", `/records/${(await blanked.records())[0].id}/blank`, { body: {} });
  expect(await packedText(server)).not.toContain("customer 4711");
  await besideServer(server, () => sweepUpTo(Date.now() + 60_000));
  expect(await packedText(server)).not.toContain("customer");
  expect([await old.verdict(), await old.records()]).toEqual(["ok/reported", []]);
});
