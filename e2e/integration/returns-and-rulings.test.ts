import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { type MailServer, startMailServer } from "../support/mail-server";
import { UNSENT, newStop, useServer } from "../support/stops";

vi.setConfig({ testTimeout: 60_000 });

const PATIENTLY = { timeout: 20_000 };
const server = useServer();
let mail: MailServer;
beforeAll(async () => {
  mail = await startMailServer();
  const body = { name: "mail", kind: "email", settings: mail.settings, rules: { summaryAt: null } };
  await server.ok("POST", "/channels", { body });
});
afterAll(() => mail.stop());

type Person = Awaited<ReturnType<typeof server.person>>;
type Stop = Awaited<ReturnType<typeof newStop>>;

async function joined(role: string, name: string) {
  const person = await server.person(role, name);
  const body = { token: /token=(.+)/.exec(person.inviteUrl)![1], password: "a long enough password" };
  await server.ok("POST", "/invitations/accept", { token: null, body, headers: { origin: server.url } });
  return person;
}

const inbox =
  ({ email }: Person) =>
  () =>
    mail.mails
      .filter(({ recipients }) => recipients.includes(email))
      .map(({ text }) => text)
      .join("\n");
const attention = ({ key }: Stop) => server.ok("GET", "/stops/attention", { query: key });
const lists = ({ token }: Person) => server.ok("GET", "/handoffs", { token });
const handOff = ({ key }: Stop, from: Person, to: Person) =>
  server.ok("POST", "/handoffs", {
    token: from.token,
    body: { ...key, to: to.id, condition: "The history is readable" },
  });
const statusOf = (stop: Stop) => async () => (await stop.decision()).handoffs[0].status;

test.each([
  ["removed", "DELETE", undefined],
  ["made a viewer", "PATCH", { role: "viewer" }],
])("a hand-off whose recipient is %s returns to its author, who is told", async (_, method, body) => {
  const [author, recipient] = [await joined("responder", "Author"), await joined("responder", "Recipient")];
  const [waiting, accepted] = [await newStop(server), await newStop(server)];
  await handOff(waiting, author, recipient);
  const { id } = await handOff(accepted, author, recipient);
  await server.ok("POST", `/handoffs/${id}/accept`, { token: recipient.token });
  await server.ok(method, `/users/${recipient.id}`, { body });

  for (const stop of [waiting, accepted]) await expect.poll(statusOf(stop), PATIENTLY).toBe("returned");
  expect((await attention(waiting)).owner.name).toBe("Author");
  expect(await attention(accepted)).toMatchObject({ owner: null, alert: { status: "calling" } });
  expect((await waiting.answer(UNSENT, author.token)).gate.action).toBe("resume");
  expect((await lists(author)).lists.sentBack.total).toBe(2);
  expect(await waiting.history()).toContain("handoff.returned");
  expect((await server.api("POST", `/handoffs/${id}/signoff`, { body: {} })).status).toBe(409);
  await expect.poll(inbox(author), PATIENTLY).toContain("has returned to Author");
});

test("where its author cannot act either, the alert calls again", async () => {
  const [author, recipient] = [await joined("responder", "Author"), await joined("responder", "Recipient")];
  const stop = await newStop(server);
  await handOff(stop, author, recipient);
  for (const { id } of [author, recipient]) await server.ok("PATCH", `/users/${id}`, { body: { role: "viewer" } });
  await expect.poll(statusOf(stop), PATIENTLY).toBe("returned");
  expect(await attention(stop)).toMatchObject({ owner: null, alert: { status: "calling" } });
});

test("a hand-off to someone who has not joined keeps the alert calling until they accept", async () => {
  const [author, invited] = [await joined("responder", "Author"), await server.person("responder", "Invited")];
  const [untaken, taken] = [await newStop(server), await newStop(server)];
  await server.ok("POST", "/stops/take", { token: author.token, body: taken.key });
  for (const stop of [untaken, taken]) {
    const { id } = await handOff(stop, author, invited);
    expect(await attention(stop)).toMatchObject({ owner: null, alert: { status: "calling" } });
    await server.ok("POST", `/handoffs/${id}/accept`, { token: invited.token });
    expect(await attention(stop)).toMatchObject({ owner: { name: "Invited" }, alert: { status: "taken" } });
  }
});

test("the responder is told of an approval, once", async () => {
  const [responder, lead] = [await server.person("responder"), await server.person("lead", "Lead")];
  const stop = await newStop(server, { needsApproval: true });
  await stop.answer(UNSENT, responder.token);
  for (let press = 0; press < 2; press++) expect((await stop.post("/approvals", {}, lead.token)).status).toBe(201);
  await expect.poll(inbox(responder), PATIENTLY).toContain("Lead approved the resume");
  const told = (await server.ok("GET", "/outbox")).items.filter(
    ({ job, event }: any) => job === stop.key.job && event === "handoff",
  );
  expect(told).toHaveLength(2);
  expect((await lists(responder)).rulings).toMatchObject([{ ...stop.key, by: { name: "Lead" }, declinedFor: null }]);
  expect((await stop.post("/declines", {}, lead.token)).status).toBe(409);
});

test("a lead can decline with a reason, and a new answer asks the leads again", async () => {
  const [responder, lead] = [await server.person("responder"), await server.person("lead", "Lead")];
  const stop = await newStop(server, { needsApproval: true });
  const decline = async (reason = "The customer has it already") =>
    (await stop.post("/declines", { reason }, lead.token)).status;
  const waits = async () => (await lists(lead)).approvals.some(({ job }: any) => job === stop.key.job);
  const asks = () =>
    mail.mails.filter(({ subject }) => subject!.includes(stop.key.job) && subject!.includes("is waiting for")).length;
  expect(await decline()).toBe(409);
  await stop.answer(UNSENT, responder.token);
  expect([await decline(""), await decline()]).toEqual([400, 201]);

  expect(await stop.decision()).toMatchObject({
    gate: { action: "locked" },
    approvalRequest: { declined: { by: { name: "Lead" }, reason: "The customer has it already" } },
  });
  expect((await stop.post("/resumes", { fromStage: "notify" }, responder.token)).status).toBe(409);
  expect(await waits()).toBe(false);
  await expect.poll(inbox(responder), PATIENTLY).toContain("Reason: The customer has it already");

  expect((await stop.answer({ resend_allowed: "yes" }, responder.token)).approvalRequest.declined).toBeNull();
  expect(await waits()).toBe(true);
  await expect.poll(asks, PATIENTLY).toBe(2);
});

test("a job that needs no approval has no resume to decline", async () => {
  const [lead, stop] = [await server.person("lead"), await newStop(server)];
  await stop.answer();
  expect((await stop.post("/declines", {}, lead.token)).json.detail).toBe("This job's resumes need no approval.");
});
