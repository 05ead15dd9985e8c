import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { startReceiver } from "../support/receiver";
import { PASSWORD } from "../support/sessions";
import { UNSENT, ago, newJob, newStop, periodOf, useServer } from "../support/stops";
import { typedCommand } from "../support/typed-command";

const server = useServer();
const NO_INPUT = { status: "failed", failedStage: "fetch" };
type Stop = ReturnType<typeof periodOf>;

/** Stops that wrote nothing, each of its own job, which one search finds. */
async function earlyStops<Name extends string>(...names: Name[]) {
  const q = randomUUID();
  const stops = {} as Record<Name, Stop>;
  for (const name of names) {
    stops[name] = periodOf(server, `${q} ${name}`, name);
    await server.ok("PUT", stops[name].jobPath, { body: {} });
    await stops[name].record(NO_INPUT);
  }
  const list = (query = {}) => server.ok("GET", "/skippable", { query: { q, ...query } });
  return { q, stops, list };
}

const skip = (rows: any[], extra?: (row: any) => object) => {
  const periods = rows.map((row) => ({ job: row.job, period: row.period, version: row.version, ...extra?.(row) }));
  return server.ok("POST", "/skips", { body: { periods, reason: "outage" } });
};
const periodsIn = (rows: any[]) => rows.map(({ period }) => period).sort();

describe("skipping many", () => {
  test("the list follows Triage's search and states, and counts what it leaves out", async () => {
    const { q, list } = await earlyStops("a", "b");
    await earlyStops("elsewhere");
    await periodOf(server, `${q} wrote`, "c").record({ status: "failed", lastStage: "save", external: "unknown" });

    const found = await list();
    expect([periodsIn(found.items), found.unsafe]).toEqual([["a", "b"], 1]);
    expect((await list({ state: "not_started,unknown" })).items).toEqual([]);
    expect((await list({ state: "stopped_at_input" })).items).toHaveLength(2);
    expect((await server.api("GET", "/skippable", { query: { state: "ok" } })).status).toBe(400);
  });

  test("a stop that is in somebody's hands, or left an artifact, is skipped only when asked for by name", async () => {
    const { stops, list } = await earlyStops("clear", "taken", "answered", "handed_off", "noted", "artifact");
    await stops.artifact.record({ artifact: { location: "out/part.csv" } });
    const before = (await list()).items;
    // None of these changes the version, so only a second look can catch them.
    const { id, token } = await server.person("responder", "Colleague");
    await stops.taken.post("/stops/take", {}, token);
    await stops.answered.answer({ not_running: "yes" }, token);
    await stops.handed_off.post("/handoffs", { to: id, condition: "tomorrow" });
    await stops.noted.post("/notes", { text: "Finance needs this one" });

    const { skipped, left } = await skip(before);
    expect([skipped, periodsIn(left)]).toEqual([1, ["answered", "artifact", "handed_off", "noted", "taken"]]);
    const { items } = await list();
    for (const { period, cautions } of items) expect(cautions).toMatchObject([{ code: period }]);

    await stops.taken.answer({ not_running: "yes" }, token);
    expect(await skip(items, ({ period }) => ({ despite: [period] }))).toEqual({ skipped: 4, left: [stops.taken.key] });
  });

  test("a stop that the list would not hold is not skipped, though it has written nothing yet", async () => {
    const stop = await newJob(server, { maxDurationSeconds: 60, stages: [{ name: "read", kind: "input" }] });
    await stop.record({ status: "running", startedAt: ago(600) });
    expect(await stop.verdict()).toBe("unknown/overdue");
    expect((await skip([await stop.decision()])).skipped).toBe(0);
  });
});

describe("reopening", () => {
  test("it adds to the history, voids the old answers and the old owner, and alerts again", async () => {
    const receiver = await startReceiver();
    onTestFinished(receiver.stop);
    const channel = { name: "hook", kind: "webhook", settings: { url: receiver.url }, rules: { summaryAt: null } };
    const { id } = await server.ok("POST", "/channels", { body: channel });
    onTestFinished(async () => void (await server.ok("DELETE", `/channels/${id}`)));
    const stop = await newStop(server);
    const told = () => receiver.requests.filter(({ text }) => text.includes(stop.key.job)).map(({ json }) => json.type);
    await expect.poll(told).toHaveLength(1);
    await stop.post("/stops/take");
    await stop.answer({ ...UNSENT, "done:notify": "yes" });
    await stop.post("/closures", { as: "done" });
    const { version } = await stop.decision();

    expect(await stop.post("/reopenings")).toMatchObject({ status: 201, json: { reopened: 1 } });
    expect(await stop.decision()).toMatchObject({
      state: "saved_not_notified",
      closure: null,
      voidCause: "reopening",
      gate: { action: "locked" },
    });
    expect((await stop.history()).slice(-2)).toEqual(["period.closed", "period.reopened"]);
    expect((await server.ok("GET", "/periods", { query: { job: stop.key.job } })).items).toMatchObject([
      { taken: false },
    ]);
    expect((await server.ok("GET", "/alerts", { query: { job: stop.key.job, open: true } })).items).toHaveLength(1);
    await expect.poll(() => told().filter((type) => type === told()[0])).toHaveLength(2);

    expect((await stop.post("/reopenings")).status).toBe(409);
    await stop.post("/closures", { as: "skipped" });
    expect((await stop.post("/reopenings", { version })).json.code).toBe("out_of_date");
    expect(await stop.verdict()).toBe("closed/skipped");
  });

  test("a batch is reopened from any of its periods, without those that have been closed anew", async () => {
    const { stops, list } = await earlyStops("a", "b", "again", "alone");
    await stops.alone.post("/closures", { as: "skipped" });
    await skip((await list()).items);
    expect((await stops.again.post("/reopenings")).status).toBe(201);
    await stops.again.post("/closures", { as: "skipped" });

    expect((await stops.b.decision()).closure.batchSize).toBe(2);
    expect((await stops.b.post("/reopenings", { wholeBatch: true })).json).toEqual({ reopened: 2 });
    expect(periodsIn((await list()).items)).toEqual(["a", "b"]);
  });

  test("an undone skip lets the job start again, and an undone repair by hand does not", async () => {
    const { stops } = await earlyStops("skipped", "by_hand");
    const granted = [];
    for (const [as, stop] of Object.entries(stops)) {
      await stop.post("/closures", { as });
      await stop.post("/reopenings");
      granted.push((await server.ok("POST", "/leases", { body: { ...stop.key, runId: "plain" } })).granted);
    }
    expect(granted).toEqual([true, false]);
  });

  test("the success that covered a period does not close it again", async () => {
    const stop = await newJob(server, { catchUp: "latest" }, "first");
    await stop.record({ ...NO_INPUT, startedAt: ago(2000) });
    await periodOf(server, stop.key.job, "second").record({ status: "succeeded", startedAt: ago(10) });
    expect(await stop.verdict()).toBe("closed/superseded");
    await stop.post("/reopenings");
    expect(await stop.verdict()).toBe("stopped_at_input/input_failed");
  });
});

