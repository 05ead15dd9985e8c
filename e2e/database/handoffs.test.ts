import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { SMTPServer } from "smtp-server";
import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "../support/receiver";
import { customers, mailer, runningBatch } from "../support/reported-batch";
import { UNSENT, ago, newStop, periodsOf, useServer } from "../support/stops";

const server = useServer();
const PATIENTLY = { timeout: 60_000 };

async function handedOff(author, recipient, definition = {}) {
  const stop = await newStop(server, definition);
  const key = { ...stop.key, version: (await stop.decision()).version };
  for (const [item, answer, note] of [
    ["done:save", "yes", "412 rows"],
    ["done:notify", "cannot_tell"],
  ]) {
    await server.ok("POST", "/answers", { body: { ...key, item, answer, note }, token: author.token });
  }
  const body = { ...stop.key, to: recipient.id, condition: "The chat's history can be read" };
  const { id } = await server.ok("POST", "/handoffs", { body, token: author.token });
  return {
    ...stop,
    id,
    act: (verb, person, body?) => server.api("POST", `/handoffs/${id}/${verb}`, { token: person.token, body }),
    view: async () => (await stop.decision()).handoffs.find((handoff) => handoff.id === id),
    owner: async () => (await periodsOf(server, stop.key.job))[0].owner,
    async listFor({ token }) {
      const { lists } = await server.ok("GET", "/handoffs", { token });
      return Object.keys(lists).filter((name) => lists[name].items.some((handoff) => handoff.id === id));
    },
  };
}

async function team() {
  const [night, day] = [await server.person("responder", "Night"), await server.person("responder", "Day")];
  return { night, day, lead: await server.person("lead", "Lead") };
}

// First, while this server has no second lead.
test("a lead signs their own hand-off only while there is no other, and it is marked", async () => {
  const [lead, day] = [await server.person("lead", "Sole"), await server.person("responder")];
  const alone = await handedOff(lead, day);
  expect(await alone.listFor(lead)).toEqual(["toSign"]);
  expect(await alone.act("signoff", lead)).toMatchObject({ status: 200, json: { review: { selfSigned: true } } });

  const second = await server.person("admin");
  const own = await handedOff(lead, day);
  expect(await own.listFor(lead)).toEqual(["others"]);
  expect((await own.act("signoff", lead)).status).toBe(403);
  expect((await own.act("send-back", lead, { reason: "Mine" })).status).toBe(403);
  expect((await own.view()).review).toBeNull();

  await server.ok("DELETE", `/users/${second.id}`);
  expect((await own.act("signoff", lead)).json.review.selfSigned).toBe(true);
});

test("a hand-off is signed off once, which unlocks nothing", async () => {
  const { night, day, lead } = await team();
  const handoff = await handedOff(night, day);
  expect([await handoff.listFor(day), await handoff.listFor(lead)]).toEqual([["toAccept"], ["toSign"]]);
  expect((await handoff.act("signoff", day)).status).toBe(403);

  const both = await Promise.all([1, 2].map(() => handoff.act("signoff", lead, { note: "Agreed" })));
  expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await handoff.view()).review).toMatchObject({ by: { name: "Lead" }, note: "Agreed", selfSigned: false });
  expect((await handoff.act("send-back", lead, { reason: "Too late" })).status).toBe(409);
  expect((await handoff.answer()).gate.blockers).toMatchObject([{ code: "handoff_open" }]);

  await handoff.act("accept", day);
  expect(await handoff.listFor(day)).toEqual(["held"]);
  await handoff.post("/closures", { as: "skipped" });
  expect(await handoff.listFor(day)).toEqual(["finished"]);
  expect((await handoff.history()).filter((action) => action === "handoff.signed_off")).toHaveLength(1);
});

test("a withdrawn hand-off cannot be signed, nor one that does not exist", async () => {
  const { night, day, lead } = await team();
  const handoff = await handedOff(night, day);
  await handoff.act("withdraw", night);
  expect([(await handoff.act("signoff", lead)).status, await handoff.owner()]).toEqual([409, null]);
  expect((await server.api("POST", "/handoffs/none/signoff", { token: lead.token })).status).toBe(404);
});

