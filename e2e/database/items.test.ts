import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { restoreBackup } from "@/lib/features/backup/restore-backup";
import { takeBackup } from "@/lib/features/backup/take-backup";
import { read, write } from "@/lib/platform/database/database";
import type { ServerApi } from "../support/api";
import { newPlace } from "../support/backups";
import { testClock } from "../support/clock";
import { besideServer, sweepUpTo } from "../support/retention";
import { newJob, periodOf, useServer } from "../support/stops";
import { wrappingHost } from "../support/wrapping-host";

const clock = testClock();
const server = useServer({ clock });
const STAGES = [{ name: "mail", kind: "external" }];
const [A, B, C, D] = ["ann", "bo", "cy", "di"].map((name) => `${name}@example.com`) as [string, string, string, string];
const READY = { not_running: "yes", rest_safe: "yes", resend_allowed: "yes" };

type Period = ReturnType<typeof periodOf>;

const tried = (id: string, state: string) => ({ kind: "tried", id, state });
const sent = (id: string) => [tried(id, "in_doubt"), tried(id, "done")];
const listed = (ids: string[]) => [{ kind: "listed", ids }, { kind: "list_ended" }];
const STORY = [
  ...listed([A, B, C, D]),
  { kind: "reserved", ids: [A, B, C] },
  ...sent(A),
  tried(B, "in_doubt"),
  { kind: "ended" },
];

function tell({ key }: Period, changes: object[], { runId = "a", from = 0, to = server as ServerApi } = {}) {
  const body = { ...key, runId, from, changes: changes.map((change) => ({ stage: "mail", ...change })) };
  return to.ok("POST", "/items/changes", { body });
}

/** One sent, one in doubt and two not tried. */
async function stoppedBatch(definition = {}) {
  const stop = await newJob(server, { stages: STAGES, ...definition });
  await tell(stop, STORY);
  await stop.record({ status: "failed", failedStage: "mail", external: "unknown" });
  return stop;
}

const countsOf = async (stop: Period) => (await stop.decision()).items[0];
const rule = (stop: Period, body: object, token?: string) =>
  stop.post("/items/rulings", { stage: "mail", ...body }, token);
const list = async ({ key }: Period, query = {}) => server.ok("GET", "/items", { query: { ...key, ...query } });
const idsIn = async (stop: Period, query = {}) => (await list(stop, query)).items.map(({ id }: any) => id);

async function resume(stop: Period, runId: string) {
  const { orderId } = (await stop.post("/resumes", { fromStage: "mail" })).json;
  await stop.record({ runId, orderId, status: "running" });
  return orderId;
}

test("a run's changes count once and in order, however they are sent", async () => {
  const stop = await newJob(server, { stages: STAGES });
  expect(await tell(stop, STORY.slice(3), { from: 3 })).toMatchObject({ through: 0, items: [] });
  await Promise.all([tell(stop, STORY.slice(0, 4)), tell(stop, STORY), tell(stop, STORY.slice(0, 3))]);
  expect(await tell(stop, STORY)).toMatchObject({
    through: 7,
    items: [{ total: 4, done: 1, inDoubt: 1, notTried: 2 }],
  });
  const bad = await server.api("POST", "/items/changes", {
    body: { ...stop.key, runId: "a", from: 7, changes: [{ stage: "mail", kind: "listed", ids: ["x".repeat(201)] }] },
  });
  expect([bad.status, bad.json.detail]).toEqual([400, expect.stringContaining("at most 200 characters")]);
});

