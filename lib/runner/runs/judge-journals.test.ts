import { expect, test } from "vitest";
import type { Report } from "@/lib/rules/decision/report";
import type { Stage } from "@/lib/rules/decision/stages";
import { judgeJournals } from "./judge-journals";

const LINE: Stage[] = [
  { name: "save", kind: "save" },
  { name: "count", kind: "compute" },
  { name: "send", kind: "external" },
];
const GRAPH: Stage[] = [
  { name: "save", kind: "save", needs: ["count"] },
  { name: "count", kind: "compute", needs: [] },
  { name: "send", kind: "external" },
];

function refusalAfter(report: Report, stagesNow: Stage[]) {
  const entries = [{ number: 1, record: { job: "job", period: "May", runId: "a", ...report } }];
  return judgeJournals([{ runId: "a", file: "", entries, unsent: [] }], stagesNow, "May")?.cause;
}

test("a journal of a line means the same once the job has become a graph", () => {
  const failed: Report = { stages: LINE, status: "failed", lastStage: "save", failedStage: "count" };
  const succeeded: Report = { stages: LINE, status: "succeeded", lastStage: "send" };
  for (const now of [LINE, GRAPH])
    expect([refusalAfter(failed, now), refusalAfter(succeeded, now)]).toEqual(["may_have_written", "done"]);
});

test("a graph's failed run allows another only if no branch may have written", () => {
  const failed = (save: "skipped" | "running" | "succeeded"): Report => ({
    stages: GRAPH,
    status: "failed",
    failedStage: "send",
    stageStates: { count: "succeeded", save, send: "failed" },
    effects: [{ stage: "send", state: "not_done" }],
  });
  for (const now of [LINE, GRAPH]) {
    expect(refusalAfter(failed("skipped"), now)).toBeUndefined();
    expect(refusalAfter(failed("running"), now)).toBe("may_have_written");
    expect(refusalAfter(failed("succeeded"), now)).toBe("may_have_written");
  }
});
