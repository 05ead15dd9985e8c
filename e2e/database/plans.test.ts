import { describe, expect, test } from "vitest";
import { DAILY, dayBefore, newChain, since } from "../support/chain";
import { testClock } from "../support/clock";
import { useSharedServer } from "../support/shared-server";
import { ago, periodsOf, useServer } from "../support/stops";

const server = useSharedServer();
const DAY = "2026-10-02";
const DONE = { status: "succeeded" };
const NOT_WRITTEN = { not_running: "yes", "done:run": "no" };
const DOWNSTREAM = { downstream: "true" };
const FAN = {
  orders: {},
  rates: {},
  load: { needs: ["orders", "rates"] },
  sales: { needs: ["load"] },
  stock: { needs: ["load"] },
};

async function stoppedFan(more = {}) {
  const chain = await newChain(server, { ...FAN, ...more });
  await chain.at("orders", DAY).record({ status: "failed" });
  await chain.at("rates", DAY).record(DONE);
  for (const job of ["load", "sales", "stock"]) await chain.lease(job, DAY);
  return chain;
}

async function missedDays(definition = {}, on = server) {
  const chain = await newChain(on, { export: { ...since(4), ...definition } });
  const days = [4, 3, 2].map(dayBefore) as [string, string, string];
  return { chain, days, preview: () => chain.preview("export", days[0], { to: days[2] }) };
}

describe("recovering a chain", () => {
  test("takes the root's own checklist, then runs each job once and in order, with no second alert", async () => {
    const chain = await stoppedFan();
    const first = await chain.preview("orders", DAY, DOWNSTREAM);
    expect(chain.steps(first)).toEqual([
      "orders needs_checklist may_have_written",
      "load run held",
      "sales run held",
      "stock run held",
    ]);
    expect((await chain.submit(first)).status).toBe(409);
    await chain.at("orders", DAY).answer(NOT_WRITTEN);
    expect((await chain.submit(first)).json.code).toBe("out_of_date");

    const seen = await chain.preview("orders", DAY, DOWNSTREAM);
    expect(seen.checklist.map(({ item }: any) => item)).toEqual(["not_running", "nothing_written"]);
    expect((await chain.submit(seen, { confirmed: ["not_running"] })).json.detail).toMatch(/nothing_written/);
    expect(await chain.ordered()).toEqual([]);
    const answers = await Promise.all([chain.submit(seen), chain.submit(seen)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 409]);
    const plan = chain.planOf(answers.find(({ status }) => status === 201)!.json.id);

    expect(await chain.ordered()).toEqual([`orders ${DAY}`]);
    await chain.carryOut(`orders ${DAY}`);
    await expect.poll(chain.ordered).toEqual([`load ${DAY}`]);
    await chain.carryOut(`load ${DAY}`);
    await expect.poll(chain.ordered).toEqual([`sales ${DAY}`, `stock ${DAY}`]);
    await chain.carryOut(`stock ${DAY}`);
    await chain.carryOut(`sales ${DAY}`);
    await plan.reaches("done");
    expect(await plan.statuses()).toEqual(["done", "done", "done", "done"]);
    expect(await chain.at("sales", DAY).verdict()).toBe("ok/reported");
    expect(await chain.alerted()).toEqual(["orders"]);

    const { decisions } = await server.ok("GET", "/shift", { query: { from: ago(600) } });
    const ofPlan = decisions.items.filter(({ planId }: any) => planId === plan.id);
    expect(ofPlan.map(({ action }: any) => action)).toEqual(["plan.started", "plan.finished"]);
  });

  test("leaves out what also waits for another stop", async () => {
    const chain = await stoppedFan();
    await chain.at("rates", DAY).post("/disputes");
    const seen = await chain.preview("orders", DAY, DOWNSTREAM);
    expect(chain.steps(seen).slice(1)).toEqual(["load", "sales", "stock"].map((job) => `${job} skip upstream_stopped`));
    expect(seen.steps[1].waitsFor).toEqual({ job: chain.name("rates"), period: DAY });
  });

  test("cannot be finished while what is left of it needs another stop", async () => {
    const chain = await stoppedFan();
    await chain.at("orders", DAY).answer(NOT_WRITTEN);
    const plan = await chain.start(await chain.preview("orders", DAY, DOWNSTREAM));
    const finish = await chain.begin(`orders ${DAY}`);
    await chain.at("rates", DAY).post("/disputes");
    await finish();
    await plan.reaches("stopped");
    expect((await plan.carryOn()).json.detail).toMatch(/needs rates .* which has stopped/);
  });

  test("waits for a lead where a job needs approval, and stops at a No", async () => {
    const chain = await stoppedFan({ load: { ...FAN.load, needsApproval: true } });
    await chain.at("orders", DAY).answer(NOT_WRITTEN);
    const plan = await chain.start(await chain.preview("orders", DAY, DOWNSTREAM));
    await chain.carryOut(`orders ${DAY}`);
    const waitsFor = async () => (await plan.read()).steps[1].waitsFor;
    await expect.poll(waitsFor).toBe("approval");
    const [load, lead] = [chain.at("load", DAY), await server.person("lead")];
    expect((await load.post("/approvals")).status).toBe(403);
    await load.post("/declines", {}, lead.token);
    expect((await plan.reaches("stopped")).stop.cause).toBe("approval_declined");

    await plan.carryOn();
    expect([await waitsFor(), await chain.ordered()]).toEqual(["approval", []]);
    await load.post("/approvals", {}, lead.token);
    await expect.poll(chain.ordered).toEqual([`load ${DAY}`]);
  });

  test("that a person stops during a run pages nobody when that run ends", async () => {
    const chain = await stoppedFan();
    await chain.at("orders", DAY).answer(NOT_WRITTEN);
    const plan = await chain.start(await chain.preview("orders", DAY, DOWNSTREAM));
    const finish = await chain.begin(`orders ${DAY}`);
    await plan.post("stop");
    await finish();
    expect([await chain.at("load", DAY).verdict(), await chain.alerted()]).toEqual([
      "not_started/upstream_done",
      ["orders"],
    ]);
  });

  test("takes over from a start that is still waiting, which leaves no stop behind", async () => {
    const chain = await newChain(server, { orders: DAILY, load: { ...DAILY, needs: ["orders"], graceSeconds: 0 } });
    await chain.at("orders", DAY).record({ status: "failed" });
    await chain.at("orders", DAY).answer(NOT_WRITTEN);
    await chain.start(await chain.preview("orders", DAY, DOWNSTREAM));
    expect((await chain.lease("load", DAY, "a")).askAgainSeconds).toBe(1);
    await chain.carryOut(`orders ${DAY}`);
    await expect.poll(chain.ordered).toEqual([`load ${DAY}`]);
    expect((await chain.lease("load", DAY, "a")).refusal.cause).toBe("resuming");
    expect([(await periodsOf(server, chain.name("load"))).length, await chain.alerted()]).toEqual([1, ["orders"]]);
  });

  test("stops at a cap, and then its periods alert", async () => {
    const chain = await stoppedFan({ load: { ...FAN.load, caps: { resumes: 0 } } });
    await chain.at("orders", DAY).answer(NOT_WRITTEN);
    const seen = await chain.preview("orders", DAY, DOWNSTREAM);
    expect(seen.steps[1].blockers).toEqual(["cap_resumes"]);
    const plan = await chain.start(seen);
    await chain.carryOut(`orders ${DAY}`);
    expect((await plan.reaches("stopped")).stop).toMatchObject({ cause: "blocked", blocker: "cap_resumes" });
    expect([await chain.ordered(), await chain.alerted()]).toEqual([[], ["orders", "load"]]);
  });
});

