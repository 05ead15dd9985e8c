import { expect, test } from "vitest";
import { toRemember } from "./journal";

function journal(runId: string, status: "failed" | "succeeded", lastSeenAt: string) {
  const record = { job: "report", period: "May", runId, status, lastSeenAt };
  return { runId, file: "", unsent: [], entries: [{ number: 1, record }] };
}

test("of a removed period's runs, the one that ended last is remembered, however their IDs sort", () => {
  const resume = journal("20261002T090000Z-00000000", "succeeded", "2026-10-02T09:00:00.900Z");
  const first = journal("20261002T090000Z-ffffffff", "failed", "2026-10-02T09:00:00.100Z");
  expect(toRemember([resume, first], "May", false)).toEqual(["May", resume.runId, "done"]);
});