test("the snapshot stays frozen, changes are listed, and a sign-off that missed one is refused", async () => {
  const { night, day, lead } = await team();
  const handoff = await handedOff(night, day);
  const first = await handoff.view();
  expect(first.changes).toEqual([]);
  expect(first.snapshot.confirmed).toMatchObject([{ question: { stage: "save" }, answer: "yes", note: "412 rows" }]);
  expect(first.snapshot.unknown.map(({ kind, question }) => `${kind} ${question.kind}`)).toEqual([
    "unanswered not_running",
    "answer sent",
    "unanswered resend_allowed",
  ]);

  await handoff.answer({ "done:save": "yes" }, day.token);
  await handoff.post("/notes", { text: "Looking" });
  expect((await handoff.view()).seen).toBe(first.seen);

  await handoff.answer({ "done:notify": "no" }, day.token);
  const second = await handoff.view();
  expect(second.changes).toMatchObject([{ kind: "answer", from: "cannot_tell", to: "no", by: "Day" }]);
  expect((await handoff.act("signoff", lead, { seen: first.seen })).json.code).toBe("out_of_date");

  await handoff.record({ runId: "b", status: "running" });
  const third = await handoff.view();
  expect(third.snapshot).toEqual(first.snapshot);
  expect(third.changes).toContainEqual({ kind: "runs", from: 1, to: 2 });
  expect(third.changes[0]).toMatchObject({ from: { state: "saved_not_notified" }, to: { state: "running" } });
  expect((await handoff.act("signoff", lead, { seen: second.seen })).status).toBe(409);
  expect((await handoff.act("signoff", lead, { seen: third.seen })).status).toBe(200);

  await handoff.record({ runId: "b", status: "failed" });
  expect((await handoff.view()).changes).toEqual(third.changes);
});

test("sending back needs a reason, and gives the stop to its author until they hand it off again", async () => {
  const { night, day, lead } = await team();
  const handoff = await handedOff(night, day);
  expect((await handoff.act("send-back", lead, { reason: " " })).json.errors[0].path).toBe("reason");
  await handoff.act("send-back", lead, { reason: "Say which channel" });
  expect(await handoff.view()).toMatchObject({ status: "sent_back", review: { note: "Say which channel" } });
  expect([await handoff.owner(), await handoff.listFor(night)]).toEqual(["Night", ["sentBack"]]);
  expect((await handoff.act("accept", day)).status).toBe(409);

  const { json: again } = await handoff.post("/handoffs", { to: day.id, condition: "#reports" }, night.token);
  await server.ok("POST", `/handoffs/${again.id}/accept`, { token: day.token });
  expect([await handoff.owner(), await handoff.listFor(night)]).toEqual(["Day", ["finished"]]);
});

test("the recipient, the leads and the author of a send-back are each told", async () => {
  const { night, day, lead } = await team();
  const receiver = await startReceiver();
  const mailed: string[] = [];
  const smtp = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    onData(stream, { envelope }, done) {
      mailed.push(...envelope.rcptTo.map(({ address }) => address));
      stream.on("end", done).resume();
    },
  });
  await once(smtp.listen(0, "127.0.0.1"), "listening");
  const port = (smtp.server.address() as AddressInfo).port;
  const settings = { host: "127.0.0.1", port, security: "none", from: "gate@example.com", to: ["team@example.com"] };
  const channels = [];
  for (const body of [
    receiver.channel("on-call", { tags: ["told"] }),
    receiver.channel("leads", { tags: ["told"], audience: "lead", locale: "ja" }),
    { name: "mail", kind: "email", settings, rules: { tags: ["told"], summaryAt: null } },
  ]) {
    channels.push(await server.ok("POST", "/channels", { body }));
  }
  onTestFinished(async () => {
    for (const { id } of channels) await server.ok("DELETE", `/channels/${id}`);
    await receiver.stop();
    smtp.close();
  });
  const told = (name) => receiver.messages(name).filter(({ event }) => event === "handoff");

  const handoff = await handedOff(night, day, { tags: ["told"] });
  const { job, period } = handoff.key;
  await expect.poll(() => [told("on-call").length, told("leads").length], PATIENTLY).toEqual([1, 1]);
  expect(told("on-call")[0].title).toBe(`Night handed ${job} (${period}) off to Day`);
  expect(told("on-call")[0].lines.join("\n")).toMatch(/Unknown: Did “notify” reach .* Can't tell \(Night\)/);
  expect(told("on-call")[0].link.url).toContain("/decision?job=");
  expect(told("leads")[0].title).toBe(`${job}（${period}）の引き継ぎが責任者のサインオフを待っています`);
  await expect.poll(() => mailed, PATIENTLY).toContain(day.email);
  expect(mailed).not.toContain(night.email);

  await handoff.act("send-back", lead, { reason: "Say which channel" });
  await expect.poll(() => told("on-call")[1]?.lines, PATIENTLY).toContain("Reason: Say which channel");
  await expect.poll(() => mailed, PATIENTLY).toContain(night.email);
});

