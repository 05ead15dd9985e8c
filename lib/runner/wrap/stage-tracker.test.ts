import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { Report } from "@/lib/rules/decision/report";
import type { Stage } from "@/lib/rules/decision/stages";
import type { RunReporter } from "@/lib/runner/reporting/run-reporter";
import type { RunPlan } from "@/lib/runner/stages/run-plan";
import type { CommandEnd } from "@/lib/runner/system/run-command";
import { MarkedReport, StageTracker } from "./stage-tracker";

const CLEAN_END: CommandEnd = { how: "exited", code: 0 };
const STAGES: Stage[] = [
  { name: "fetch", kind: "input" },
  { name: "save", kind: "save" },
  { name: "archive", kind: "save" },
];

async function beginAt(firstStage: number) {
  const folder = mkdtempSync(path.join(tmpdir(), "stage-walk-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const report = new MarkedReport(path.join(folder, "report.jsonl"));
  const known: Report = {};
  const reused = STAGES.slice(0, firstStage).map(({ name }) => name);
  const plan = { job: { stages: STAGES, wrapped: { skips: true } }, period: "2026-10-02", reused };
  const reporter = { learn: (facts: Report) => Object.assign(known, facts), mayStart: async () => null };
  const tracker = new StageTracker(plan as unknown as RunPlan, reporter as unknown as RunReporter, report, null);
  await tracker.begin();
  return { tracker, known, file: report.file };
}

test("a resume skips the stages before its first, and finishes the rest", async () => {
  const { tracker } = await beginAt(1);
  expect([await tracker.mark("fetch"), await tracker.mark("save"), await tracker.mark("archive")]).toEqual([
    "skip",
    "go",
    "go",
  ]);
  expect(await tracker.finish(CLEAN_END)).toEqual({ status: "succeeded" });
});

test("a resume that exits with 0 at a skipped mark has not finished", async () => {
  const { tracker, known } = await beginAt(2);
  expect(await tracker.mark("fetch")).toBe("skip");
  expect(await tracker.finish(CLEAN_END)).toMatchObject({
    status: "failed",
    reason: expect.stringContaining('without announcing "archive"'),
  });
  expect(known.lastStage).toBeUndefined();
});

test("a resume that leaves out its first stage is ended at the next mark", async () => {
  const { tracker, known } = await beginAt(1);
  expect([await tracker.mark("fetch"), await tracker.mark("archive")]).toEqual(["skip", null]);
  expect(await tracker.finish(CLEAN_END)).toMatchObject({ status: "failed", failedStage: "save" });
  expect(known.lastStage).toBeUndefined();
});

test("a note that is not UTF-8 does not damage the next stage's report", async () => {
  const { tracker, file } = await beginAt(0);
  appendFileSync(file, Buffer.from('{"note":"données reçues"}\n', "latin1"));
  expect([await tracker.mark("save"), await tracker.mark("archive")]).toEqual(["go", "go"]);
});
