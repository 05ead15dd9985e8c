import { randomUUID } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runOnPostgresql } from "../support/database";
import { packedText } from "../support/packed-text";
import { lineOf, node } from "../support/n8n";
import { newN8n } from "../support/n8n-source";
import { listedCheck } from "../support/pings";
import { type Receiver, startReceiver } from "../support/receiver";
import { type JsonSchema, bodyRoutes, sample } from "../support/schema-samples";
import { joinedPerson } from "../support/sessions";
import { ago, newJob, newStop, periodOf, timedOut, useServer } from "../support/stops";

const server = useServer({ pages: true });
let receiver: Receiver;
let cookie: string;
let schemas: Record<string, JsonSchema>;

beforeAll(async () => {
  receiver = await startReceiver();
  await server.ok("POST", "/channels", { body: receiver.channel("chat") });
  ({ cookie } = await joinedPerson(server, "admin"));
  schemas = Object.fromEntries(
    (await bodyRoutes(server.url)).map(({ method, path, schema }) => [`${method} ${path.slice(7)}`, schema]),
  );
});
afterAll(() => receiver.stop());

const planted: string[] = [];

/** A secret that is this field's alone, so that a leak names its field. */
function secretIn(field: string): string {
  return `x token=PLANTED${planted.push(field) - 1}`;
}

/** A stage can need only one that is there. */
const withNeededStages = (key: string, value: any) =>
  key === "stages" && value[0]?.needs ? [{ ...value[0], name: value[0].needs[0], needs: [] }, ...value] : value;

/** A body with a secret in every string that its schema has, today or later, but for those in `fixed`. */
const fullOfSecrets = (route: string, fixed: Record<string, string> = {}): any =>
  JSON.parse(
    JSON.stringify(sample(schemas[route]!, (path) => fixed[path] ?? secretIn(`${route} ${path}`), true)),
    withNeededStages,
  );

const failedRun = (job: string) => ({
  ...fullOfSecrets("POST /records", { job }),
  status: "failed",
  refusal: undefined,
  skippedBy: undefined,
});

async function storedText(): Promise<string> {
  const url = server.environment.DATABASE_URL;
  // The files themselves, with the write-ahead log and the pages that were freed.
  if (!url) {
    const files = readdirSync(server.dataDir).filter((name) => name.includes(".db"));
    return files.map((name) => readFileSync(join(server.dataDir, name), "latin1")).join() + (await packedText(server));
  }
  const tables = await runOnPostgresql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const everything = tables.map(({ tablename }) => `SELECT t::text FROM "${tablename}" t`).join(" UNION ALL ");
  return JSON.stringify(await runOnPostgresql(url, everything)) + (await packedText(server));
}

const pageAt = async (path: string, as = cookie) => {
  const answer = await fetch(server.url + path, { headers: { cookie: as } });
  expect(answer.status, path).toBe(200);
  return answer.text();
};

async function pagesOf(job: string): Promise<string> {
  const { items } = await server.ok("GET", "/periods", { query: { job } });
  const decisions = items.map(({ period }: any) => `/decision?${new URLSearchParams({ job, period })}`);
  const paths = ["/", "/jobs", "/shift", "/audit", "/import", "/health", "/settings/sources", ...decisions];
  let text = "";
  for (const path of [...paths, `/jobs/${encodeURIComponent(job)}?tab=notepad`]) text += await pageAt(path);
  return text;
}

async function expectNoLeak(job: string) {
  const places = { database: await storedText(), pages: await pagesOf(job) };
  // Or the search would be of places that the text never reaches.
  for (const text of Object.values(places)) expect(text).toContain("[masked]");
  const everywhere = { ...places, alerts: JSON.stringify(receiver.requests), log: server.output() };
  const leaks = Object.entries(everywhere).flatMap(([place, text]) =>
    [...text.matchAll(/PLANTED(\d+)/g)].map(([, at]) => `${planted[Number(at)]} in the ${place}`),
  );
  expect([...new Set(leaks)]).toEqual([]);
}

const alertAbout = (job: string) =>
  expect.poll(() => receiver.messages().some(({ title }) => title.includes(job))).toBe(true);

test("no field of a record leaks", async () => {
  const { job } = (await newJob(server)).key;
  const token = await server.jobToken();
  await server.ok("POST", "/records", { token, body: failedRun(job) });
  await server.ok("POST", "/records", {
    token,
    body: { ...fullOfSecrets("POST /records", { job }), status: "refused" },
  });
  await alertAbout(job);
  await expectNoLeak(job);
});

