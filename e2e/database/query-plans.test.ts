// No hot path may cost more for a longer history. The API runs in this process, so that its statements can be caught.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { copyPeriods } from "@/bench/copy-rows";
import { ENDINGS, runnerStart } from "@/bench/runner-start";
import { builtInExample } from "@/lib/entry/server/built-in-example";
import { apiHandler } from "@/lib/entry/server/handle-api";
import { routeTable } from "@/lib/entry/server/routes/table";
import { wireLayers } from "@/lib/entry/server/wire-layers";
import { startAddingUp } from "@/lib/features/figures/add-up-weeks";
import { weekOf } from "@/lib/features/figures/weeks";
import { watchPass } from "@/lib/features/watcher/watch-pass";
import { setSealingSecret } from "@/lib/platform/access/sealing";
import { withConnection } from "@/lib/platform/database/connection";
import { read } from "@/lib/platform/database/database";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { listJobRows } from "@/lib/views/jobs/list-jobs";
import { readJobPage } from "@/lib/views/jobs/read-job";
import { listPeriods } from "@/lib/views/triage/list-periods";
import { readTriage } from "@/lib/views/triage/read-triage";
import { serverApi, type ServerApi } from "../support/api";
import { ON_POSTGRESQL, createDatabase, runOnPostgresql } from "../support/database";
import { ADMIN } from "../support/in-process";
import { growingStatements, statementsOf } from "../support/query-plans";
import { UNSENT, ago, periodOf } from "../support/stops";

const HISTORY = 2000;
const MOST_ROWS = HISTORY / 4;
const PING_KEY = "our-own-project-key-22";

const place = { dataDir: mkdtempSync(join(tmpdir(), "resumegate-test-")), databaseUrl: "" };
const http = createServer();
let database: Awaited<ReturnType<typeof createDatabase>>;
let server: ServerApi;

const post = (path: string, body: object) => server.ok("POST", path, { body });

beforeAll(async () => {
  wireLayers();
  setSealingSecret(randomUUID());
  database = await createDatabase(process.env.TEST_DATABASE_TEMPLATE);
  await openDatabase(Object.assign(place, { databaseUrl: database.url }));
  // The tests say when there are statistics.
  for (const table of ON_POSTGRESQL ? ["Period", "Run", "Stop"] : [])
    await runOnPostgresql(database.url, `ALTER TABLE "${table}" SET (autovacuum_enabled = false)`);
  await once(http.listen(0, "127.0.0.1"), "listening");
  server = serverApi(`http://127.0.0.1:${(http.address() as AddressInfo).port}`, randomUUID());
  vi.stubEnv("RESUMEGATE_ADMIN_TOKEN", server.adminToken);
  const example = builtInExample(server.url, place.dataDir);
  http.on("request", apiHandler(routeTable({ stopping: new AbortController().signal, example }), undefined));
  await post("/ping-key", { key: PING_KEY });
  await ping("interval");
});

afterAll(async () => {
  vi.unstubAllEnvs();
  http.close().closeAllConnections();
  await closeDatabase();
  await database.drop();
  rmSync(place.dataDir, { recursive: true });
});

async function whileClosed(work: () => Promise<void>) {
  await closeDatabase();
  await work();
  await openDatabase(place);
}

/** Each job gets a long history of periods that are like its record. */
async function grow(jobs: Record<string, [definition: object, record: object]>) {
  for (const [job, [definition, record]] of Object.entries(jobs)) {
    await server.ok("PUT", `/jobs/${job}`, { body: { resume: { via: "agent" }, ...definition } });
    await post("/records", { job, period: "first", runId: "first", startedAt: ago(8 * 86_400), ...record });
  }
  const names = Object.keys(jobs).map((job) => `'${job}'`);
  const where = `"jobId" IN (SELECT "id" FROM "Job" WHERE "name" IN (${names.join(", ")})) AND "name" = 'first'`;
  await whileClosed(() => copyPeriods(place, { where, times: HISTORY, everyMs: 60_000 }));
}

async function run(job: string, ending: object) {
  const start = runnerStart(job, randomUUID(), ["first"]);
  expect(await post("/leases", start)).toMatchObject({ granted: true });
  const key = { job, period: start.period!, runId: start.runId };
  expect(await post("/leases/renew", { record: { ...key, status: "running" } })).toMatchObject({ held: true });
  await post("/records", { ...key, ...ending });
  return periodOf(server, job, key.period);
}

async function resume(job: string) {
  const stop = await run(job, ENDINGS.inDoubt);
  await stop.answer(UNSENT);
  const { json: order } = await stop.post("/resumes", { fromStage: "notify" });
  const { items } = await post("/orders/wait", { agent: "test", jobs: [job], waitSeconds: 0 });
  expect(items).toMatchObject([{ id: order.orderId }]);
  const { claim } = await post(`/orders/${order.orderId}/claim`, { agent: "test" });
  await post(`/orders/${order.orderId}/start`, { claim, runId: "resume" });
  await stop.record({ runId: "resume", ...order, ...ENDINGS.success });
  expect(await stop.verdict()).toMatch(/^ok/);
}

async function ping(job: string) {
  for (const end of ["/start", ""])
    expect((await fetch(`${server.url}/ping/${PING_KEY}/${job}${end}?create=1`)).ok).toBe(true);
}

const pass = (seconds: number) => watchPass(new Date(Date.now() + seconds * 1000), new AbortController().signal);
const get = (path: string, query = {}) => server.ok("GET", path, { query });

async function faultsOf(work: () => Promise<unknown>) {
  const statements = await statementsOf(work);
  expect(statements.filter(({ sql }) => sql.includes("Period"))).not.toEqual([]);
  return growingStatements(place, statements, MOST_ROWS);
}