describe("a backfill", () => {
  test("goes oldest first and one at a time, stops at a failure, and continues from there", async () => {
    const { chain, days, preview } = await missedDays({ overlap: "allow" });
    const plan = await chain.start(await preview());
    expect(await chain.ordered()).toEqual([`export ${days[0]}`]);
    await chain.carryOut(`export ${days[0]}`);
    await chain.carryOut(`export ${days[1]}`, "failed");
    expect((await plan.reaches("stopped")).stop).toMatchObject({ cause: "step_failed", period: days[1] });
    expect([await plan.statuses(), await chain.ordered()]).toEqual([["done", "failed", "waiting"], []]);
    expect((await chain.submit(await preview())).json.code).toBe("conflict");
    expect((await plan.carryOn()).json.detail).toMatch(/needs its own checklist/);

    await chain.at("export", days[1]).answer(NOT_WRITTEN);
    expect((await plan.carryOn()).status).toBe(200);
    await chain.carryOut(`export ${days[1]}`);
    await chain.carryOut(`export ${days[2]}`);
    await plan.reaches("done");
    expect(await plan.statuses()).toEqual(["done", "done", "done"]);
  });

  test("skips a period that a late record shows done, and stops at one that it shows half done", async () => {
    const { chain, days, preview } = await missedDays();
    const plan = await chain.start(await preview());
    await chain.at("export", days[1]).record(DONE);
    await chain.at("export", days[2]).record({ status: "failed" });
    expect(await chain.alerted()).toEqual(["export"]);
    await chain.carryOut(`export ${days[0]}`);
    expect((await plan.reaches("stopped")).stop).toMatchObject({ cause: "new_facts", period: days[2] });
    expect([await plan.statuses(), await chain.ordered()]).toEqual([["done", "skipped", "waiting"], []]);
  });

  test("never answers over what a person has found", async () => {
    const { chain, days, preview } = await missedDays();
    await chain.at("export", days[2]).answer({ was_due: "no" });
    expect(chain.steps(await preview())[2]).toBe("export needs_checklist answered");
    await chain.at("export", days[2]).answer({ was_due: "yes" });
    const plan = await chain.start(await preview());
    await chain.at("export", days[1]).answer({ "done:run": "yes" });
    await chain.carryOut(`export ${days[0]}`);
    expect((await plan.reaches("stopped")).stop).toMatchObject({ cause: "new_question", period: days[1] });
  });

  test("holds a scheduled start only until its running step ends, and lets it go first", async () => {
    const { chain, days, preview } = await missedDays({ overlap: "hold" });
    const plan = await chain.start(await preview());
    const finish = await chain.begin(`export ${days[0]}`);
    const today = dayBefore(0);
    expect(await chain.lease("export", today, "a")).toMatchObject({ granted: false, askAgainSeconds: 1 });
    await finish();
    await expect.poll(async () => (await plan.read()).steps[1].waitsFor).toBe("other_run");
    expect((await chain.lease("export", today, "a")).granted).toBe(true);
    await chain.at("export", today).record(DONE);
    await expect.poll(chain.ordered).toEqual([`export ${days[1]}`]);
  });

  test("that a person stops calls its order back, and one that is cancelled frees its periods", async () => {
    const { chain, preview } = await missedDays();
    const plan = await chain.start(await preview());
    expect((await plan.post("stop")).json).toMatchObject({ status: "stopped", counts: { waiting: 3 } });
    expect(await chain.ordered()).toEqual([]);
    expect((await plan.post("cancel")).json).toMatchObject({ status: "cancelled", counts: { cancelled: 3 } });
    expect([(await plan.post("cancel")).status, await chain.alerted()]).toEqual([409, []]);
    expect(chain.steps(await preview())).toEqual(Array(3).fill("export run missed"));
  });

  test("of days from before the jobs were watched makes them, and takes each day through the whole chain", async () => {
    const chain = await newChain(server, { extract: DAILY, load: { ...DAILY, needs: ["extract"] } });
    const seen = await chain.preview("extract", "2026-03-01", { to: "2026-03-02", ...DOWNSTREAM });
    expect(chain.steps(seen)).toEqual(["extract", "load", "extract", "load"].map((job) => `${job} run new`));
    const plan = await chain.start(seen);
    await chain.carryOut("extract 2026-03-01");
    await chain.carryOut("load 2026-03-01");
    await plan.post("cancel");
    expect(await chain.at("load", "2026-03-02").verdict()).toBe("closed/no_runs");
    expect(await chain.alerted()).toEqual([]);
  });

  test("uses a Yes only for the steps that it was asked about", async () => {
    const chain = await newChain(server, { extract: since(4), load: { ...since(4), needs: ["extract"] } });
    const [first, second, third] = [4, 3, 2].map(dayBefore) as [string, string, string];
    await chain.at("extract", first).post("/closures", { as: "skipped" });
    const plan = await chain.start(await chain.preview("extract", first, { to: third, ...DOWNSTREAM }));
    await chain.at("extract", third).post("/closures", { as: "skipped" });
    for (const step of [`load ${first}`, `extract ${second}`, `load ${second}`]) await chain.carryOut(step);
    expect((await plan.reaches("stopped")).stop).toMatchObject({ cause: "new_question", period: third });
  });

  test("runs the days that a person asks for, though a later success would cover them", async () => {
    const chain = await newChain(server, { export: { ...DAILY, catchUp: "latest" } });
    await chain.at("export", DAY).record(DONE);
    await chain.start(await chain.preview("export", "2026-09-01", { to: "2026-09-02" }));
    expect(await chain.ordered()).toEqual(["export 2026-09-01"]);
  });

  test("that is continued just as its last step fails runs that step again", async () => {
    const stages = [{ name: "fetch", kind: "input" }];
    const { chain, days, preview } = await missedDays({ stages });
    const plan = await chain.start(await preview());
    const finish = await chain.begin(`export ${days[0]}`);
    await plan.post("stop");
    await finish("failed");
    await plan.carryOn();
    expect(await chain.ordered()).toEqual([`export ${days[0]}`]);
  });

  test("asks a job's own checks once, and hands the latest variables on to each order", async () => {
    const { chain, days, preview } = await missedDays({ checks: [{ id: "quota", question: "Is there quota left?" }] });
    const seen = await preview();
    expect(seen.checklist.at(-1)).toMatchObject({ kind: "custom", check: { id: "quota" }, steps: 3 });
    const plan = await chain.start(seen, { latestEnv: true });
    await chain.carryOut(`export ${days[0]}`);
    await expect.poll(async () => (await plan.read()).steps[1].order?.latestEnv).toBe(true);
  });

  test("stops once the person who confirmed it is removed", async () => {
    const { chain, days, preview } = await missedDays();
    const person = await server.person("responder");
    const plan = await chain.start(await preview(), {}, person.token);
    await server.ok("DELETE", `/users/${person.id}`);
    await chain.carryOut(`export ${days[0]}`);
    expect((await plan.reaches("stopped")).stop.cause).toBe("confirmer_gone");
  });

  test.for([
    [{ from: "2026-10-05", to: "2026-10-01" }, 400, /backwards/],
    [{ from: "2026-02-30", to: "2026-10-01" }, 400, /is not a period of .* named like/],
    [{ from: "1990-01-01", to: "2026-10-01" }, 400, /at most 2000 steps/],
    [{ job: "no such job", from: DAY, to: DAY }, 404, /no job named/],
  ] as const)("refuses %j", async ([range, status, cause]) => {
    const chain = await newChain(server, { export: DAILY });
    const request = { job: chain.name("export"), ...range };
    for (const answer of [
      await server.api("GET", "/plans/preview", { query: request }),
      await server.api("POST", "/plans", { body: { ...request, revision: "any", reason: "test" } }),
    ])
      expect([answer.status, answer.json.detail]).toEqual([status, expect.stringMatching(cause)]);
    expect(await chain.ordered()).toEqual([]);
  });

  describe("after a day", () => {
    const clock = testClock();
    const later = useServer({ clock });

    test("has waited all that day for a step that is run by hand", async () => {
      const { preview, chain } = await missedDays({ resume: { via: "manual" } }, later);
      const plan = await chain.start(await preview());
      const { confirmation, steps } = await plan.read();
      expect(steps[0].order.expiresAt).toBe(confirmation.lapsesAt);
    });

    test("asks again", async () => {
      const { chain, days, preview } = await missedDays(
        { silenceSeconds: 200_000, maxDurationSeconds: 200_000 },
        later,
      );
      const plan = await chain.start(await preview());
      const finish = await chain.begin(`export ${days[0]}`);
      await clock.skip(86_500);
      // A pass that began before the jump would give the next step a request that has expired already.
      const health = async (): Promise<any> => (await fetch(`${later.url}/api/health`)).json();
      const lastPassAt = async () => Date.parse((await health()).watcher.lastPassAt);
      await expect.poll(lastPassAt).toBeGreaterThan(clock.now() - 3_600_000);
      await finish();
      expect((await plan.reaches("stopped")).stop.cause).toBe("answers_lapsed");
      await plan.carryOn();
      await expect.poll(chain.ordered).toEqual([`export ${days[1]}`]);
    });
  });
});

