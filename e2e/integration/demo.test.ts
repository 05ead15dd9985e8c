import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { isStopped } from "@/lib/rules/decision/types";
import { DEMO_JOBS, startDemo, type Demo } from "../support/demo";
import { onCall, type Call } from "../support/example-on-call";
import { RESUMEGATE_BIN, startNode } from "../support/example-process";

const began = Date.now() - 60_000;
let demo: Demo;
beforeAll(async () => void (demo = await startDemo({ pages: false })));
afterAll(() => demo.stop());

const call: Call = (method, path, { body, query } = {}) =>
  demo.api(method, `${path}?${new URLSearchParams(query)}`, body);

const MISSED_DAYS = "usage-export";

const warehouseRows = (period: string, table: string) =>
  readFileSync(join(demo.files, "warehouse", period, `${table}.csv`), "utf8")
    .trim()
    .split("\n")
    .sort();

/** Confirms a plan's preview as it is, waits for the plan's end, and gives the steps that it ran. */
async function runPlan(request: { job: string; from: string; to: string }): Promise<{ job: string; period: string }[]> {
  const query = { ...request, downstream: "true" };
  const { revision, checklist, steps } = (await call("GET", "/plans/preview", { query })).json;
  const confirmed = checklist.map(({ item }: any) => item);
  const body = { ...request, downstream: true, revision, confirmed, reason: "test" };
  const { id } = (await demo.api("POST", "/plans", body)).json;
  await expect.poll(async () => (await demo.api("GET", `/plans/${id}`)).json.status).toBe("done");
  return steps.filter(({ action }: any) => action === "run");
}

test("the night leaves each of the four states, a stopped chain, missed days, a healthy job and a paused one, all confirmed", async () => {
  const { items } = (await demo.api("GET", "/periods?limit=1000")).json;
  const tonight = items.filter((row: any) => isStopped(row.state) || Date.parse(row.since) > began);
  expect(tonight.map((row: any) => `${row.job} ${row.state}/${row.reason}`).sort()).toEqual([
    "customers-extract ok/reported",
    "daily-report saved_not_notified/delivery_unknown",
    "db-backup unknown/out_of_range",
    "invoices unknown/partial_write",
    "ledger-report unknown/partial_write",
    "orders-extract stopped_at_input/input_failed",
    "outlet-warehouse unknown/partial_write",
    "partner-report saved_not_notified/delivery_unknown",
    "refund-report saved_not_notified/delivery_unknown",
    "region-report not_started/upstream_stopped",
    "revenue-report not_started/upstream_stopped",
    "shipping-report not_started/no_start",
    "signup-report ok/verified",
    "stock-report stopped_at_input/input_failed",
    ...Array(5).fill("usage-export not_started/no_start"),
    "warehouse-load not_started/upstream_stopped",
  ]);

  const jobs = (await demo.api("GET", "/jobs")).json.items;
  expect(jobs).toHaveLength(22);
  expect(jobs.filter((job: any) => job.paused).map((job: any) => job.name)).toEqual([DEMO_JOBS.paused]);
  for (const job of jobs) expect(job).toMatchObject({ confirmed: true, pendingChange: null, agent: { online: true } });
});

test("the month before has successes, stops that were resumed and stops that were skipped, and no open alert", async () => {
  const from = new Date(began - 31 * 86_400_000).toISOString();
  const to = new Date(began - 6 * 86_400_000).toISOString();
  const { items } = (await call("GET", "/stats", { query: { from, to } })).json;
  const total = (field: string) => items.reduce((sum: number, job: any) => sum + job[field], 0);
  expect(total("ok")).toBeGreaterThan(450);
  expect([total("periods") > total("ok"), total("stopped")]).toEqual([true, 0]);
  const { items: alerts } = (await call("GET", "/alerts", { query: { job: "price-sync" } })).json;
  expect(new Set(alerts.map(({ closedAt }: any) => closedAt !== null))).toEqual(new Set([true]));
});

test("the three timed-out notifications differ only at the chat", async () => {
  const history = async (job: string) => (await fetch(`${demo.chatUrl}/channels/${job}`)).text();
  expect(await history(DEMO_JOBS.messageLost)).toContain("no messages");
  expect(await history(DEMO_JOBS.messageArrived)).toContain("1 message");
  expect(await history(DEMO_JOBS.historyUnreadable)).toContain("cannot be read");
});

