import { expect, test } from "vitest";
import { UNSENT, ago, newJob, newStop, periodOf, periodsOf, timedOut, useServer } from "../support/stops";

const server = useServer();
const noInput = { status: "failed", failedStage: "fetch" };

test("closing as done needs the gate; the other two ways out do not", async () => {
  const stop = await newStop(server);
  expect((await stop.post("/closures", { as: "done" })).status).toBe(409);
  await stop.answer({ ...UNSENT, "done:notify": "yes" });
  expect((await stop.post("/closures", { as: "done" })).status).toBe(201);
  expect(await stop.verdict()).toBe("closed/done");
  expect((await stop.post("/closures", { as: "skipped" })).status).toBe(409);

  for (const as of ["skipped", "by_hand"]) {
    const other = await newStop(server);
    await other.post("/closures", { as, reference: "ticket 7" });
    expect(await other.decision()).toMatchObject({ state: "closed", reason: as, closure: { reference: "ticket 7" } });
    await other.record({ runId: "b", status: "running" });
    expect(await other.verdict()).toBe("running/running");
  }
});

test("skipping many leaves open what wrote, or changed after the person looked", async () => {
  const [quiet, changed, wrote] = [await newJob(server), await newJob(server), await newStop(server)];
  const stoppedAt = "2020-01-01T03:00:00Z";
  for (const each of [quiet, changed]) await each.record({ ...noInput, lastSeenAt: stoppedAt });
  await (await newJob(server)).record(noInput);

  const { items } = await server.ok("GET", "/skippable", {
    query: { from: "2020-01-01T00:00:00Z", to: "2020-01-02T00:00:00Z" },
  });
  expect(items.map(({ job }: any) => job).sort()).toEqual([quiet.key.job, changed.key.job].sort());
  await changed.record({ input: { id: "new.csv" } });
  const periods = [...items, await wrote.decision()].map(({ job, period, version }) => ({ job, period, version }));

  expect(await server.ok("POST", "/skips", { body: { periods, reason: "outage" } })).toEqual({
    skipped: 1,
    left: [changed.key, wrote.key],
  });
  expect([await quiet.verdict(), await quiet.history()]).toEqual(["closed/skipped", ["period.closed"]]);
});

test("an ok period can be verified and disputed, and a stop can be neither", async () => {
  const job = await newJob(server);
  await job.record({ status: "succeeded" });
  await job.post("/verifications", { note: "" });
  expect(await job.verdict()).toBe("ok/verified");
  await job.post("/disputes");
  expect(await job.verdict()).toBe("unknown/disputed");
  expect((await periodsOf(server, job.key.job))[0].state).toBe("unknown");
  expect((await job.post("/verifications")).status).toBe(409);
});

test("a hand-off holds the gate until its recipient accepts", async () => {
  const [stop, author, recipient] = [
    await newStop(server),
    await server.person("responder"),
    await server.person("responder", "Day shift"),
  ];
  const handOff = (to: string) => stop.post("/handoffs", { to, condition: "the history can be read" }, author.token);
  expect((await handOff((await server.person("viewer")).id)).json.errors[0].path).toBe("to");
  const { id } = (await handOff(recipient.id)).json;
  expect((await handOff(recipient.id)).status).toBe(409);
  expect((await stop.answer()).gate.blockers).toMatchObject([{ code: "handoff_open" }]);

  const end = async (verb: string, token: string) =>
    (await server.api("POST", `/handoffs/${id}/${verb}`, { token })).status;
  expect([await end("accept", author.token), await end("withdraw", recipient.token)]).toEqual([403, 403]);
  expect([await end("accept", recipient.token), await end("withdraw", author.token)]).toEqual([200, 409]);
  expect((await stop.decision()).gate.action).toBe("resume");
  expect((await periodsOf(server, stop.key.job))[0].owner).toBe("Day shift");
});

test("a note voids nothing", async () => {
  const stop = await newStop(server);
  await stop.answer();
  await stop.post("/notes", { text: "asked the chat team" });
  expect(await stop.decision()).toMatchObject({ gate: { action: "resume" }, notes: [{ text: "asked the chat team" }] });
});

test.each([
  ["each", ["stopped_at_input", "saved_not_notified", "ok"]],
  ["latest", ["closed", "saved_not_notified", "ok"]],
])("with catchUp %s, a later success leaves %j", async (catchUp, states) => {
  const { key } = await newJob(server, { catchUp });
  await periodOf(server, key.job, "third").record({ status: "succeeded", startedAt: ago(10) });
  await periodOf(server, key.job, "second").record(timedOut());
  await periodOf(server, key.job, "first").record({ ...noInput, startedAt: ago(2000) });
  expect((await periodsOf(server, key.job)).map(({ state }) => state)).toEqual(states);
});

test("the list is worst first, and its pages miss nothing", async () => {
  const [calm, urgent] = [await newStop(server), await newJob(server, { urgent: true })];
  await urgent.record(noInput);
  const all = (await server.ok("GET", "/periods", { query: { limit: 1000 } })).items;
  const paged = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await server.ok("GET", "/periods", { query: { limit: 3, cursor } });
    paged.push(...page.items);
    cursor = page.nextCursor;
  }
  expect(paged).toEqual(all);
  expect(all[0].job).toBe(urgent.key.job);
  const position = (matches: (row: any) => boolean) => all.slice(1).findIndex(matches);
  expect(position(({ job }) => job === calm.key.job)).toBeLessThan(
    position(({ state }) => state === "stopped_at_input"),
  );
  expect(position(({ state }) => state === "stopped_at_input")).toBeLessThan(position(({ state }) => state === "ok"));
  expect((await server.ok("GET", "/periods", { query: { state: "ok" } })).items).toEqual(
    all.filter(({ state }: any) => state === "ok"),
  );
});
