import { expect, test } from "vitest";
import { needsOf } from "@/lib/rules/decision/stage-graph";
import { downstreamOf, movedUp, stageDrafts, stagesOf, withNeeds, without } from "./stage-drafts";

const stage = (name, needs?) => ({ name, kind: "save", ...(needs && { needs }) });
const LINE = stageDrafts([stage("a"), stage("b"), stage("c")]);
const DIAMOND = stageDrafts([stage("top"), stage("left"), stage("right", ["top"]), stage("end", ["left", "right"])]);

function graphOf(drafts) {
  const stages = stagesOf(drafts);
  return Object.fromEntries(stages.map(({ name }) => [name, needsOf(stages, name).sort()]));
}

test("a line is reordered by a move, and says no needs afterwards", () => {
  expect(stagesOf(movedUp(LINE, 2))).toEqual([stage("a"), stage("c"), stage("b")]);
  expect(stagesOf(without(LINE, 0))).toEqual([stage("b"), stage("c")]);
});

test.each([1, 2, 3])("moving stage %i of a graph up changes the list and no need", (at) => {
  const moved = movedUp(DIAMOND, at);
  expect(moved[at - 1].name).toBe(DIAMOND[at].name);
  expect(graphOf(moved)).toEqual(graphOf(DIAMOND));
});

test("a stage that is renamed by way of another's name is still the one that is needed", () => {
  const rename = (drafts, name) => drafts.with(1, { ...drafts[1], name });
  const renamed = rename(rename(rename(DIAMOND, ""), "right"), "right2");
  expect(graphOf(renamed)).toEqual({ top: [], right2: ["top"], right: ["top"], end: ["right", "right2"] });
});

test("what needed a removed stage needs what that one did", () => {
  expect(graphOf(without(DIAMOND, 1))).toEqual({ top: [], right: ["top"], end: ["right", "top"] });
  expect(graphOf(without(DIAMOND, 0))).toEqual({ left: [], right: [], end: ["left", "right"] });
});

test("a need that is changed and put back leaves a line, and a stage cannot need what depends on it", () => {
  const forked = withNeeds(LINE, 2, [0]);
  expect(graphOf(forked)).toEqual({ a: [], b: ["a"], c: ["a"] });
  expect(stagesOf(withNeeds(forked, 2, [1]))).toEqual(stagesOf(LINE));
  expect(downstreamOf(DIAMOND, 1)).toEqual([1, 3]);
});
