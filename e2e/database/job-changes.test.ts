import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { ago, newJob, newStop, periodOf, periodsOf, useServer } from "../support/stops";

const server = useServer();

const path = (job: string) => `/jobs/${encodeURIComponent(job)}`;
const readJob = (job: string) => server.ok("GET", path(job));
const change = (action: string, jobs: string[], more = {}) =>
  server.ok("POST", "/job-changes", { body: { action, jobs, ...more } });
const undo = (changes: { undo: string }) => server.ok("POST", "/job-changes/undo", { body: { undo: changes.undo } });
const defined = async (definition = {}) => (await newJob(server, definition)).key.job;
const actionsOf = async (job: string): Promise<string[]> =>
  (await server.ok("GET", "/audit", { query: { job } })).items.map(({ action }) => action).reverse();
const listed = async (query = {}): Promise<string[]> =>
  (await server.ok("GET", "/jobs", { query })).items.map(({ name }) => name);

async function fromHost(definition = {}) {
  const [job, token] = [`host ${randomUUID()}`, await server.jobToken()];
  const send = (body: object) => server.ok("PUT", path(job), { token, body, query: { runner: "stages" } });
  await send(definition);
  return { job, send };
}

test("each job is changed, left or refused by itself, and audited", async () => {
  const [{ job }, confirmed] = [await fromHost(), await defined()];
  const changes = await change("confirm", ["no such job", job, confirmed, job]);
  expect(changes).toMatchObject({
    changed: [job],
    unchanged: [confirmed],
    refused: [{ job: "no such job", message: expect.stringContaining("no job named") }],
  });
  expect((await readJob(job)).confirmed).toBe(true);

  expect((await undo(changes)).changed).toEqual([job]);
  expect([(await readJob(job)).confirmed, (await readJob(confirmed)).confirmed]).toEqual([false, true]);
  expect(await actionsOf(job)).toEqual(["job.defined", "job.confirmed", "job.unconfirmed"]);
});

test("an undo leaves a job that has been changed since, and cannot be made up", async () => {
  const [one, other] = [(await fromHost()).job, (await fromHost()).job];
  const changes = await change("confirm", [one, other]);
  await server.ok("PUT", path(one), { body: { needsApproval: true } });
  expect(await undo(changes)).toMatchObject({ changed: [other], refused: [{ job: one }] });
  expect((await readJob(one)).confirmed).toBe(true);
  for (const madeUp of ["", "a.b.c", changes.undo.slice(4)])
    expect((await server.api("POST", "/job-changes/undo", { body: { undo: madeUp } })).status).toBe(409);
});

test("a person's tag and owner outlast the host's next definition, and confirm nothing", async () => {
  const own = { tags: ["nightly"], owner: "Host team" };
  const { job, send } = await fromHost(own);
  const tagged = await change("addTag", [job], { tag: "経理" });
  const owned = await change("setOwner", [job], { owner: "Billing" });
  await send(own);
  expect(await readJob(job)).toMatchObject({ tags: ["nightly", "経理"], owner: "Billing", confirmed: false });

  for (const changes of [tagged, owned]) await undo(changes);
  expect(await readJob(job)).toMatchObject(own);
  await send({ tags: ["weekly"], owner: "Other team" });
  expect(await readJob(job)).toMatchObject({ tags: ["weekly"], owner: "Other team", pendingChange: null });
});

test("a tag is matched whatever its case, and a job with twenty takes no more", async () => {
  const full = await defined({ tags: Array.from({ length: 20 }, (_, at) => `t${at}`) });
  const has = await defined({ tags: ["Ops", "db"] });
  expect(await change("addTag", [full, has], { tag: "ops" })).toMatchObject({
    unchanged: [has],
    refused: [{ job: full, statement: { code: "jobList.refusal.tooManyTags" } }],
    undo: null,
  });
  await change("removeTag", [has], { tag: "OPS" });
  expect((await readJob(has)).tags).toEqual(["db"]);
});

