import { expect, test } from "vitest";
import { foldRecords } from "@/lib/rules/decision/fold";
import { tombstoneOf } from "./tombstone";

test.each(["failed", "refused"] as const)("the reason of a %s run does not outlive its records", (status) => {
  const fold = foldRecords([{ report: { status, reason: "account 4711" }, receivedAt: 1, sequence: 1 }]);
  expect(JSON.stringify(fold)).toContain("4711");
  expect(JSON.stringify(tombstoneOf(fold, 1, new Date(2)))).not.toContain("4711");
});
