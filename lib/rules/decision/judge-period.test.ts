import { describe, expect, test } from "vitest";
import { nextLookAt } from "./freshness";
import {
  ALL_PROVED,
  GOOD_FILE,
  Ledger,
  NOTHING_THERE,
  NOW,
  TIMED_OUT,
  UNSENT,
  ago,
  failed,
  succeeded,
} from "./testing/ledger";

const later = { startedAt: ago(300), lastSeenAt: ago(200) };
const stopped = () => new Ledger().record(TIMED_OUT);

describe("with no run", () => {
  test("it is due until the grace runs out, and the watcher is told when that is", () => {
    const ledger = new Ledger({}, { dueAt: NOW });
    expect(nextLookAt(ledger.facts, ledger.decision, NOW)).toBe(NOW + 300_001);
    expect(ledger.wait(300).verdict).toEqual(["due", "within_grace"]);
    expect(ledger.wait(1).verdict).toEqual(["not_started", "no_start"]);
  });

  test("a slot inside a pause is not missed", () => {
    expect(new Ledger({}, { dueAt: NOW, pausedAtSlot: true }).wait(9000).verdict).toEqual(["paused", "paused"]);
  });

  test("a period whose only start was refused says so", () => {
    expect(new Ledger({}, { dueAt: NOW }).record({ status: "refused" }).wait(301).verdict).toEqual([
      "not_started",
      "start_refused",
    ]);
  });
});

test.each([
  ["a run that is going comes first", TIMED_OUT, { status: "running", ...later }, "running"],
  ["two finished saves", TIMED_OUT, succeeded({ ...later, ...ALL_PROVED }), "duplicate"],
  [
    "a silent run outweighs a success",
    { status: "running", startedAt: ago(9000), lastSeenAt: ago(8000) },
    succeeded(later),
    "silent",
  ],
  ["a success after a save in doubt", failed({ failedStage: "save" }), succeeded(later), "possible_duplicate"],
  ["a later failure that wrote nothing", succeeded(ALL_PROVED), failed({ ...later, failedStage: "fetch" }), "verified"],
  [
    "nothing to do, after a run that saw rows",
    failed({ lastStage: "fetch", input: { rows: 9 } }),
    succeeded({ ...later, input: { emptyConfirmed: true } }),
    "compute_failed",
  ],
] as const)("two runs: %s", (_, first, second, reason) => {
  expect(new Ledger().record(second, "b").record(first, "a").decision.verdict.reason).toBe(reason);
});

