import { createHash } from "node:crypto";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { hermesHome, hermesTime, startSync } from "../support/hermes-home";
import { periodOf, periodsOf, useServer } from "../support/stops";

const server = useServer();
const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const DAILY = { kind: "cron", expr: "0 9 * * *" };

function newHome(options?: Parameters<typeof hermesHome>[0]) {
  const home = hermesHome(options);
  onTestFinished(home.remove);
  return home;
}

const sync = async ({ path }: { path: string }, env = {}) =>
  startSync(server, await server.jobToken(), path, [], env).ended;
const verdicts = async ({ name }: { name: string }) =>
  (await periodsOf(server, name)).map(({ state, reason }) => `${state}/${reason}`);
const scheduleOf = async ({ name }: { name: string }) =>
  (await server.ok("GET", `/jobs/${encodeURIComponent(name)}`)).schedule;
const blockersOf = async (stop: ReturnType<typeof periodOf>) =>
  (await stop.decision()).gate.blockers.map(({ code }: any) => code);

test("a row whose own times disagree is no success, and takes no slot that was still to come", async () => {
  const home = newHome();
  const [job, backwards] = [home.job({ schedule: DAILY }), home.job()];
  const delivered = { at: Date.parse("2026-03-02T10:00Z"), delivery_outcome: "delivered" };
  home.attempt(job, "completed", { ...delivered, scheduled_instant: "2026-03-05T09:00:00+00:00" });
  home.attempt(backwards, "completed", { ...delivered, finished_at: hermesTime(delivered.at - DAY) });
  await sync(home);
  expect(await periodsOf(server, job.name)).toMatchObject([{ period: "2026-03-02T09:00+00:00", state: "unknown" }]);
  expect(await verdicts(backwards)).toEqual(["unknown/reported_unknown"]);
});

describe("a rerun that Hermes has planned", () => {
  async function failedWith(plan: (at: string) => object) {
    const home = newHome();
    const [failedAt, rerunAt] = [Date.now() - 2 * MINUTE, hermesTime(Date.now() + 10 * MINUTE)];
    const job = home.job({ deliver: "local", next_run_at: rerunAt, ...plan(rerunAt) });
    const { id } = home.attempt(job, "failed", { at: failedAt, error: "Connection error." });
    await sync(home);
    return { home, job, rerunAt, stop: periodOf(server, job.name, id) };
  }
  const unreachable = (at: string) => ({ unreachable_retry: { attempt: 1, at, expr: null } });
  const quota = (at: string) => ({ quota_hold_until: at, quota_hold_cron_expr: "0 9 * * *" });

  test.each([unreachable, quota])("allows no resume and no closing, until the job is paused", async (plan) => {
    const { home, job, stop } = await failedWith(plan);
    for (const as of ["by_hand", "skipped"]) expect((await stop.post("/closures", { as })).status).toBe(409);
    const { checklist, version } = await stop.decision();
    const skips = { periods: [{ ...stop.key, version }], reason: "All at once" };
    expect(await server.ok("POST", "/skips", { body: skips })).toMatchObject({ skipped: 0 });
    await stop.answer(Object.fromEntries(checklist.map(({ item }: any) => [item, item === "done:run" ? "no" : "yes"])));
    expect(await blockersOf(stop)).toEqual(["retry_pending"]);
    expect((await stop.post("/resumes", { fromStage: "run" })).status).toBe(409);

    job.state = "paused";
    home.saveJobs();
    await sync(home);
    expect((await stop.post("/closures", { as: "by_hand" })).status).toBeLessThan(300);
  });

  test("completes the period that failed", async () => {
    const { home, job, rerunAt, stop } = await failedWith(unreachable);
    home.attempt(job, "completed", { at: Date.parse(rerunAt), scheduled_instant: rerunAt });
    delete job.unreachable_retry;
    home.saveJobs();
    await sync(home);
    expect([await verdicts(job), (await stop.decision()).runs.length]).toEqual([["ok/reported"], 2]);
  });

  test("is told by its time where no sync saw it pending, and a start of the schedule's is none", async () => {
    const home = newHome();
    const jobs = [home.job({ schedule: DAILY }), home.job(), home.job({ schedule: { kind: "interval", minutes: 5 } })];
    for (const job of jobs) {
      let at = Date.parse("2026-03-02T09:00Z");
      for (const [status, wait] of [
        ["failed", 5],
        ["failed", 15],
        ["completed", 0],
      ] as const) {
        home.attempt(job, status, { at, scheduled_instant: hermesTime(at) });
        at += (1 + wait) * MINUTE;
      }
    }
    await sync(home);
    expect(await Promise.all(jobs.map(verdicts))).toEqual([
      ["ok/reported"],
      ["ok/reported"],
      ["unknown/partial_write", "unknown/partial_write", "ok/reported"],
    ]);
  });
});

