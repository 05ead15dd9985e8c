import { expect, test } from "vitest";
import { leaseRefusal } from "./lease";
import { Ledger, NOW, TIMED_OUT, UNSENT, ago, failed, succeeded } from "./testing/ledger";

const restored = (ledger: Ledger) => ledger.act({ kind: "restore", backupAt: ago(60) });

test.each([
  ["a slot within its grace", () => new Ledger({}, { dueAt: NOW })],
  ["a missed slot", () => new Ledger({}, { dueAt: NOW }).wait(9000)],
  ["a stop that wrote nothing", () => new Ledger().record(failed({ failedStage: "fetch" }))],
])("%s may have run since the backup, so it gets no lease and each write is asked about", (_, make) => {
  const ledger = make();
  expect(leaseRefusal(ledger.facts, ledger.decision)).toBeNull();
  expect(restored(ledger).verdict).toEqual(["unknown", "restored"]);
  expect(leaseRefusal(ledger.facts, ledger.decision)).toBe("may_have_written");
  expect(ledger.items).toEqual(expect.arrayContaining(["done:save", "done:notify"]));
});

test("answers from before it are void, and a resume on fresh ones ends the doubt", () => {
  const ledger = new Ledger().record(TIMED_OUT).answer(UNSENT);
  expect([ledger.decision.gate.action, restored(ledger).decision.gate.action]).toEqual(["resume", "locked"]);
  ledger.answer(UNSENT).order("notify").claim().start("b").record({ status: "failed", external: "unknown" }, "b");
  expect(ledger.verdict).toEqual(["saved_not_notified", "delivery_unknown"]);
});

test("a run that goes on, or that succeeded, speaks for itself", () => {
  expect(restored(new Ledger().record({ status: "running" })).verdict).toEqual(["running", "running"]);
  expect(restored(new Ledger({}, { dueAt: NOW })).record(succeeded()).verdict[0]).toBe("ok");
});
