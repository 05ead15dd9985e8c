import { describe, expect, test } from "vitest";
import { DAILY, dayBefore, newChain, since } from "../support/chain";
import { testClock } from "../support/clock";
import { useSharedServer } from "../support/shared-server";
import { ago, useServer } from "../support/stops";

const server = useSharedServer();
const DAY = "2026-10-02";
const LINE = { extract: {}, load: { needs: ["extract"] }, report: { needs: ["load"] } };
const POLLER = { stages: [{ name: "run", kind: "save", repeatSafe: "same_result" }], catchUp: "latest" };
const FAILED = { status: "failed" };
const DONE = { status: "succeeded" };
const NOT_WRITTEN = { not_running: "yes", "done:run": "no" };

describe("a job's needs", () => {
  test("may name no unknown job and close no circle, and a refused change leaves the job as it was", async () => {
    const chain = await newChain(server, LINE);
    for (const [needs, cause] of [
      [["report"], /circle: extract \S+ → report \S+ → load \S+ → extract/],
      [["extract"], /circle/],
      [["nobody"], /no job named "nobody/],
    ] as const) {
      const { status, json } = await chain.define("extract", { needs: [...needs] });
      expect([status, json.errors[0].path]).toEqual([400, "needs"]);
      expect(json.detail).toMatch(cause);
    }
    expect((await server.ok("GET", chain.at("extract", DAY).jobPath)).needs).toEqual([]);
  });

  test("cannot be made a circle by two changes at once", async () => {
    const chain = await newChain(server, { a: {}, b: {} });
    const answers = await Promise.all([chain.define("a", { needs: ["b"] }), chain.define("b", { needs: ["a"] })]);
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(1);
  });

  test("change for a job token only once a person accepts", async () => {
    const chain = await newChain(server, LINE);
    const { json } = await chain.define("load", { waitSeconds: 5 }, await server.jobToken());
    expect(json).toMatchObject({
      needs: [chain.name("extract")],
      pendingChange: { change: { needs: [], waitSeconds: 5 } },
    });
  });
});

describe("a start", () => {
  test("is refused behind a stop, which alone alerts, and alerts itself once nothing else will run it", async () => {
    const chain = await newChain(server, LINE);
    await chain.at("extract", DAY).record(FAILED);
    for (const job of ["load", "report"]) {
      expect(await chain.lease(job, DAY)).toMatchObject({ granted: false, refusal: { cause: "upstream_stopped" } });
      expect(await chain.at(job, DAY).verdict()).toBe("not_started/upstream_stopped");
    }
    expect(await chain.alerted()).toEqual(["extract"]);
    expect((await chain.at("extract", DAY).decision()).waitingJobs).toEqual(["load", "report"].map(chain.name));
    const { gate } = await chain.at("load", DAY).answer(NOT_WRITTEN);
    expect(gate).toMatchObject({ action: "locked", blockers: [{ code: "upstream_not_done" }] });

    await chain.at("extract", DAY).answer(NOT_WRITTEN);
    await chain.at("extract", DAY).post("/resumes", { fromStage: "run" });
    const finish = await chain.begin(`extract ${DAY}`);
    expect(await chain.alerted()).toEqual(["extract"]);
    await finish();
    expect(await chain.at("load", DAY).verdict()).toBe("not_started/upstream_done");
    expect(await chain.alerted()).toEqual(["extract", "load"]);
  });

  test("waits for an upstream that is running, and then runs under the same run ID", async () => {
    const chain = await newChain(server, LINE);
    await chain.lease("extract", DAY, "a");
    for (let asked = 0; asked < 2; asked++)
      expect(await chain.lease("load", DAY, "a")).toMatchObject({ granted: false, askAgainSeconds: 1 });
    expect(await chain.at("load", DAY).records()).toHaveLength(1);
    await chain.at("extract", DAY).record(DONE);
    expect(await chain.at("load", DAY).verdict()).toBe("due/waiting");
    expect((await chain.lease("load", DAY, "a")).granted).toBe(true);
    await chain.at("load", DAY).record({ ...DONE, startedAt: ago(600) });
    expect(await chain.at("load", DAY).verdict()).toBe("ok/reported");
    expect(await chain.alerted()).toEqual([]);
  });

  test("that has waited in vain is a stop of its own, also if it never asks again", async () => {
    const chain = await newChain(server, { extract: {}, load: { needs: ["extract"], waitSeconds: 1 } });
    await chain.lease("extract", DAY);
    await chain.lease("load", DAY, "a");
    await expect.poll(chain.alerted).toEqual(["load"]);
    expect((await chain.lease("load", DAY, "a")).askAgainSeconds).toBeUndefined();
    expect(await chain.at("load", DAY).verdict()).toBe("not_started/upstream_late");
  });

  test("behind a skipped period is a stop of its own, which a person can resume by vouching for its input", async () => {
    const chain = await newChain(server, LINE);
    await chain.at("extract", DAY).record(FAILED);
    await chain.lease("load", DAY);
    await chain.at("extract", DAY).post("/closures", { as: "skipped" });
    const load = chain.at("load", DAY);
    expect([await load.verdict(), await chain.alerted()]).toEqual([
      "not_started/upstream_skipped",
      ["extract", "load"],
    ]);
    expect((await load.answer(NOT_WRITTEN)).gate.waitingFor).toEqual(["upstream_ready"]);
    await load.answer({ upstream_ready: "yes" });
    await load.post("/resumes", { fromStage: "run" });
    await chain.carryOut(`load ${DAY}`);
    expect(await load.verdict()).toBe("ok/reported");
  });

  test("that is held alerts by itself where the stop before it pages nobody", async () => {
    const chain = await newChain(server, { ...LINE, extract: { alerts: "summary" } });
    await chain.at("extract", DAY).record(FAILED);
    await chain.lease("load", DAY);
    await chain.lease("report", DAY);
    expect(await chain.alerted()).toEqual(["load"]);
  });

  test("needs the latest run of a job whose periods are named after its runs", async () => {
    const chain = await newChain(server, LINE);
    await chain.at("extract", "run-1").record({ ...DONE, runId: "run-1", startedAt: ago(90) });
    await chain.at("extract", "run-2").record({ ...FAILED, runId: "run-2", startedAt: ago(60) });
    expect((await chain.lease("load", "run-7")).refusal.message).toMatch(/for run-2, which has stopped/);
  });

  test("is not let through by yesterday's period of a job that names its periods alike", async () => {
    const chain = await newChain(server, LINE);
    await chain.at("extract", "2026-10-01").record(DONE);
    await chain.at("extract", "2026-10-01T12:00:00Z").record(DONE);
    expect((await chain.lease("load", DAY)).refusal.cause).toBe("upstream_not_done");
  });

  test("waits where its upstream only found its lock held", async () => {
    const chain = await newChain(server, LINE);
    await chain.at("extract", DAY).record({ ...DONE, input: { rows: 0, emptyConfirmed: true }, skippedBy: "lock" });
    expect((await chain.lease("load", DAY)).askAgainSeconds).toBe(1);
  });

  test("waits out a poller's one failure, of which nobody is told", async () => {
    const chain = await newChain(server, { ...LINE, extract: { ...POLLER, alertAfter: 3 } });
    await chain.at("extract", "r1").record({ ...FAILED, runId: "r1", startedAt: ago(60) });
    expect((await chain.lease("load", DAY, "a")).askAgainSeconds).toBe(1);
    await chain.at("extract", "r2").record({ ...DONE, runId: "r2" });
    expect([(await chain.lease("load", DAY, "a")).granted, await chain.alerted()]).toEqual([true, []]);
  });

  test("that has waited keeps its place behind its job's other starts, oldest first", async () => {
    const chain = await newChain(server, { extract: DAILY, load: { ...DAILY, needs: ["extract"], overlap: "hold" } });
    const days = ["2026-10-01", DAY] as const;
    for (const day of days) await chain.lease("load", day, day);
    for (const day of days) await chain.at("extract", day).record(DONE);
    const asks = async (day: string) => (await chain.lease("load", day, day)).askAgainSeconds ?? "runs";
    expect([await asks(DAY), await asks(days[0]), await asks(DAY)]).toEqual([1, "runs", 1]);
    await chain.at("load", days[0]).record({ ...DONE, runId: days[0] });
    expect((await chain.lease("load", DAY, DAY)).granted).toBe(true);
  });

  describe("that has waited, and is then in line behind a long run of its own job", () => {
    const clock = testClock();
    const later = useServer({ clock });

    test("alerts only once it has waited there for as long as it may", async () => {
      const load = { needs: ["extract"], overlap: "hold", graceSeconds: 60, silenceSeconds: 86_400 };
      const chain = await newChain(later, {
        extract: { overlap: "allow" },
        load: { ...load, maxDurationSeconds: 86_400 },
      });
      const days = ["2026-10-01", DAY] as const;
      for (const day of days) await chain.lease("extract", day, `extract ${day}`);
      for (const day of days) await chain.lease("load", day, day);
      for (const day of days) await chain.at("extract", day).record({ ...DONE, runId: `extract ${day}` });
      const asks = async (day: string) => (await chain.lease("load", day, day)).askAgainSeconds ?? "ends its wait";
      expect([await asks(days[0]), await asks(DAY)]).toEqual(["ends its wait", 1]);

      await clock.skip(600);
      expect([await asks(DAY), await chain.at("load", DAY).verdict()]).toEqual([5, "due/waiting"]);
      expect(await chain.alerted()).toEqual([]);

      await clock.skip(3100);
      await expect.poll(chain.alerted).toEqual(["load"]);
      expect(await chain.at("load", DAY).verdict()).toBe("not_started/start_refused");
    });

    test("and dies there alerts, and the start behind it still runs", async () => {
      const chain = await newChain(later, { extract: { overlap: "allow" }, load: { needs: ["extract"] } });
      const [first, dead, last] = ["2026-09-30", "2026-10-01", DAY] as const;
      const days = [first, dead, last];
      for (const day of days) await chain.lease("extract", day, `extract ${day}`);
      for (const day of days) await chain.lease("load", day, day);
      for (const day of days) await chain.at("extract", day).record({ ...DONE, runId: `extract ${day}` });
      for (const day of days) await chain.lease("load", day, day);
      await chain.at("load", first).record({ ...DONE, runId: first });
      expect((await chain.lease("load", last, last)).refusal.period).toBe(dead);

      await clock.skip(3600);
      expect((await chain.lease("load", last, last)).granted).toBe(true);
      await clock.skip(60);
      await expect.poll(chain.alerted).toEqual(["load"]);
      expect(await chain.at("load", dead).verdict()).toBe("not_started/start_refused");
    });
  });

  test("needs the slot that its upstream had then, though that job's time has been moved since", async () => {
    const at = (cron: string) => ({ schedule: { cron, timeZone: "UTC" }, since: `${dayBefore(3)}T00:00:00Z` });
    const chain = await newChain(server, {
      extract: at("0 2 * * *"),
      load: { ...DAILY, ...at("0 6 * * *"), needs: ["extract"] },
    });
    await chain.at("extract", `${dayBefore(2)}T02:00+00:00`).record(DONE);
    await chain.define("extract", at("0 3 * * *"));
    expect((await chain.lease("load", dayBefore(2))).granted).toBe(true);

    const range = { to: `${dayBefore(2)}T02:00+00:00` };
    const seen = await chain.preview("extract", `${dayBefore(3)}T02:00+00:00`, range);
    expect(chain.steps(seen)).toEqual(["extract run missed", "extract skip done"]);
  });
});

test("a resume is called back if what it needs stops before it starts", async () => {
  const chain = await newChain(server, LINE);
  await chain.at("extract", DAY).record(DONE);
  const load = chain.at("load", DAY);
  await load.record(FAILED);
  await load.answer(NOT_WRITTEN);
  await load.post("/resumes", { fromStage: "run" });
  await chain.at("extract", DAY).post("/disputes");
  await expect(chain.begin(`load ${DAY}`)).rejects.toThrow(/upstream_changed/);
});

test("starts that never came are put down to the first job that missed its own", async () => {
  const chain = await newChain(server, { extract: since(2), load: { ...since(2), needs: ["extract"] } });
  expect(await chain.at("extract", dayBefore(1)).verdict()).toBe("not_started/no_start");
  expect(await chain.at("load", dayBefore(1)).verdict()).toBe("not_started/upstream_stopped");
});

describe("a job that takes no lease", () => {
  test("is not green if it ran behind a stop, and alerts once that stop is mended", async () => {
    const chain = await newChain(server, LINE);
    await chain.at("extract", DAY).record(FAILED);
    await chain.at("load", DAY).record(DONE);
    await chain.at("report", DAY).record(DONE);
    expect(await chain.at("report", DAY).verdict()).toBe("unknown/stale_input");
    expect(await chain.alerted()).toEqual(["extract"]);

    await chain.at("extract", DAY).post("/closures", { as: "by_hand" });
    expect(await chain.alerted()).toEqual(["extract", "load"]);
    await chain.at("load", DAY).answer({ not_running: "yes", "done:run": "yes" });
    expect((await chain.at("load", DAY).post("/closures", { as: "done" })).status).toBe(201);
    expect(await chain.at("report", DAY).verdict()).toBe("ok/reported");
  });

  test("turns green when a late record shows that its upstream was done in time", async () => {
    const chain = await newChain(server, LINE);
    await chain.at("extract", DAY).record({ status: "running", startedAt: ago(900), lastSeenAt: ago(900) });
    await chain.at("load", DAY).record({ ...DONE, startedAt: ago(300), lastSeenAt: ago(200) });
    expect(await chain.at("load", DAY).verdict()).toBe("unknown/stale_input");
    await chain.at("extract", DAY).record({ ...DONE, lastSeenAt: ago(600) });
    expect([await chain.at("load", DAY).verdict(), await chain.alerted()]).toEqual(["ok/reported", []]);
  });

  test.for([
    ["stale", {}, "unknown/stale_input"],
    ["green if that is a poller", POLLER, "ok/reported"],
  ] as const)("that ran during its upstream's run is %s", async ([, extract, verdict]) => {
    const chain = await newChain(server, { ...LINE, extract });
    await chain.at("extract", DAY).record({ status: "running" });
    await chain.at("load", DAY).record({ ...DONE, startedAt: ago(1) });
    await chain.at("extract", DAY).record(DONE);
    expect(await chain.at("load", DAY).verdict()).toBe(verdict);
  });

  test("is green in an imported sheet that gives starts in order and no ends", async () => {
    const chain = await newChain(server, LINE);
    const rows = ["extract", "load"].map((job, at) => `${chain.name(job)},${DAY},a,succeeded,${DAY}T0${at + 2}:00:00Z`);
    await server.ok("POST", "/imports", { raw: ["job,period,runId,status,startedAt", ...rows].join("\n") });
    expect(await chain.at("load", DAY).verdict()).toBe("ok/reported");
  });

  test("stays green when its upstream's run is only heard of again", async () => {
    const chain = await newChain(server, LINE);
    await chain.at("extract", DAY).record({ ...DONE, lastSeenAt: ago(600) });
    await chain.at("load", DAY).record({ ...DONE, lastSeenAt: ago(500) });
    await chain.at("extract", DAY).record({ notes: ["uploaded its log"], lastSeenAt: ago(1) });
    expect(await chain.at("load", DAY).verdict()).toBe("ok/reported");
  });

  test("keeps the green periods that it had before it needed anything", async () => {
    const chain = await newChain(server, { extract: DAILY, load: DAILY });
    await chain.at("extract", DAY).record(FAILED);
    await chain.at("load", DAY).record(DONE);
    await chain.define("load", { ...DAILY, needs: ["extract"] });
    for (const job of ["extract", "load"]) await chain.at(job, DAY).post("/notes", { text: "Looked at it." });
    expect(await chain.at("load", DAY).verdict()).toBe("ok/reported");
  });
});