test.each([
  ["settled", "ok/reported"],
  ["failed", "saved_not_notified/delivery_unknown"],
])("a queued delivery is never to be sent by hand, until its receipt says %s", async (status, verdict) => {
  const home = newHome();
  const job = home.job({ deliver: "bot-chat" });
  const { id } = home.attempt(job, "completed", { delivery_outcome: "queued", output: "news" });
  await sync(home);
  const stop = periodOf(server, job.name, id);
  expect(JSON.stringify((await stop.decision()).gate.blockers)).not.toContain("by hand");
  expect([await stop.verdict(), await blockersOf(stop)]).toEqual([
    "saved_not_notified/delivery_unknown",
    ["delivery_queued"],
  ]);

  const key = createHash("sha256").update(`["${home.path}","${job.id}","${id}","${home.path}"]`).digest("hex");
  home.write(`runtime/bot_live_delivery/${key}.json`, JSON.stringify({ status }));
  await sync(home);
  expect(await stop.verdict()).toBe(verdict);
  expect(await blockersOf(stop)).not.toContain("delivery_queued");
});

test("a delivery with no receipt is not confirmed, and stays so after Hermes has forgotten that", async () => {
  const home = newHome();
  const at = Date.now() - 3 * HOUR;
  const job = home.job({ last_run_at: hermesTime(at + HOUR + 59_900), last_delivery_unverified: ["slack:C1"] });
  home.attempt(job, "completed", { at, delivery_outcome: "delivered" });
  home.attempt(job, "completed", { at: at + HOUR, delivery_outcome: "suppressed" });
  await sync(home);
  home.attempt(job, "completed", { at: at + 2 * HOUR, delivery_outcome: "delivered" });
  Object.assign(job, { last_run_at: hermesTime(at + 2 * HOUR + 59_900), last_delivery_unverified: null });
  home.saveJobs();
  await sync(home);
  expect(await verdicts(job)).toEqual(["saved_not_notified/delivery_unknown", "ok/reported", "ok/reported"]);
});

test("a cron line is read as croniter reads it", async () => {
  const home = newHome();
  const lines = {
    "0 9 */2 * 1": "0 9 1-31/2 * 1",
    "0 9 1 * */2": "0 9 1 * 0-6/2",
    "0 9 * * 1/2": "0 9 * * 1,3,5",
    "0 22-2 * * fri-mon": "0 22,23,0,1,2 * * 5,6,0,1",
    "0 9-9 * * *": "0 0-23 * * *",
    "0 9 * * L5": "0 9 * * 5L",
    "0 9 * * * 30": "0 9 * * *",
    "*/5 9-17 * JAN 1-5": "*/5 9-17 * JAN 1-5",
  };
  const jobs = Object.keys(lines).map((expr) => home.job({ schedule: { kind: "cron", expr } }));
  await sync(home);
  expect((await Promise.all(jobs.map(scheduleOf))).map((schedule) => schedule?.cron)).toEqual(Object.values(lines));
});

test.each([
  ["gateway_state.json", '{"served_profiles": ["default", "work"]}', "Asia/Tokyo"],
  ["config.yaml", "gateway:\n  multiplex_profiles: true\n", "Asia/Tokyo"],
  ["gateway_state.json", '{"served_profiles": []}', "Europe/Paris"],
])("HERMES_TIMEZONE counts only where the gateway is not multiplexed: %s has %j", async (file, content, timeZone) => {
  const home = newHome();
  const work = hermesHome({ path: join(home.path, "profiles/work") });
  onTestFinished(() => void work.ledger.close());
  home.write(file, content);
  work.write("config.yaml", "timezone: Asia/Tokyo\n");
  const job = work.job({ schedule: DAILY });
  await sync(home, { HERMES_TIMEZONE: "Europe/Paris" });
  expect((await scheduleOf(job)).timeZone).toBe(timeZone);
});