test("no way closes a period as done while items are open, until a person has left them out on record", async () => {
  const stop = await stoppedBatch({ catchUp: "latest" });
  const isOpen = async () => expect((await stop.decision()).state).toBe("unknown");
  await stop.answer({ ...READY, "done:mail": "yes", "rest_done:mail": "yes", "vanished:mail": "yes" });
  await stop.record({ status: "succeeded", lastStage: "mail", external: "confirmed" });
  expect(await stop.verdict()).toBe("unknown/items_left");
  await stop.answer({ ...READY, "done:mail": "yes", "rest_done:mail": "yes", [`item:mail:${B}`]: "yes" });
  const tries = [
    ["/closures", { as: "done" }],
    ["/closures", { as: "by_hand" }],
    ["/closures", { as: "by_hand", leaveOut: 1 }],
    ["/verifications", {}],
    ["/answers", { item: `item:mail:${C}`, answer: "yes" }],
    ["/answers", { item: "items:mail", answer: "yes" }],
    ["/items/rulings", { stage: "mail", ruling: "yes", group: "not_tried", count: 2 }],
    ["/items/rulings", { stage: "mail", ruling: "leave_out", group: "open", count: 1 }],
    ["/items/rulings", { stage: "mail", ruling: "leave_out", group: "open" }],
  ] as const;
  for (const [path, body] of tries)
    expect([400, 409], JSON.stringify(body)).toContain((await stop.post(path, body)).status);
  const { version } = await stop.decision();
  await server.ok("POST", "/skips", { body: { periods: [{ ...stop.key, version }], reason: "x" } });
  await server.ok("POST", "/records", {
    body: { job: stop.key.job, period: "2026-10-03", runId: "b", status: "succeeded" },
  });
  await isOpen();

  expect((await rule(stop, { ruling: "leave_out", ids: [C, A, "nobody"], note: "Moved" })).json).toEqual({
    changed: 1,
    unchanged: [A],
    unknown: ["nobody"],
  });
  await rule(stop, { ruling: "leave_out", group: "not_tried", count: 1 });
  expect((await stop.decision()).state).toBe("ok");
  const { items: entries } = await server.ok("GET", "/audit", { query: { ...stop.key, action: "items.left_out" } });
  expect(entries.map(({ detail }: any) => detail)).toMatchObject([
    { group: "not_tried", count: 1 },
    { ids: [C], count: 1, note: "Moved" },
  ]);

  // An item that comes to light afterwards opens it again.
  await tell(stop, listed(["late"]), { from: STORY.length });
  await isOpen();
  expect((await stop.post("/closures", { as: "by_hand", leaveOut: 1 })).status).toBe(201);
  expect([await stop.verdict(), await countsOf(stop)]).toMatchObject(["closed/by_hand", { done: 2, leftOut: 3 }]);
});

test("voiding every record does not settle a period that has open items", async () => {
  const stop = await stoppedBatch();
  for (const { id } of await stop.records()) await server.ok("POST", `/records/${id}/void`, { body: { reason: "x" } });
  expect(await stop.verdict()).toBe("unknown/items_left");
  await rule(stop, { ruling: "leave_out", group: "open", count: 3 });
  expect(await stop.verdict()).toBe("closed/no_runs");
});

test("an old run's late refusal does not clear the doubt that a resume has left", async () => {
  const stop = await newJob(server, { stages: STAGES });
  const early = [...listed([A]), { kind: "reserved", ids: [A] }];
  await tell(stop, early);
  await stop.record({ status: "unknown" });
  await stop.answer({ ...READY, [`item:mail:${A}`]: "no" });
  await resume(stop, "b");
  await tell(stop, [...early, tried(A, "in_doubt"), { kind: "ended" }], { runId: "b" });
  await tell(stop, [tried(A, "in_doubt"), tried(A, "refused"), { kind: "ended" }], { from: early.length });
  expect(await countsOf(stop)).toMatchObject({ inDoubt: 1, refused: 0 });
});

test("a Yes stays, a No lapses, and Can't tell hands off unless the item is left out", async () => {
  const stop = await stoppedBatch({ answerTtlSeconds: 600 });
  const item = `item:mail:${B}`;
  expect((await stop.answer(READY)).gate).toMatchObject({ action: "locked", waitingFor: [item] });
  expect(await stop.answer({ [item]: "no" })).toMatchObject({
    gate: { action: "resume" },
    items: [{ notTried: 3, toTry: 3 }],
  });
  await clock.skip(601);
  expect(await stop.answer(READY)).toMatchObject({ gate: { waitingFor: [item] }, items: [{ inDoubt: 1 }] });

  expect((await stop.answer({ [item]: "cannot_tell" })).gate.action).toBe("hand_off");
  const other = await server.person("responder");
  expect((await stop.post("/answers", { item, answer: "yes", expect: null }, other.token)).status).toBe(409);
  await rule(stop, { ruling: "leave_out", ids: [B] });
  expect((await stop.decision()).gate.action).toBe("resume");
  await rule(stop, { ruling: "put_back", group: "left_out", count: 1 });
  await stop.answer({ [item]: "yes" });
  await stop.record({ input: { rows: 4 } });
  await stop.answer(READY);
  await resume(stop, "b");
  expect(await tell(stop, listed([A, B, C, D]), { runId: "b" })).toMatchObject({ done: [A, B], held: [], lost: null });
  expect((await tell(stop, [], { from: STORY.length })).lost).toBe("replaced");
});