describe("orders", () => {
  test("an order is not a success; its run is", () => {
    const ledger = stopped().answer(UNSENT).order();
    expect(ledger.verdict).toEqual(["resuming", "issued"]);
    expect(ledger.claim().start("b").verdict).toEqual(["resuming", "started"]);
    expect(ledger.record({ status: "succeeded", external: "confirmed" }, "b").verdict).toEqual(["ok", "verified"]);
    expect(ledger.facts.orders[0]!.status).toBe("finished");
  });

  test("a third run has the first's input and the second's artifact", () => {
    const ledger = new Ledger().record(failed({ failedStage: "save", input: { id: "first.csv" } }));
    ledger.answer(NOTHING_THERE).order("save").start("b");
    ledger.record({ status: "failed", lastStage: "save", artifact: GOOD_FILE, external: "unknown" }, "b");
    expect(ledger.decision.checklist.items.map(({ answer }) => answer)).toEqual([null, null, null, null]);
    expect(ledger.answer(UNSENT).decision.gate.fromStage).toBe("notify");
    const third = ledger.order().start("c").decision.runs.at(-1);
    expect(third).toMatchObject({
      input: { id: "first.csv" },
      artifact: GOOD_FILE,
      reused: ["fetch", "aggregate", "save"],
    });
  });

  test("a silent run that speaks again cancels the order and voids the answers", () => {
    const ledger = new Ledger().record({ status: "running", startedAt: ago(9000), lastSeenAt: ago(8000) });
    ledger
      .answer(NOTHING_THERE)
      .order()
      .record({ status: "running", lastSeenAt: ago(0) });
    expect(ledger.facts.orders[0]!.status).toBe("cancelled");
    expect(ledger.wait(3601).decision.checklist.items.map(({ voided }) => voided)).toEqual(Array(4).fill("new_facts"));
  });

  test("an order that nobody starts expires, and replaces nothing", () => {
    const ledger = stopped().answer(UNSENT).order().wait(7201);
    expect([ledger.facts.orders[0]!.status, ...ledger.verdict]).toEqual([
      "expired",
      "saved_not_notified",
      "delivery_unknown",
    ]);
    expect(ledger.decision.caps.resumes.used).toBe(0);
  });

  test("a claim that falls silent counts as a silent run, until a later order starts", () => {
    const ledger = stopped().answer(UNSENT).order().claim().wait(61);
    expect([ledger.facts.orders[0]!.status, ...ledger.verdict, ledger.decision.gate.action]).toEqual([
      "unknown",
      "unknown",
      "silent",
      "locked",
    ]);
    ledger.answer(UNSENT).order().start("b").record({ status: "succeeded", external: "confirmed" }, "b");
    expect(ledger.verdict).toEqual(["ok", "verified"]);
  });

  test("a replaced run that reports again counts again, but its reused save is no duplicate", () => {
    const ledger = stopped()
      .answer(UNSENT)
      .order()
      .start("b")
      .record({ status: "succeeded", external: "confirmed" }, "b");
    expect(ledger.record({ lastSeenAt: ago(0), external: "not_done" }).verdict).toEqual(["ok", "verified"]);
    expect(ledger.record({ lastSeenAt: ago(0), lastStage: "notify", external: "confirmed" }).verdict).toEqual([
      "unknown",
      "duplicate",
    ]);
  });

  test("a plain rerun after a resume is a duplicate of the reused save", () => {
    const ledger = stopped().answer(UNSENT).order().start("b").record({ status: "failed", external: "not_done" }, "b");
    expect(ledger.record({ status: "succeeded" }, "c").verdict).toEqual(["unknown", "duplicate"]);
  });

  test("a resume that went through a reused save again is not taken for a clean one", () => {
    const ledger = stopped()
      .answer(UNSENT)
      .order()
      .start("b")
      .record({ lastStage: "fetch" }, "b")
      .record({ status: "succeeded", ...ALL_PROVED }, "b");
    expect(ledger.decision.deciding!.contradictions).toEqual([{ code: "order_not_followed", subject: "save" }]);
  });
});

describe("a closed period", () => {
  test.each([
    ["the same failure told again", "a", { ...TIMED_OUT, lastSeenAt: ago(1) }, "closed"],
    ["a later run that wrote nothing", "b", failed({ ...later, failedStage: "fetch" }), "closed"],
    ["a refused start", "b", { status: "refused" }, "closed"],
    ["a live run", "b", { status: "running" }, "running"],
    ["a write that was not known", "a", { lastSeenAt: ago(1), external: "confirmed" }, "saved_not_notified"],
  ] as const)("after %s", (_, runId, report, state) => {
    expect(stopped().close("skipped").record(report, runId).decision.verdict.state).toBe(state);
  });
});

describe("reviews", () => {
  test("a person's verification lasts until the facts change", () => {
    const ledger = new Ledger().record(succeeded()).act({ kind: "verification" });
    expect(ledger.verdict).toEqual(["ok", "verified"]);
    expect(ledger.record({ lastSeenAt: ago(1), artifact: { location: "other.csv" } }).verdict).toEqual([
      "ok",
      "reported",
    ]);
  });

  test("a dispute asks about every write, outlasts more records, and ends with a resume", () => {
    const ledger = new Ledger()
      .record(succeeded({ artifact: GOOD_FILE }))
      .act({ kind: "dispute", reason: "never came" });
    expect(ledger.record({ lastSeenAt: ago(1), input: { rows: 4 } }).verdict).toEqual(["unknown", "disputed"]);
    ledger.answer(UNSENT).order().start("b").record({ status: "succeeded", external: "confirmed" }, "b");
    expect(ledger.verdict).toEqual(["ok", "verified"]);
  });
});