test("a pause replaces none that is there, and an unpause is undone with its reason and end", async () => {
  const [free, held, brief] = [await defined(), await defined(), await defined()];
  const until = ago(-3600);
  await server.ok("POST", `${path(held)}/pause`, { body: { reason: "Broken" } });
  await server.ok("POST", `${path(brief)}/pause`, { body: { reason: "Lunch", until } });
  const paused = await change("pause", [free, held, brief], { reason: "Move", until: ago(-7200) });
  expect(paused).toMatchObject({ changed: [free], unchanged: [held], refused: [{ job: brief }] });
  await undo(paused);
  expect([(await readJob(free)).paused, (await readJob(held)).pause]).toMatchObject([
    false,
    { reason: "Broken", until: null },
  ]);

  const lifted = await change("unpause", [brief]);
  expect((await readJob(brief)).paused).toBe(false);
  await undo(lifted);
  expect((await readJob(brief)).pause).toMatchObject({ reason: "Lunch", until });
});

test("a pause can be planned for many, and one that would end in the past changes nothing", async () => {
  const job = await defined();
  const past = await server.api("POST", "/job-changes", { body: { action: "pause", jobs: [job], until: ago(60) } });
  expect(past).toMatchObject({ status: 400, json: { errors: [{ path: "until" }] } });
  const from = ago(-3600);
  const planned = await change("pause", [job], { from });
  expect(await readJob(job)).toMatchObject({ paused: false, plannedPause: { from } });
  await undo(planned);
  expect((await readJob(job)).plannedPause).toBeNull();
});

test("undoing the mark as safe to run again reopens the stops that it closed", async () => {
  const failed = await newStop(server);
  const { job } = failed.key;
  await periodOf(server, job, "later").record({ runId: "b", status: "succeeded", startedAt: ago(60) });
  const [before, verdict] = [await readJob(job), await failed.verdict()];

  const marked = await change("markSafe", [job], { ground: "same_result" });
  expect(await failed.verdict()).toBe("closed/superseded");
  await undo(marked);
  expect(await readJob(job)).toEqual(before);
  expect(await failed.verdict()).toBe(verdict);
});

test("a chain is archived whole in any order, a job with a stop is refused, and the lists follow", async () => {
  const tags = [randomUUID()];
  const schedule = { cron: "0 0 1 1 *", timeZone: "UTC" };
  const first = await defined({ tags, schedule });
  const second = await defined({ tags, schedule, needs: [first] });
  const stopped = (await newStop(server, { tags })).key.job;
  const archived = await change("archive", [first, second, stopped], { reason: "Retired" });
  expect(archived).toMatchObject({
    changed: [second, first],
    refused: [{ job: stopped, message: expect.stringContaining("open stop") }],
  });
  expect(await listed({ tag: tags[0] })).toEqual([stopped]);
  expect(await listed({ tag: tags[0], archived: "true" })).toEqual([first, second]);
  expect(await listed()).not.toContain(first);

  await undo(await change("unarchive", [first, second]));
  expect((await readJob(first)).archive).toMatchObject({ reason: "Retired" });
});

test("undoing an archiving expects again the start that was due", async () => {
  const job = await defined({ schedule: { cron: "* * * * *", timeZone: "UTC" }, since: ago(60), graceSeconds: 3600 });
  const states = async () => new Set((await periodsOf(server, job)).map(({ state }) => state));
  const archived = await change("archive", [job], { reason: "By mistake" });
  expect(await states()).toEqual(new Set(["closed"]));
  await undo(archived);
  expect([await states(), (await readJob(job)).archive]).toEqual([new Set(["due"]), null]);
});

test("GET /jobs pages through a tag, whatever its case or width", async () => {
  const jobs = [await defined({ tags: ["Paged"] }), await defined({ tags: ["paged-not"] })];
  jobs.push(await defined({ tags: ["x", "ｐａｇｅｄ"] }));
  const first = await server.ok("GET", "/jobs", { query: { tag: "PAGED", limit: 1 } });
  const second = await server.ok("GET", "/jobs", { query: { tag: "PAGED", limit: 1, cursor: first.nextCursor } });
  expect([first.items[0].name, second.items[0].name, second.nextCursor]).toEqual([jobs[0], jobs[2], null]);
  expect(await listed({ tag: "nobody has this" })).toEqual([]);
});