test("an answer about items voids an approval, and a lead's leave to repeat sends every item again", async () => {
  const stop = await stoppedBatch({ needsApproval: true, restSafe: true });
  const lead = await server.person("lead");
  const { checklist } = await stop.answer({ not_running: "yes", resend_allowed: "yes", [`item:mail:${B}`]: "yes" });
  expect(checklist.map(({ item }: any) => item)).not.toContain("rest_safe");
  await stop.post("/approvals", {}, lead.token);
  expect((await stop.decision()).gate.action).toBe("resume");
  expect((await stop.answer({ [`item:mail:${B}`]: "no" })).gate.blockers).toMatchObject([{ code: "needs_approval" }]);

  await stop.post("/repeats", { stage: "mail" });
  await stop.post("/approvals", {}, lead.token);
  await resume(stop, "b");
  expect(await tell(stop, listed([A, B, C, D]), { runId: "b" })).toMatchObject({ done: [], items: [{ notTried: 4 }] });
});

test("partly hands off, and neither closes nor reruns", async () => {
  const stop = await newJob(server, { stages: STAGES });
  await stop.record({ status: "failed", failedStage: "mail" });
  const { gate } = await stop.answer({ not_running: "yes", resend_allowed: "yes", "done:mail": "partly" });
  expect(gate).toMatchObject({ action: "hand_off", handOffCauses: [{ code: "partly" }], repeatable: [] });
  expect((await stop.post("/answers", { item: "not_running", answer: "partly" })).status).toBe(400);
  expect((await stop.post("/closures", { as: "by_hand" })).status).toBe(201);
});

test("items are searched, paged and exported as text, with secrets masked, and viewers get only counts", async () => {
  const stop = await newJob(server, { stages: STAGES });
  const secret = "https://example.com/f?token=hunter2hunter2hunter2";
  const ids = ["=1+1", "100%_", secret, ...Array.from({ length: 1500 }, (_, at) => `Customer-${at}`)];
  await tell(stop, [...listed(ids), tried(ids[0]!, "in_doubt"), ...sent(secret), { kind: "ended" }]);
  await stop.record({ status: "failed", failedStage: "mail", effects: [{ key: "Customer-7", state: "unknown" }] });
  await rule(stop, { ruling: "leave_out", ids: ["Customer-8"] });

  expect(await idsIn(stop, { q: "%_" })).toEqual(["100%_"]);
  const first = await list(stop, { q: "customer-149", state: "not_tried", limit: 10 });
  expect(await idsIn(stop, { q: "customer-149", cursor: first.nextCursor })).toEqual(["Customer-1499"]);
  expect(await idsIn(stop, { state: "done" })).toEqual([expect.stringContaining("[masked]")]);
  const exported = await fetch(`${server.url}/api/v1/items/export?${new URLSearchParams(stop.key)}`, {
    headers: { authorization: `Bearer ${server.adminToken}` },
  });
  const lines = (await exported.text()).trim().split("\r\n");
  expect([lines.length, lines[1], lines.join().includes("hunter2")]).toEqual([
    1504,
    expect.stringContaining(`"'=1+1","in_doubt"`),
    false,
  ]);

  const { token } = await server.person("viewer");
  const seen = await Promise.all(
    ["/decision", "/records"].map((path) => server.ok("GET", path, { query: stop.key, token })),
  );
  expect(seen[0].items).toMatchObject([{ total: 1503, inDoubt: 1 }]);
  expect(JSON.stringify(seen)).not.toMatch(/Customer|1\+1/);
});