describe("a colleague's answer", () => {
  const item = "not_running";

  test("is replaced only by someone who has seen it, or by a program that does not say what it saw", async () => {
    const [stop, { token }] = [await newStop(server), await server.person("responder", "Colleague")];
    const give = (answer: string, seen: object) => stop.post("/answers", { item, answer, ...seen });
    const theirs = () => stop.post("/answers", { item, answer: "yes", note: "No process left" }, token);

    await theirs();
    expect(await give("no", { expect: null })).toMatchObject({
      status: 409,
      json: { code: "out_of_date", detail: expect.stringMatching(/Colleague.*"yes".*No process left/) },
    });
    expect((await stop.decision()).checklist[0].answer).toBe("yes");
    expect((await give("yes", { expect: null })).status).toBe(200);
    await theirs();
    expect((await give("no", { expect: "yes" })).status).toBe(200);
    await theirs();
    expect((await give("no", {})).status).toBe(200);
  });

  test("is not replaced unseen from a terminal either", async () => {
    const [stop, { token }] = [await newStop(server), await server.person("responder")];
    const sitting = typedCommand(["decide", stop.key.job], { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: token });
    await sitting.asks("[1/");
    await stop.post("/answers", { item, answer: "no", note: "Still running on the standby" });
    expect((await sitting.finish("y")).output).toContain("Still running on the standby");
    expect((await stop.decision()).checklist[0].answer).toBe("no");
  });
});

test("a closure is refused whole where the notepad no longer holds what the person saw", async () => {
  const stop = await newStop(server);
  const set = (key: string, value: string) => server.ok("POST", `${stop.jobPath}/notepad`, { body: { key, value } });
  const notepad = async () => (await server.ok("GET", stop.jobPath)).notepad;
  const close = async (notepadExpect: object) =>
    (await stop.post("/closures", { as: "by_hand", notepad: { last: "7", item: "sent" }, notepadExpect })).status;
  await set("last", "9");

  expect([await close({ last: "6", item: null }), await close({ last: null })]).toEqual([409, 409]);
  expect([await stop.verdict(), await notepad()]).toEqual(["saved_not_notified/delivery_unknown", { last: "9" }]);
  expect(await close({ last: "9", item: null })).toBe(201);
  expect(await notepad()).toEqual({ last: "7", item: "sent" });
});

test("the audit log tells a password reset from an invitation", async () => {
  const { id, inviteUrl } = await server.person("responder");
  const setPassword = async (link: string) => {
    const body = { token: new URL(link).searchParams.get("token"), password: PASSWORD };
    await server.ok("POST", "/invitations/accept", { token: null, headers: { origin: server.url }, body });
  };
  await setPassword(inviteUrl);
  await setPassword((await server.ok("POST", `/users/${id}/invitation`, { body: {} })).inviteUrl);

  const { items } = await server.ok("GET", "/audit", { query: { q: "user.", limit: 4 } });
  expect(items.map(({ action }: any) => action).reverse()).toEqual([
    "user.invited",
    "user.joined",
    "user.reset_link_made",
    "user.password_reset",
  ]);
});

test("a calendar that has changed since it was read is not replaced", async () => {
  const save = (body: object) => server.api("PUT", "/calendars/office", { body });
  const read = (await save({ daysOff: ["2026-12-29"] })).json;
  const theirs = await save({ daysOff: ["2026-12-29", "2026-12-30"], expect: read });
  expect(theirs.status).toBe(200);
  expect((await save({ daysOff: ["2026-12-29", "2027-01-04"], expect: read })).json.code).toBe("out_of_date");
  expect((await server.ok("GET", "/calendars")).items).toContainEqual(theirs.json);
});