function expectFlat(paths: Record<string, () => Promise<unknown>>) {
  // On PostgreSQL, a table can grow long before it has statistics, and those can be from before it grew.
  describe.each(ON_POSTGRESQL ? ["before ANALYZE", "after ANALYZE"] : ["on SQLite"])("%s", (when) => {
    beforeAll(async () => {
      if (when === "after ANALYZE") await runOnPostgresql(database.url, "ANALYZE");
    });
    test.each(Object.entries(paths))("%s", async (_, work) => expect(await faultsOf(work)).toEqual([]));
  });
}

describe("with many healthy periods", () => {
  beforeAll(async () => {
    await grow({
      plain: [{}, ENDINGS.success],
      poller: [{ catchUp: "latest", alertAfter: 3 }, ENDINGS.success],
      second: [{ needs: ["poller"] }, ENDINGS.success],
      interval: [{ schedule: { everySeconds: 600 }, graceSeconds: 0 }, { status: "succeeded" }],
    });
    const stop = startAddingUp();
    const where = { week: { lt: weekOf(Date.now()) }, tally: null };
    await vi.waitUntil(async () => (await read().figureWeek.count({ where })) === 0, 30_000).finally(stop);
  });

  expectFlat({
    "a start, its renewal and its end": () => run("plain", ENDINGS.success),
    "a failure that waits for more, and the success that covers it": async () => {
      const stop = await run("poller", ENDINGS.harmless);
      await run("poller", ENDINGS.success);
      expect(await stop.verdict()).toBe("closed/superseded");
    },
    "a start in a chain": () => run("second", ENDINGS.success),
    "a batch": () => {
      const records = ["plain", "poller"].flatMap((job) =>
        Array.from({ length: 10 }, () => ({ job, runId: randomUUID() })),
      );
      return post(
        "/records",
        records.map((record) => ({ ...record, ...ENDINGS.success })),
      );
    },
    "a ping": () => ping("interval"),
    "a stop, its decision, its answers and its resume request": () => resume("plain"),
    "an agent's wait": async () => {
      await run("plain", ENDINGS.unsent);
      const { probes } = await post("/orders/wait", { agent: "test", jobs: ["plain"], waitSeconds: 0, probes: true });
      expect(probes).not.toEqual([]);
    },
    "a pass of the watcher": () => pass(1000),
    "a job's periods": async () => {
      const { nextCursor: cursor } = await get("/periods", { job: "plain" });
      await get("/periods", { job: "plain", cursor });
      for (const state of ["ok", "unknown", "closed"]) await get("/periods", { job: "plain", state });
    },
    "all periods": async () => [await get("/periods", { limit: 30 }), await get("/periods", { state: "closed" })],
    "an assistant's list of stops": () => listPeriods(ADMIN, { limit: 20, onlyStops: true }),
    "the list of jobs": async () => [await get("/jobs"), await listJobRows(ADMIN, {}, new Date())],
    "a job's page": () => readJobPage(ADMIN, "plain", new Date()),
    triage: () => readTriage(ADMIN, {}, new Date()),
    "the wall": () => get("/wall"),
  });
});

describe("with many open stops", () => {
  let late = 1_000_000 + HISTORY / 2;
  const NOTEPAD = { notepad: { cursor: "1" } };
  beforeAll(() =>
    grow({
      doubted: [{}, ENDINGS.inDoubt],
      held: [{}, { ...ENDINGS.inDoubt, ...NOTEPAD }],
      unsent: [{ catchUp: "latest" }, { ...ENDINGS.unsent, ...NOTEPAD }],
      failing: [{ catchUp: "latest", alertAfter: 3 }, ENDINGS.harmless],
      upstream: [{}, ENDINGS.harmless],
    }).then(() => server.ok("PUT", "/jobs/downstream", { body: { needs: ["upstream"] } })),
  );

  expectFlat({
    "a start that succeeds": () => run("doubted", ENDINGS.success),
    "an assistant's list of stops": () => listPeriods(ADMIN, { limit: 20, onlyStops: true }),
    "a start that fails like the others": () => run("doubted", ENDINGS.inDoubt),
    "a start with a notepad, and a success that covers nothing": () => run("unsent", ENDINGS.success),
    "a start that a notepad holds": async () => {
      const { refusal } = await post("/leases", runnerStart("held", randomUUID()));
      expect(refusal).toMatchObject({ cause: "earlier_effect_unknown", period: `first-${1_000_000 + HISTORY}` });
    },
    "one more failure in a row": () => run("failing", ENDINGS.harmless),
    "starts in a chain": async () => {
      const { key } = await run("upstream", ENDINGS.success);
      expect(await post("/leases", runnerStart("downstream", key.period))).toMatchObject({ period: key.period });
    },
    "a late record": () =>
      post("/records", { job: "upstream", period: `first-${late++}`, runId: randomUUID(), ...ENDINGS.success }),
    "a stop, its decision, its answers and its resume request": () => resume("doubted"),
  });
});

test.each([
  ["Period_rules", () => pass(0)],
  ["Period_coverable", () => run("poller", ENDINGS.success)],
  ["Period_alert", () => run("doubted", ENDINGS.inDoubt)],
  ["Period_history", () => run("plain", ENDINGS.success)],
])("the loss of the index %s is noticed", async (index, work) => {
  expect(await faultsOf(work)).toEqual([]);
  await whileClosed(() => withConnection(place, "migration", ({ run }) => run(`DROP INDEX "${index}"; COMMIT`)));
  expect(await faultsOf(work)).not.toEqual([]);
});