test("a resume that needs approval is listed for leads, who are told once", async () => {
  const { night, lead } = await team();
  const stop = await newStop(server, { needsApproval: true });
  const listed = async ({ token }) =>
    (await server.ok("GET", "/handoffs", { token })).approvals.filter(({ job }) => job === stop.key.job);
  const told = async () =>
    (await server.ok("GET", "/outbox")).items.filter(({ job, event }) => job === stop.key.job && event === "handoff");

  await stop.answer({ not_running: "yes" }, night.token);
  expect([await listed(lead), await told()]).toEqual([[], []]);
  await stop.answer(UNSENT, night.token);
  await stop.answer({ not_running: "yes" }, night.token);
  expect(await listed(lead)).toMatchObject([{ fromStage: "notify", answeredByReader: false }]);
  expect(await told()).toHaveLength(1);
  expect((await stop.post("/resumes", { fromStage: "notify" }, night.token)).status).toBe(409);

  await stop.post("/approvals", {}, lead.token);
  expect(await listed(lead)).toEqual([]);
  expect((await stop.post("/resumes", { fromStage: "notify" }, night.token)).status).toBe(201);
});

test("a batch's hand-off freezes its counts, and no item's ID reaches a viewer or the wall", async () => {
  const { night, day } = await team();
  const batch = await runningBatch(server, 311, 500);
  await batch.stop(312, 314);
  await batch.answer({ [`item:mail:${customers(312)}`]: "yes", [`item:mail:${customers(313)}`]: "cannot_tell" });
  await server.ok("POST", "/handoffs", { body: { ...batch.key, to: day.id, condition: "Ask" }, token: night.token });
  await batch.post("/items/rulings", { stage: "mail", ruling: "leave_out", group: "in_doubt", count: 2 }, night.token);

  const { token } = await server.person("viewer");
  const report = await (
    await fetch(`${server.url}/api/v1/shift?format=csv`, { headers: { authorization: `Bearer ${token}` } })
  ).text();
  for (const words of [
    "Items of “mail” → 312 sent, 186 not tried",
    "Items of “mail” → 2 in doubt",
    "Items of “mail”: 312 sent, 2 in doubt, 186 not tried → 312 sent, 186 not tried, 2 left out",
    "Items of “mail”: 312 sent, 186 not tried, 2 left out.",
    "1 item → Can't tell · mail",
    '"Night left items out","2 items in doubt · mail"',
  ])
    expect(report).toContain(words);
  const { snapshot } = (await batch.decision()).handoffs[0];
  expect([snapshot.confirmed[0], snapshot.unknown[0]]).toMatchObject([
    { batch: { done: 312 } },
    { batch: { inDoubt: 2 } },
  ]);

  const read = await Promise.all([
    ...["/handoffs", "/shift", "/wall", "/periods", "/alerts"].map((path) => server.ok("GET", path, { token })),
    server.ok("GET", "/decision", { token, query: batch.key }),
  ]);
  expect(JSON.stringify([report, read])).not.toContain("customer");
});

test("a hand-off can be signed off while its batch is at work again", async () => {
  const { night, day, lead } = await team();
  const batch = await runningBatch(server, 10, 50);
  await batch.stop(11);
  const body = { ...batch.key, to: day.id, condition: "Ask" };
  const { id } = await server.ok("POST", "/handoffs", { body, token: night.token });
  await server.ok("POST", `/handoffs/${id}/accept`, { token: day.token });
  await batch.answer({
    not_running: "yes",
    [`item:mail:${customers(11)}`]: "no",
    rest_safe: "yes",
    resend_allowed: "yes",
  });
  const { orderId } = (await batch.post("/resumes", { fromStage: "mail" })).json;
  await batch.record({ runId: "b", orderId, status: "running", startedAt: ago(0) });

  const before = await batch.decision();
  const changes = [mailer.lists(50), mailer.reserves(11, 20), mailer.tries("done", 11, 15)].flat();
  await server.ok("POST", "/items/changes", { body: { ...batch.key, runId: "b", from: 0, changes } });
  expect((await batch.decision()).version).toBeGreaterThan(before.version);
  const signing = { token: lead.token, body: { seen: before.handoffs[0].seen } };
  expect((await server.api("POST", `/handoffs/${id}/signoff`, signing)).status).toBe(200);
});

test("a stage that was partly done is handed off as unknown", async () => {
  const { day } = await team();
  const stop = await newStop(server);
  await stop.answer({ "done:notify": "partly" });
  await server.ok("POST", "/handoffs", { body: { ...stop.key, to: day.id, condition: "Ask" } });
  const { snapshot } = (await stop.decision()).handoffs[0];
  expect(snapshot.unknown).toContainEqual(expect.objectContaining({ answer: "partly" }));
});