test("no field of what a host sends leaks", async () => {
  const stop = await newStop(server, { resume: { via: "agent" } });
  const { job } = stop.key;
  const token = await server.jobToken();
  const send = (path: string, body: object) => server.ok("POST", path, { token, body });
  const { version } = await stop.decision();
  await send("/probes", { ...fullOfSecrets("POST /probes", stop.key), version, round: 0 });
  const drill = fullOfSecrets("POST /jobs/{job}/drills");
  const drills = ["input_missing", "destination_unwritable", "notify_fails", "double_start"];
  await send(`${stop.jobPath}/drills`, {
    ...drill,
    results: drills.map((name) => ({ ...drill.results[0], drill: name })),
  });
  await send(`${stop.jobPath}/notepad`, { ...fullOfSecrets("POST /jobs/{job}/notepad"), expect: null });
  await send("/orders/wait", { ...fullOfSecrets("POST /orders/wait", { "jobs.0": job }), waitSeconds: 0 });
  const schedule = { "runner.schedule.cron": "0 0 * * *", "runner.schedule.timeZone": "UTC" };
  const lease = { ...fullOfSecrets("POST /leases", { job, ...schedule }), orderId: undefined };
  await send("/leases", lease);
  await send("/leases/renew", { record: { ...failedRun(job), period: lease.period, runId: lease.runId } });
  await expectNoLeak(job);
});

test("no field of a ping leaks", async () => {
  const check = listedCheck({ desc: secretIn("a check's description"), tags: "token=PLANTED0" });
  await server.ok("POST", "/imports/healthchecks", { body: { checks: [check] } });
  for (const signal of ["log", "start", "fail"]) {
    const fields = ["stage", "period", "msg"].map((name) => [name, secretIn(`a ping's ${name}`)]);
    const address = `${server.url}/ping/${check.uuid}/${signal}?${new URLSearchParams(fields)}`;
    expect((await fetch(address, { method: "POST", body: secretIn("a ping's body") })).status).toBe(200);
  }
  await alertAbout(check.name);
  await expectNoLeak(check.name);
});

test.each(["JSON", "CSV"])("no field of an import in %s leaks, and a second import adds nothing", async (format) => {
  const job = `imported ${randomUUID()}`;
  const record = failedRun(job);
  const { input, artifact, effects, notepad, notes, stages, stageStates, ...rest } = record;
  const cells = Object.entries({
    ...rest,
    ...Object.fromEntries(Object.entries(input).map(([name, value]) => [`input.${name}`, value])),
    ...Object.fromEntries(Object.entries(artifact).map(([name, value]) => [`artifact.${name}`, value])),
    ...Object.fromEntries(
      Object.entries({ effects, notepad, notes, stages, stageStates }).map(([n, v]) => [n, JSON.stringify(v)]),
    ),
  }).filter(([, value]) => value !== undefined);
  const row = (texts: unknown[]) => texts.map((text) => `"${String(text).replaceAll('"', '""')}"`).join();
  const csv = `${row(cells.map(([name]) => name))}\n${row(cells.map(([, value]) => value))}\n`;
  const file = { raw: format === "CSV" ? csv : JSON.stringify([record]), query: { name: secretIn("a file's name") } };

  const preview = await fetch(`${server.url}/api/v1/imports?dryRun=true&detail=true`, {
    method: "POST",
    headers: { authorization: `Bearer ${server.adminToken}` },
    body: file.raw,
  });
  const { result } = JSON.parse((await preview.text()).trim().split("\n").at(-1)!);
  expect(JSON.stringify(result.records)).not.toContain("PLANTED");
  expect((await server.ok("POST", "/imports", file)).accepted).toBe(1);
  expect((await server.ok("POST", "/imports", file)).accepted).toBe(0);
  await expectNoLeak(job);
});

test("no field of what is read from Hermes leaks", async () => {
  const id = secretIn("a Hermes job's ID");
  const fixed = { timeZone: "UTC", "jobs.0.id": id, "attempts.0.jobId": id, "attempts.0.status": "failed" };
  const sync = fullOfSecrets("POST /hermes/syncs", fixed);
  await server.ok("POST", "/hermes/syncs", { body: sync });
  await server.ok("POST", "/hermes/faults", { body: fullOfSecrets("POST /hermes/faults", { source: sync.source }) });
  const { jobs } = (await server.ok("GET", "/sources")).items.find(({ kind }: any) => kind === "hermes");
  await expectNoLeak(jobs[0]);
});

test("no field of n8n's replies leaks", async () => {
  const [first, second] = [secretIn("a node's name"), secretIn("a failed node's name")];
  const graph = lineOf(node("Start", "webhook"), node(first, secretIn("a node's type")), node(second));
  const source = await newN8n(server, graph, (n8n, job) =>
    n8n.publish(secretIn("a workflow's ID"), graph, { name: secretIn(`the name of a workflow beside ${job}`) }),
  );
  await source.confirm(["input", "save"]);
  for (const play of [{ fails: second }, { status: secretIn("a status"), mode: secretIn("a mode") }]) {
    const { data } = source.n8n.executions.get(source.n8n.execute(source.job, play));
    if (data.resultData.error) data.resultData.error.message = secretIn("a node's error");
  }
  await source.sync();
  expect((await periodOf(server, source.job, "1").decision()).runs[0].failedStage).toMatch(/^x token=\[masked]/);
  await expectNoLeak(source.job);
});

