import { expect, test } from "vitest";
import { readAttempt } from "./read-attempt";
import type { Run, RunJob } from "./replies";
import type { FileJob } from "./workflow-file";

const at = (minute: number) => `2026-10-02T03:${String(minute).padStart(2, "0")}:00Z`;
const LATER = Date.parse(at(59));

const stage = (name: string, needs: string[] = [], more = {}): FileJob => ({
  name,
  needs,
  title: name,
  legTitles: [name],
  hasMatrix: false,
  callsWorkflow: false,
  ...more,
});
const FORK = [stage("a"), stage("b", ["a"]), stage("c")];

let lastId = 0;
const job = (name: string, conclusion: string | null, more: Partial<RunJob> = {}): RunJob => ({
  id: ++lastId,
  name,
  conclusion,
  status: conclusion ? "completed" : "in_progress",
  started_at: at(20),
  completed_at: conclusion && at(21),
  html_url: null,
  runner_name: "runner",
  steps: [],
  ...more,
});
const jobs = (...conclusions: string[]) => conclusions.map((conclusion, place) => job("abc"[place]!, conclusion));

function read(
  conclusion: string,
  listed: RunJob[],
  stages: FileJob[] | null = FORK,
  more: Partial<Run> = {},
  now = LATER,
) {
  const times = { created_at: at(0), run_started_at: at(20), updated_at: at(30) };
  const run = {
    id: 1,
    run_number: 1,
    display_title: "Nightly",
    run_attempt: 1,
    status: "completed",
    conclusion,
    ...times,
    ...more,
  } as Run;
  const { status, stageStates, evidence } = readAttempt({ run, jobs: listed, stages, notes: [] }, now);
  return {
    outcome: [status, ...Object.values(stageStates ?? {})].join(" "),
    reruns: evidence.reruns!.map(({ run }, place) => `${evidence.ref.rerunPaths[place]!.replace(/\/\d+/, "")} ${run}`),
  };
}

test.each<[string, RunJob[], string]>([
  ["success", jobs("success", "success", "success"), "succeeded succeeded succeeded succeeded"],
  ["success", jobs("success", "skipped", "skipped"), "succeeded succeeded not_needed not_needed"],
  ["failure", jobs("failure", "skipped", "skipped"), "failed failed skipped not_needed"],
  ["failure", jobs("failure", "success", "success"), "failed failed succeeded succeeded"],
  // With continue-on-error.
  ["success", jobs("failure", "success", "success"), "failed failed succeeded succeeded"],
  ["success", jobs("neutral", "success", "success"), "failed failed succeeded succeeded"],
  ["timed_out", jobs("timed_out", "skipped", "success"), "failed failed skipped succeeded"],
  ["cancelled", jobs("success", "cancelled", "skipped"), "failed succeeded failed skipped"],
  [
    "cancelled",
    [...jobs("success", "success"), job("c", "cancelled", { runner_name: "" })],
    "failed succeeded succeeded skipped",
  ],
  ["skipped", jobs("skipped", "skipped", "skipped"), "failed skipped skipped skipped"],
  ["startup_failure", [], "failed skipped skipped skipped"],
  ["action_required", [], "failed skipped skipped skipped"],
  ["stale", jobs("success", "success", "success"), "unknown succeeded succeeded succeeded"],
  ["neutral", [], "unknown"],
  ["a new word", [], "unknown"],
  // An empty list shows neither that the work was done nor that it was not.
  ["success", [], "unknown"],
  ["failure", [], "failed"],
  ["cancelled", [], "failed"],
])("a run that ends as %s (%#)", (conclusion, listed, outcome) => {
  expect(read(conclusion, listed).outcome).toBe(outcome);
});

test("a run has not ended while its list of jobs may still catch up", () => {
  const lagging = [...jobs("success", "success"), job("c", null)];
  const justAfter = Date.parse(at(31));
  expect(read("success", lagging, FORK, {}, justAfter)).toEqual({
    outcome: "running succeeded succeeded running",
    reruns: [],
  });
  expect(read("success", lagging).outcome).toBe("unknown succeeded succeeded failed");
});

test("a job that a partial rerun has copied is reused, and is rerun if it had failed", () => {
  const copied = job("c", "failure", { started_at: at(1), completed_at: at(2) });
  const { outcome, reruns } = read("failure", [...jobs("success", "success"), copied], FORK, { run_attempt: 2 });
  expect(outcome).toBe("failed succeeded succeeded reused");
  expect(reruns[0]).toBe("runs/rerun-failed-jobs c");
});

test("each of GitHub's reruns is offered with the stages that it runs", () => {
  expect(read("failure", jobs("failure", "skipped", "failure")).reruns).toEqual([
    "runs/rerun-failed-jobs a,b,c",
    "jobs/rerun a,b",
    "jobs/rerun c",
  ]);
  expect(read("failure", jobs("success", "failure", "success")).reruns).toEqual([
    "runs/rerun-failed-jobs b",
    "jobs/rerun a,b",
    "jobs/rerun c",
    "runs/rerun a,b,c",
  ]);
  expect(read("failure", [job("stranger", "failure")])).toEqual({ outcome: "failed", reruns: ["runs/rerun a,b,c"] });
  expect(read("failure", jobs("failure"), null).reruns).toEqual([]);
  expect(read("startup_failure", []).reruns).toEqual([]);
  const rerunsAt = (run_attempt: number) => read("failure", jobs("failure"), [stage("a")], { run_attempt }).reruns;
  expect([rerunsAt(50), rerunsAt(51)]).toEqual([["runs/rerun-failed-jobs a"], []]);
});

test("no rerun is offered that would repeat a leg or a called job that succeeded", () => {
  const withLegs = [stage("a"), stage("b", ["a"], { hasMatrix: true })];
  const legs = [job("b (1)", "success"), job("b (2)", "failure")];
  expect(read("failure", [job("a", "success"), ...legs], withLegs).reruns).toEqual(["runs/rerun-failed-jobs b"]);
  expect(read("failure", [job("a", "failure"), ...legs], withLegs).reruns).toEqual([]);

  const calling = [stage("a", [], { callsWorkflow: true })];
  const called = (started_at: string) => [job("a / load", "failure"), job("a / mail", "success", { started_at })];
  expect(read("failure", called(at(20)), calling).reruns).toEqual(["runs/rerun-failed-jobs a"]);
  expect(read("failure", called(at(21)), calling).reruns).toEqual([]);
});
