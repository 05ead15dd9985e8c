import { expect, test } from "vitest";
import type { Stage } from "@/lib/rules/decision/stages";
import type { CommandEnd } from "@/lib/runner/system/run-command";
import { runSays } from "@/lib/runner/system/run-says";
import { RunProgress } from "./run-progress";
import type { StageReport } from "./stage-report";

type Play = "fails" | "skips" | "empty" | "no rows";

const INPUTS: Partial<Record<Play, StageReport["input"]>> = {
  empty: { rows: 0, emptyConfirmed: true },
  "no rows": { rows: 0 },
};
const SKIPPED: CommandEnd = { how: "nothing_to_do", cause: runSays("guardFalse"), skippedBy: "exit_code" };

/** Runs the stages in turn. Gives those that began, each record on the way, and the last. */
function play(stages: Stage[], plays: Record<string, Play>, reused: string[] = []) {
  const progress = new RunProgress(stages, reused);
  const [began, records] = [[] as string[], [progress.facts()]];
  for (let stage; (stage = progress.nextReady());) {
    const how = plays[stage.name];
    const input = (how && INPUTS[how]) ?? (stage.kind === "input" && !how ? { id: stage.name, rows: 5 } : undefined);
    began.push(stage.name);
    progress.beginTry(stage);
    progress.update({ stage, report: { effects: [], input }, end: null });
    records.push(progress.facts());
    progress.update({
      stage,
      report: { effects: [], input },
      end: how === "skips" ? SKIPPED : { how: "exited", code: 0 },
    });
    progress.end(stage, how === "fails" || how === "no rows");
  }
  return { began, records, last: progress.facts(true) };
}

const TWO_SHOPS: Stage[] = [
  { name: "merge", kind: "save", needs: ["east", "clean"] },
  { name: "east", kind: "input", needs: [] },
  { name: "west", kind: "input", needs: [] },
  { name: "clean", kind: "compute" },
];

test("a failure keeps back what depends on it, and nothing is called skipped before the end", () => {
  const { began, records, last } = play(TWO_SHOPS, { east: "fails" });
  expect(began).toEqual(["east", "west", "clean"]);
  expect(records.map(({ stageStates }) => stageStates?.merge).filter(Boolean)).toEqual([]);
  expect(last.stageStates).toEqual({ merge: "skipped", east: "failed", west: "succeeded", clean: "succeeded" });
});

test("one empty input does not cost the other's rows, and never speaks for the run", () => {
  const { began, records, last } = play(TWO_SHOPS, { west: "empty" });
  expect(began).toEqual(["east", "west", "merge"]);
  expect(last).toMatchObject({ stageStates: { clean: "not_needed" }, notes: [expect.stringContaining('"west"')] });
  expect([...records.slice(1), last].map(({ input }) => input)).toEqual(Array(4).fill({ id: "east", rows: 5 }));
});

test("the run has nothing to do only when every input is empty", () => {
  const { began, last } = play(TWO_SHOPS, { east: "empty", west: "empty" });
  expect([began, last.input]).toEqual([["east", "west"], { rows: 0, emptyConfirmed: true }]);
});

test("an input with no rows stays the run's, whatever ends after it", () => {
  expect(play(TWO_SHOPS, { east: "no rows" }).last.input?.rows).toBe(0);
});

test("a skipExit leaves out all that depends on it", () => {
  const { began, last } = play(TWO_SHOPS, { west: "skips" });
  expect(began).toEqual(["east", "west"]);
  expect(last).toMatchObject({ skippedBy: "exit_code", input: { rows: 0, emptyConfirmed: true } });
});

test("a skipExit is asked again in a resume that would otherwise run what it leaves out", () => {
  const { last } = play(TWO_SHOPS, { east: "fails", west: "skips" });
  expect(last.stageStates).toEqual({ merge: "skipped", east: "failed", west: "skipped", clean: "skipped" });
  expect(last.skippedBy).toBeUndefined();
});

test("a run that has written, or reuses a write, is not one with nothing to do", () => {
  const stages: Stage[] = [...TWO_SHOPS, { name: "copy", kind: "save", needs: ["east"] }];
  for (const reused of [[], ["east", "copy"]]) {
    const { last } = play(stages, { west: "skips" }, reused);
    expect([last.skippedBy, last.input?.emptyConfirmed, last.stageStates?.merge]).toEqual([
      undefined,
      undefined,
      "not_needed",
    ]);
  }
});

test("a line gives its last stage, and no states", () => {
  const line = TWO_SHOPS.map(({ name, kind }) => ({ name, kind }));
  const { began, last } = play(line, { west: "fails" }, ["merge"]);
  expect([began, last]).toEqual([["east", "west"], { lastStage: "east", input: { id: "east", rows: 5 } }]);
});