test("what a person pastes is masked, and the address of whom to ask is not", async () => {
  const stop = await newStop(server, { description: secretIn("a description") });
  await stop.record({ nextOwner: "ann@example.com" });
  await stop.post("/notes", { text: `Ask ann@example.com: ${secretIn("a note")}` });
  await stop.post("/answers", { item: "not_running", answer: "yes", note: secretIn("an answer's note") });
  await stop.post("/closures", { as: "by_hand", reason: secretIn("a reason"), reference: secretIn("a reference") });
  expect(await stop.decision()).toMatchObject({
    notes: [{ text: "Ask ann@example.com: x token=[masked]" }],
    runs: [{ nextOwner: "ann@example.com" }],
    closure: { reference: "x token=[masked]" },
  });
  await expectNoLeak(stop.key.job);
});

test("a job's name cannot hold a secret", async () => {
  const { status, json } = await server.api("POST", "/records", { body: { job: secretIn("a job"), runId: "1" } });
  expect([status, json.detail]).toEqual([400, expect.stringContaining("cannot hold a password")]);
  expect(await storedText()).not.toContain("PLANTED");
});

test("names that differ only in their secrets stay apart, and a name that only looks like one stays as it is", async () => {
  const stage = "Reset password: all users";
  const stop = await newJob(server, { stages: [{ name: stage, kind: "external" }] }, "DATE_KEY=20261002");
  const keys = ["reset-password:42", "https://a.example/?token=one", "https://a.example/?token=two"];
  const effects = keys.map((key, at) => ({ key, stage, state: at === 1 ? "unknown" : "confirmed" }));
  await stop.record({ status: "failed", lastSeenAt: ago(60), effects });
  const [run] = (await stop.decision()).runs;
  expect(run.effects.map(({ state }: any) => state).sort()).toEqual(["confirmed", "confirmed", "unknown"]);
  expect(run.effects).toContainEqual(expect.objectContaining({ key: keys[0], stage }));
  await stop.answer({ not_running: "yes", [`done:${stage}`]: "no" });
});

test("a job reads back the secret in its notepad, which a person sees masked and cannot overwrite with the mask", async () => {
  const stop = await newJob(server);
  const [path, token] = [`${stop.jobPath}/notepad`, await server.jobToken()];
  const entry = { key: `seen:${secretIn("a notepad's key")}`, value: `page=5&${secretIn("a cursor")}` };
  await stop.record({ ...timedOut(), notepad: { [entry.key]: entry.value } });
  for (const query of [{ key: entry.key }, { prefix: "seen:" }] as Record<string, string>[])
    expect((await server.ok("GET", path, { token, query })).items).toMatchObject([entry]);

  const [[key, shown]] = Object.entries<string>((await server.ok("GET", stop.jobPath)).notepad) as [[string, string]];
  const edit = await server.api("POST", path, { body: { key, value: shown.replace("5", "6"), expect: shown } });
  expect([edit.status, edit.json.detail]).toEqual([400, expect.stringContaining("Give the whole value")]);

  const next = `page=5&${secretIn("the next cursor")}`;
  await server.ok("POST", path, { token, body: { key: entry.key, value: next, expect: entry.value } });
  expect((await server.api("POST", path, { body: { key, value: null, expect: shown } })).status).toBe(409);
  await expectNoLeak(stop.key.job);
});

test("logs, a source's outputs and notepads reach responders, and no viewer", async () => {
  const stop = await newStop(server);
  await stop.record({ log: "PRIVATE-log", notepad: { cursor: "PRIVATE-note" } });
  const sync = sample(schemas["POST /hermes/syncs"]!, () => "mirror", true) as any;
  Object.assign(sync.jobs[0], { notepad: [{ key: "k", value: "PRIVATE-mirror", updatedAt: null }], schedule: null });
  Object.assign(sync.attempts[0], { status: "failed" }).output.text = "PRIVATE-output";
  await server.ok("POST", "/hermes/syncs", { body: { ...sync, timeZone: "UTC" } });
  const [{ period }] = (await server.ok("GET", "/periods", { query: { job: "mirror" } })).items;

  async function seenBy(role: string) {
    const person = await joinedPerson(server, role);
    let text = "";
    for (const { key, jobPath } of [stop, periodOf(server, "mirror", period)]) {
      const paths = [
        "/jobs",
        "/periods",
        "/records",
        "/decision",
        jobPath,
        `${jobPath}/notepad`,
        `${jobPath}/notepad/history`,
      ];
      for (const path of paths)
        text += JSON.stringify((await server.api("GET", path, { token: person.token, query: key })).json);
      for (const path of ["/", "/jobs", `/decision?${new URLSearchParams(key)}`, `${jobPath}?tab=notepad`])
        text += await pageAt(path, person.cookie);
    }
    return [...new Set(text.match(/PRIVATE-\w+/g))].sort();
  }
  expect(await seenBy("responder")).toEqual(["PRIVATE-log", "PRIVATE-mirror", "PRIVATE-note", "PRIVATE-output"]);
  expect(await seenBy("viewer")).toEqual([]);
});