describe("a period that is run ahead of its time", () => {
  const clock = testClock(Date.parse(`${DAY}T12:00:00Z`));
  const clocked = useServer({ clock });

  test("has a question of its own, and its scheduled start is then refused with no alert", async () => {
    const chain = await newChain(clocked, { export: { ...DAILY, graceSeconds: 300 } });
    const tomorrow = "2026-10-03";
    const seen = await chain.preview("export", tomorrow);
    expect(seen.checklist.map(({ item }: any) => item)).toContain("early_wanted");
    await chain.start(seen);
    await chain.carryOut(`export ${tomorrow}`);
    await clock.set(Date.parse(tomorrow));
    const start = { job: chain.name("export"), runId: "cron" };
    expect((await clocked.ok("POST", "/leases", { body: start })).refusal.cause).toBe("done");
    expect([(await periodsOf(clocked, start.job)).length, await chain.alerted()]).toEqual([1, []]);
  });
});

describe("Run now", () => {
  test("runs the present period, and after that an extra one, which has a question of its own", async () => {
    const chain = await newChain(server, { export: DAILY, report: { ...DAILY, needs: ["export"] } });
    const first = await chain.preview("export", "");
    expect(chain.steps(first)).toEqual(["export run new"]);
    await chain.start(first);
    await chain.carryOut(`export ${first.from}`);

    const extra = await chain.preview("export", "", DOWNSTREAM);
    expect(extra.from).toMatch(/T.*Z$/);
    expect(extra.checklist.map(({ item }: any) => item)).toContain("extra_safe");
    const plan = await chain.start(extra);
    expect(await chain.ordered()).toEqual([`export ${extra.from}`]);
    await chain.carryOut(`export ${extra.from}`);
    await chain.carryOut(`report ${extra.from}`);
    await plan.reaches("done");
    expect(await chain.alerted()).toEqual([]);
  });
});