test.each([
  [DEMO_JOBS.messageLost, "absent"],
  [DEMO_JOBS.messageArrived, "found"],
  [DEMO_JOBS.historyUnreadable, "cannot_tell"],
])("%s has its findings by the time that the link is printed", async (job, message) => {
  expect(await onCall(call, job, await demo.period(job)).findings()).toEqual(
    expect.arrayContaining([
      "process absent",
      "input found",
      "artifact save found",
      "check save found",
      `check notify ${message}`,
    ]),
  );
});

test("the link signs in once, and a wrong one does not", async () => {
  const open = (link: string) => fetch(link, { redirect: "manual" });
  expect((await open(`${demo.signInLink}0`)).headers.getSetCookie()).toEqual([]);

  const first = await open(demo.signInLink);
  expect(first.headers.get("location")).toBe(`${demo.url}/`);
  const cookie = first.headers.getSetCookie().map((header) => header.split(";")[0]);
  const me = await fetch(`${demo.url}/api/v1/me`, { headers: { cookie: cookie.join("; ") } });
  expect(await me.json()).toMatchObject({ kind: "person", name: "demo-admin" });

  expect((await open(demo.signInLink)).headers.getSetCookie()).toEqual([]);
});

test.each([
  [DEMO_JOBS.messageLost, 1, { "done:notify": "no" }],
  [DEMO_JOBS.killedWhileSaving, 1, { "done:notify": "no" }],
  [DEMO_JOBS.inputLate, 0, {}],
  [DEMO_JOBS.neverStarted, 0, { "done:save": "no", "done:notify": "no" }],
] as const)("%s, answered truthfully, resumes to one file and one message", async (job, files, answers) => {
  expect(await demo.count(job)).toEqual({ files, messages: 0 });
  const person = onCall(call, job, await demo.period(job));
  await person.resume(answers);
  await expect.poll(person.verdict).toMatch(/^ok/);
  expect(await demo.count(job)).toEqual({ files: 1, messages: 1 });
});

test("the job that stopped in one branch resumes that branch alone", async () => {
  const job = "outlet-warehouse";
  const period = await demo.period(job);
  const person = onCall(call, job, period);
  await person.resume({ "done:save-orders": "no", "done:load": "no" });
  await expect.poll(person.verdict).toMatch(/^ok/);
  const rows = (table: string) => readFileSync(join(demo.files, job, "warehouse", period, `${table}.csv`), "utf8");
  expect(rows("customers")).toBe("aoki,east\nbaba,west\nchiba,east\n");
  expect(rows("sales")).toBe("aoki,1200,east\nbaba,800,west\nchiba,4500,east\n");
});

test("one plan recovers the chain, and each of its jobs writes once", async () => {
  const job = "orders-extract";
  const period = await demo.period(job);
  expect(await runPlan({ job, from: period, to: period })).toHaveLength(4);
  expect(warehouseRows(period, "revenue")).toEqual(["aoki,1200", "baba,800", "chiba,4500"]);
  expect(warehouseRows(period, "region")).toEqual(["east,5700", "west,800"]);
});

test("one plan backfills the five missed days, each once", async () => {
  const { items } = (await call("GET", "/periods", { query: { job: MISSED_DAYS, state: "not_started" } })).json;
  const days: string[] = items.map(({ period }: any) => period).sort();
  const steps = await runPlan({ job: MISSED_DAYS, from: days[0]!, to: days.at(-1)! });
  expect(steps.map(({ period }) => period)).toEqual(days);
  expect(days.map((day) => warehouseRows(day, "usage").length)).toEqual([3, 3, 3, 3, 3]);
});

test("the first job gets its drill, and passes", async () => {
  const drills = async () => (await demo.api("GET", `/jobs/${DEMO_JOBS.messageLost}/drills`)).json.items;
  await expect.poll(drills, { timeout: 100_000 }).toMatchObject([{ results: Array(4).fill({ outcome: "passed" }) }]);
});

test("none of this has printed a warning", () => {
  expect(demo.output()).not.toContain("Warning");
});

test("a port that is taken gets a clear error", async () => {
  const second = startNode([RESUMEGATE_BIN, "demo", "--no-pages", "--port", new URL(demo.url).port]);
  expect(await second.exited).toBe(1);
  expect(second.output()).toMatch(/The server did not start.*in use/);
});

test("Ctrl-C ends the server and removes the files", async () => {
  const other = await startDemo({ pages: false });
  expect(existsSync(other.files)).toBe(true);
  expect(await other.stop()).toBe(0);
  expect(existsSync(other.files)).toBe(false);
  await expect(fetch(`${other.url}/api/health`)).rejects.toThrow();
});