test("keyed effects are items too, follow a voided record, and are found in what an earlier release stored", async () => {
  const stop = await newJob(server, { stages: STAGES });
  const effects = [
    [A, "confirmed"],
    [B, "unknown"],
    [C, "not_done"],
  ].map(([key, state]) => ({ key, state }));
  await stop.record({ status: "failed", failedStage: "mail", effects });
  const counts = { source: "effects", total: 3, done: 1, inDoubt: 1, refused: 1 };
  const [{ id }] = await stop.records();
  await server.ok("POST", `/records/${id}/void`, { body: { reason: "x" } });
  expect(await idsIn(stop)).toEqual([]);
  await server.ok("POST", `/records/${id}/unvoid`, { body: { reason: "x" } });
  const { version, items } = await stop.decision();
  expect(items).toMatchObject([counts]);

  const where = { job: { name: stop.key.job } };
  await besideServer(server, async () => {
    const { id: periodId } = await read().period.findFirstOrThrow({ where });
    await write(async (tx) => {
      await tx.item.deleteMany({ where: { periodId } });
      await tx.period.updateMany({ where, data: { items: null, rulesVersion: 1, summary: '{"stages":[]}' } });
    });
  });
  await expect
    .poll(async () => (await server.ok("GET", "/periods", { query: { job: stop.key.job } })).items[0].items)
    .toMatchObject([{ total: 3 }]);
  expect([await idsIn(stop), (await stop.decision()).version]).toEqual([[A, B, C], version]);

  // A rerun would skip none of them, so the gate allows none.
  const answers = { not_running: "yes", resend_allowed: "yes", [`item:mail:${B}`]: "yes" };
  for (const answer of ["no", "yes"])
    expect((await stop.answer({ ...answers, "done:mail": answer })).gate.action).toBe("hand_off");
  await rule(stop, { ruling: "leave_out", ids: [C] });
  expect((await stop.decision()).gate.action).toBe("close");
});

test("after a restore no item counts as untried, and an ID that is new may have been sent too", async () => {
  const { key } = await stoppedBatch();
  const { file } = await takeBackup({ dataDir: server.dataDir, databaseUrl: server.environment.DATABASE_URL });
  const place = await newPlace();
  await restoreBackup(place, file);
  const restored = await place.serve();
  const stop = periodOf(restored, key.job, key.period);
  expect(await countsOf(stop)).toMatchObject({ done: 1, inDoubt: 3, notTried: 0, restInDoubt: true });
  await rule(stop, { ruling: "no", group: "in_doubt", count: 3 });
  await stop.answer(READY);
  await resume(stop, "b");
  expect(await tell(stop, listed([A, B, "new"]), { runId: "b", to: restored })).toMatchObject({
    done: [A],
    answeredNo: [B],
    held: ["new"],
  });
});

test("a batch that is running when a backup is restored sends its journal again, and finishes", async () => {
  const place = await newPlace();
  const before = await place.serve();
  const host = await wrappingHost(before);
  const waitAt = (number: number) =>
    `[ $1 != ${number} ] || { touch at${number}; until [ -e go${number} ]; do sleep 0.05; done; }`;
  host.write("send", `#!/bin/sh\n${waitAt(5)}\n${waitAt(60)}\necho $1 >> sent`);
  const reached = (number: number) => expect.poll(() => existsSync(`${host.home}/at${number}`)).toBe(true);
  const run = host.start(["seq 150 | ./resumegate each -- ./send {}"], { flags: ["--period", "May"] });
  await reached(5);
  const { file } = await takeBackup(place);
  host.write("go5", "");
  await reached(60);
  await before.kill();
  await restoreBackup(place, file, { replace: true });
  await before.restart();
  host.write("go60", "");
  expect([(await run).code, host.lines("sent").length]).toEqual([0, 150]);
  expect(await periodOf(before, host.job, "May").decision()).toMatchObject({ state: "ok", items: [{ done: 150 }] });
});

test("retention removes a settled period's items, and a reopened one is then asked about as a whole", async () => {
  const [stop, open] = [await stoppedBatch(), await stoppedBatch()];
  await stop.post("/closures", { as: "skipped" });
  const left = await besideServer(server, async () => {
    await sweepUpTo(Date.now() + 86_400_000);
    return read().item.count({
      where: { periodId: (await read().period.findFirstOrThrow({ where: { job: { name: stop.key.job } } })).id },
    });
  });
  expect([left, await idsIn(open)]).toEqual([0, [A, B, C, D]]);
  await stop.post("/reopenings");
  expect((await stop.decision()).checklist).toContainEqual(expect.objectContaining({ item: "done:mail" }));
});