test("a run that was asked for and that its host declines is a stop with an alert, until the plan is cancelled", async () => {
  const chain = await newChain(server, { export: {}, report: { needs: ["export"] } });
  const seen = await chain.preview("export", "", DOWNSTREAM);
  const plan = await chain.start(seen);
  const { id } = (await plan.read()).steps[0].order;
  const { claim } = await server.ok("POST", `/orders/${id}/claim`, { body: { agent: "test" } });
  await server.ok("POST", `/orders/${id}/decline`, { body: { claim, reason: "No such folder." } });
  expect((await plan.reaches("stopped")).stop.cause).toBe("not_started");
  const verdicts = () => Promise.all(["export", "report"].map((job) => chain.at(job, seen.from).verdict()));
  expect(await verdicts()).toEqual(["not_started/requested", "not_started/upstream_stopped"]);
  expect(await chain.alerted()).toEqual(["export"]);

  await chain.at("export", seen.from).answer({ "done:run": "cannot_tell" });
  expect((await plan.carryOn()).json.detail).toMatch(/needs its own checklist/);
  await plan.post("cancel");
  expect(await verdicts()).toEqual(["closed/no_runs", "closed/no_runs"]);
});

describe("a redo", () => {
  async function greenLine() {
    const chain = await newChain(server, { load: {}, report: { needs: ["load"] } });
    await chain.at("load", DAY).record(DONE);
    await chain.at("report", DAY).record(DONE);
    return chain;
  }

  test("waits for a lead, repeats the period and what was built on it, and alerts nobody", async () => {
    const chain = await greenLine();
    const [responder, lead] = [await server.person("responder"), await server.person("lead")];
    expect(chain.steps(await chain.preview("load", DAY, DOWNSTREAM))).toEqual(["load skip done", "report skip done"]);
    const seen = await chain.preview("load", DAY, { ...DOWNSTREAM, redo: "true" });
    expect((await chain.submit(seen, {}, responder.token)).status).toBe(403);
    const plan = await chain.start(seen, { askLead: true, confirmed: [] }, responder.token);
    expect((await plan.carryOn(responder.token)).status).toBe(403);
    expect([await chain.at("load", DAY).verdict(), await chain.ordered()]).toEqual(["ok/reported", []]);

    await plan.carryOn(lead.token);
    expect(await chain.at("report", DAY).verdict()).toBe("unknown/disputed");
    await chain.carryOut(`load ${DAY}`);
    await expect.poll(chain.ordered).toEqual([`report ${DAY}`]);
    await plan.post("stop");
    await plan.carryOn(lead.token);
    expect(await chain.ordered()).toEqual([`report ${DAY}`]);
    await chain.carryOut(`report ${DAY}`);
    await plan.reaches("done");
    for (const job of ["load", "report"]) expect(await chain.at(job, DAY).verdict()).toBe("ok/reported");
    expect(await chain.at("report", DAY).history()).toContain("repeat.allowed");
    expect(await chain.alerted()).toEqual([]);
  });

  test("of one job alone takes the green from what was built on it, even if a person had closed that", async () => {
    const chain = await greenLine();
    await chain.at("report", DAY).post("/disputes");
    await chain.at("report", DAY).post("/closures", { as: "by_hand" });
    await chain.start(await chain.preview("load", DAY, { redo: "true" }));
    await chain.carryOut(`load ${DAY}`);
    expect((await chain.at("report", DAY).decision()).state).toBe("unknown");

    await chain.start(await chain.preview("report", DAY, { redo: "true" }));
    await chain.carryOut(`report ${DAY}`);
    expect(await chain.at("report", DAY).verdict()).toBe("ok/reported");
  });

  test("that is cancelled leaves its periods in doubt, and still alerts nobody", async () => {
    const chain = await greenLine();
    const plan = await chain.start(await chain.preview("load", DAY, { ...DOWNSTREAM, redo: "true" }));
    await plan.post("cancel");
    for (const job of ["load", "report"]) expect(await chain.at(job, DAY).verdict()).toBe("unknown/disputed");
    expect(await chain.alerted()).toEqual([]);
  });
});
