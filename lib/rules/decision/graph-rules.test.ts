import { describe, expect, test } from "vitest";
import type { Report, StageState } from "./report";
import { vouchedStages } from "./run-stages";
import { allAfter, circleIn, inWorkingOrder, isLine, needsOf, withDownstream, withUpstream } from "./stage-graph";
import { stageMarks, stopStage } from "./stage-marks";
import { names, type Stage } from "./stages";
import { Ledger, NOW } from "./testing/ledger";
import type { GateFacts, JobRules } from "./types";

const DIAMOND: Stage[] = [
  { name: "fetch", kind: "input" },
  { name: "left", kind: "save" },
  { name: "right", kind: "save", needs: ["fetch"] },
  { name: "join", kind: "external", needs: ["left", "right"] },
];
const changed = (changes: Record<string, Partial<Stage>>) =>
  DIAMOND.map((each) => ({ ...each, ...changes[each.name] }));
const SAFE = { repeatSafe: "same_result" } as const;
const COMPUTE = { kind: "compute" } as const;

/** The states of fetch, left, right and join, of which a dash is unsaid. */
function said(status: Report["status"], states: string, more: Report = {}): Report {
  const words = states.split(" ").flatMap((state, at) => (state === "-" ? [] : [[DIAMOND[at]!.name, state]]));
  return { status, stageStates: Object.fromEntries(words) as Record<string, StageState>, ...more };
}

const LEFT_FAILED = said("failed", "succeeded failed succeeded skipped");
const period = (stages = DIAMOND, facts: Partial<GateFacts> = {}, job: Partial<JobRules> = {}) =>
  new Ledger({ stages, ...job }, facts);
const verdictOf = (ledger: Ledger) => ledger.verdict.join("/");
const marksOf = ({ facts, decision }: Ledger) => stageMarks(facts.job.stages, decision.deciding);

/** Answers all that is asked, as someone would who finds the results of these stages. */
function finding(ledger: Ledger, ...there: string[]): Ledger {
  const open = () => ledger.decision.checklist.items.find(({ answer }) => !answer)?.item;
  for (let item = open(); item; item = open())
    ledger.answer({ [item]: item.startsWith("done:") && !there.includes(item.slice(5)) ? "no" : "yes" });
  return ledger;
}

const gateOf = ({ decision: { gate } }: Ledger) =>
  [gate.action, ...gate.starts.map(({ run }) => run.join("+")), ...gate.blockers.map(({ code }) => code)].join(" ");

test("the graph's helpers keep the job's order, in whatever order it is listed", () => {
  const stages = [{ name: "c", needs: ["b", "取得"] }, { name: "fetch", needs: [] }, { name: "b" }, { name: "d" }];
  expect(needsOf(stages, "c")).toEqual(["fetch", "b"]);
  expect(withUpstream(stages, ["d", "nothing"])).toEqual(["fetch", "b", "d"]);
  expect(withDownstream(stages, ["b"])).toEqual(["c", "b", "d"]);
  expect(allAfter(stages, ["c", "b"])).toEqual(["c", "d"]);
  expect(inWorkingOrder(stages).map(({ name }) => name)).toEqual(["fetch", "b", "c", "d"]);
  expect([isLine(stages), isLine([{ name: "a" }, { name: "b", needs: ["a"] }])]).toEqual([false, true]);
  expect([circleIn(stages), circleIn([{ name: "a", needs: ["b"] }, { name: "b" }])]).toEqual([null, ["a", "b", "a"]]);
});

test.each<[string, Report[], string, string?]>([
  ["all succeeded", [said("succeeded", "succeeded succeeded succeeded succeeded")], "ok/reported"],
  ["all succeeded, with no status", [said(undefined, "succeeded succeeded succeeded succeeded")], "ok/reported"],
  ["the join as the last stage", [{ status: "succeeded", lastStage: "join" }], "ok/reported"],
  ["a branch not taken", [said("succeeded", "succeeded skipped succeeded succeeded")], "ok/reported", "right join"],
  ["one branch as the last stage", [{ status: "succeeded", lastStage: "right" }], "unknown/partial_write"],
  ["a success with a stage unsaid", [said("succeeded", "succeeded - succeeded succeeded")], "unknown/partial_write"],
  ["a success with a failure", [said("succeeded", "succeeded failed succeeded succeeded")], "unknown/partial_write"],
  ["a success with one running", [said("succeeded", "- running - -", { lastStage: "join" })], "unknown/partial_write"],
  [
    "an empty input beside a failure",
    [said("succeeded", "succeeded failed skipped skipped", { input: { rows: 0, emptyConfirmed: true } })],
    "unknown/partial_write",
  ],
  ["a failed input", [said("failed", "failed skipped skipped skipped")], "stopped_at_input/input_failed", ""],
  ["a failed branch", [LEFT_FAILED], "unknown/partial_write", "left right"],
  ["a sibling that was running", [said("failed", "succeeded failed running -")], "unknown/partial_write", "left right"],
  ["a sibling that is unsaid", [{ status: "failed", failedStage: "left" }], "unknown/partial_write", "left right"],
  ["a sibling that was skipped", [said("failed", "succeeded failed skipped -")], "unknown/partial_write", "left"],
  ["a failure after one branch", [{ status: "failed", lastStage: "left" }], "unknown/partial_write", "left right join"],
  ["a failed join", [{ status: "failed", failedStage: "join" }], "saved_not_notified/delivery_unknown"],
  [
    "a join that never began",
    [said("failed", "succeeded succeeded succeeded skipped")],
    "saved_not_notified/not_delivered",
  ],
  ["no word but on the last stage", [said("failed", "- - - skipped")], "unknown/no_detail"],
  [
    "an end that says nothing, after states that may be old",
    [said("running", "succeeded - - -"), { status: "failed" }],
    "unknown/partial_write",
    "left right join",
  ],
  [
    "a failure after which records may be missing",
    [said("running", "failed - - -"), { status: "failed" }],
    "unknown/partial_write",
  ],
  [
    "a failure that its end names",
    [said("running", "running - - -"), { status: "failed", failedStage: "fetch" }],
    "stopped_at_input/input_failed",
  ],
  [
    "a retry that succeeded",
    [said("running", "failed - - -"), said("succeeded", "succeeded succeeded succeeded succeeded")],
    "ok/reported",
  ],
  [
    "states and then a last stage",
    [said("running", "- failed running -"), { status: "succeeded", lastStage: "join" }],
    "ok/reported",
  ],
  [
    "a write that is called skipped after it ran",
    [said("running", "succeeded failed - -"), said("failed", "- skipped skipped skipped")],
    "unknown/partial_write",
    "left",
  ],
  [
    "a stage that the job lacks",
    [{ status: "succeeded", stageStates: { toString: "succeeded" as const } }],
    "unknown/contradiction",
  ],
  ["an operation of a skipped stage", [{ ...LEFT_FAILED, external: "confirmed" }], "unknown/contradiction"],
  ["a reuse of nothing", [said("succeeded", "reused succeeded reused succeeded")], "unknown/contradiction"],
])("a run with %s", (_, records, verdict, written) => {
  const ledger = records.reduce((all, record) => all.record(record), period());
  expect(verdictOf(ledger)).toBe(verdict);
  if (written !== undefined) expect(ledger.decision.deciding?.mayHaveWritten.join(" ")).toBe(written);
});

test("a write behind a sibling of which nothing is said is in doubt too", () => {
  const stages = changed({ left: COMPUTE, right: COMPUTE, join: { needs: ["right"] } });
  const ledger = period(stages).record({ status: "failed", lastStage: "fetch", failedStage: "left" });
  expect(ledger.items).toContain("done:join");
  expect(marksOf(ledger).map(({ progress }) => progress)).toEqual(["finished", "failed", "in_doubt", "in_doubt"]);
  expect(stopStage(marksOf(ledger))?.name).toBe("left");
});

test("the result is not saved while another branch has yet to save", () => {
  const stages = changed({ left: { needs: [] } });
  const ledger = period(stages).record(said("failed", "failed succeeded skipped skipped"));
  expect(verdictOf(ledger)).toBe("unknown/partial_write");
});

test("a run that goes on shows each stage as it has said, and a change of state voids the answers", () => {
  const ledger = period().record(said("running", "succeeded failed running -"));
  expect(marksOf(ledger).map(({ progress }) => progress)).toEqual(["finished", "failed", "running", "not_begun"]);
  finding(ledger.record({ status: "failed" }));
  expect(gateOf(ledger)).toMatch(/^resume/);
  expect(gateOf(ledger.record(said(undefined, "- - - skipped")))).toBe("locked");
});

describe("the gate", () => {
  const cleanedUp = said("failed", "succeeded failed succeeded succeeded");
  const notTaken = said("failed", "succeeded succeeded not_needed failed");
  test.each<[string, Stage[], Report, string[], string]>([
    ["reuses a done sibling", DIAMOND, LEFT_FAILED, ["right"], "resume left+join"],
    [
      "whichever is listed first",
      DIAMOND,
      said("failed", "succeeded succeeded failed -"),
      ["left"],
      "resume right+join",
    ],
    [
      "runs a sibling whose result is missing",
      DIAMOND,
      LEFT_FAILED,
      [],
      "resume fetch+left+right+join left+right+join",
    ],
    ["reuses a failed stage that did write", DIAMOND, LEFT_FAILED, ["left", "right"], "resume join"],
    ["hands off a done join with a branch missing", DIAMOND, { status: "unknown" }, ["right", "join"], "hand_off"],
    ["closes what is all there", DIAMOND, { status: "unknown" }, ["left", "right", "join"], "close"],
    [
      "spares a sibling that only computed, unless asked",
      changed({ right: COMPUTE }),
      LEFT_FAILED,
      [],
      "resume left+join fetch+left+right+join",
    ],
    ["hands off a clean-up that cannot be repeated", DIAMOND, cleanedUp, ["right", "join"], "hand_off"],
    ["even after a stage that writes nothing", changed({ left: COMPUTE }), cleanedUp, ["right", "join"], "hand_off"],
    ["and does not let it vouch for a safe stage", changed({ left: SAFE }), cleanedUp, ["right", "join"], "hand_off"],
    ["runs a safe clean-up again", changed({ join: SAFE }), cleanedUp, ["right"], "resume left+join"],
    ["leaves out a branch that was not taken", DIAMOND, notTaken, ["left"], "resume join"],
    ["unless what it needs runs again", DIAMOND, notTaken, [], "resume left+join fetch+left+right+join"],
    ["and closes without it", DIAMOND, notTaken, ["left", "join"], "close"],
  ])("%s", (_, stages, record, there, expected) => {
    expect(gateOf(finding(period(stages).record(record), ...there))).toBe(expected);
  });

  test("asks nothing of a stage that never began, but hears whoever has found its result", () => {
    const ledger = finding(period().record(LEFT_FAILED), "right");
    expect(ledger.items).toEqual(["not_running", "done:left", "done:right"]);
    expect(gateOf(ledger.answer({ "done:join": "yes" }))).toBe("hand_off");
  });

  test("says what a job that is safe to run again would run", () => {
    const ledger = period(changed({ left: SAFE, right: SAFE, join: SAFE }), {}, { catchUp: "latest" });
    expect(ledger.record(LEFT_FAILED).decision.gate).toMatchObject({ run: [], runIfIdle: ["left", "join"] });
  });

  test("drops an approval when more would run than the lead saw", () => {
    const ledger = finding(
      period(changed({ right: { needs: [] } }), {}, { needsApproval: true }).record(LEFT_FAILED),
      "right",
    );
    expect(gateOf(ledger.approve())).toBe("resume fetch+left+join");
    expect(gateOf(ledger.act({ kind: "repeat", stage: "right", reason: "" }, "lead"))).toBe("locked needs_approval");
  });

  const run = ["left", "join"];
  test.each<[string, Partial<GateFacts>, string[], string]>([
    ["opens for the very stages that are left", { offers: [{ runId: "a", run }] }, ["right"], "resume left+join"],
    ["not for fewer", { offers: [{ runId: "a", run }] }, [], "locked not_offered"],
    ["nor for more", { offers: [{ runId: "a", run }] }, ["left", "right"], "locked not_offered"],
    ["nor without their dependants", { offers: [{ runId: "a", run: ["left"] }] }, ["right"], "locked not_offered"],
    ["nor for another run", { offers: [{ runId: "b", run }, { runId: null }] }, ["right"], "locked not_offered"],
    [
      "for any set with a stage",
      { offers: [{ runId: "a", including: ["fetch"] }] },
      [],
      "resume fetch+left+right+join",
    ],
    ["unless that is done", { offers: [{ runId: "a", including: ["left"] }] }, ["left"], "locked not_offered"],
    ["gives one cause while a retry is to come", { offers: [], queuedAtSource: "retry" }, [], "locked retry_pending"],
  ])("with offers, %s", (_, facts, there, expected) => {
    expect(gateOf(finding(period(DIAMOND, facts).record(LEFT_FAILED), ...there))).toBe(expected);
  });

  test("opens for a missed start only where the system can make one", () => {
    const missed = (offers: GateFacts["offers"]) => gateOf(finding(period(DIAMOND, { offers, dueAt: NOW }).wait(301)));
    expect([missed([]), missed([{ runId: null }])]).toEqual(["locked not_offered", "resume fetch+left+right+join"]);
  });

  test("opens again after an order that led to no run", () => {
    const ledger = finding(period(DIAMOND, { offers: [{ runId: "a", run }] }).record(LEFT_FAILED), "right");
    expect(verdictOf(ledger.order().claim().wait(61))).toBe("unknown/silent");
    expect(gateOf(finding(ledger, "right"))).toBe("resume left+join");
  });
});

describe("the run of an order for left and join", () => {
  const named = { orderId: "order-1" };
  const resumed = (record: Report) => finding(period().record(LEFT_FAILED), "right").order().wait(1).start("b", record);
  test.each<[string, Report, string]>([
    ["tells of those two", said("succeeded", "- succeeded - succeeded", named), "ok/reported"],
    ["calls the others skipped", said("succeeded", "skipped succeeded skipped succeeded"), "ok/reported"],
    ["calls them reused", said("succeeded", "reused succeeded reused succeeded"), "ok/reported"],
    ["calls them succeeded", said("succeeded", "succeeded succeeded succeeded succeeded", named), "ok/reported"],
    [
      "does so without naming the order",
      said("succeeded", "succeeded succeeded succeeded succeeded"),
      "unknown/contradiction",
    ],
    [
      "does so beside a reused one",
      said("succeeded", "reused succeeded succeeded succeeded", named),
      "unknown/contradiction",
    ],
    ["shows nothing of what it reused", said("succeeded", "- succeeded - succeeded"), "unknown/order_unproven"],
    ["runs the sibling", said("failed", "- succeeded running -", named), "unknown/contradiction"],
    ["reuses what it was to run", said("succeeded", "reused reused reused succeeded", named), "unknown/contradiction"],
    ["skips the stage that had failed", said("succeeded", "- skipped - succeeded", named), "unknown/partial_write"],
    ["fails again", { ...named, status: "failed", lastStage: "fetch", failedStage: "left" }, "unknown/partial_write"],
  ])("%s", (_, record, expected) => expect(verdictOf(resumed(record))).toBe(expected));

  test("a branch that was not needed stays so for the next resume", () => {
    const ledger = finding(period().record(said("failed", "succeeded succeeded not_needed failed")), "left");
    ledger.order().start("b", said("failed", "reused reused reused failed", named));
    expect(ledger.decision.deciding).toMatchObject({ reused: ["fetch", "left"], notNeeded: ["right"] });
    expect(gateOf(finding(ledger, "left"))).toBe("resume join");
  });

  test("a stage that was added beside the reused ones is not taken as done", () => {
    const ledger = resumed(said("succeeded", "- succeeded - succeeded", named));
    ledger.facts.runs[1]!.stages = [...DIAMOND, { name: "new", kind: "save", needs: ["fetch"] }];
    expect(verdictOf(ledger)).toBe("unknown/partial_write");
  });
});

describe("a rerun that someone made outside", () => {
  const RERUN = said("succeeded", "reused succeeded reused succeeded");
  const after = (stages: Stage[], ...records: Report[]) =>
    verdictOf(records.reduce((all, record, at) => all.wait(1).record(record, `run-${at}`), period(stages)));
  const safeLeft = changed({ left: SAFE });
  const bothSafe = changed({ left: SAFE, right: SAFE, join: SAFE });
  test.each<[string, Stage[], Report[], string]>([
    ["is no second write of what it reused", safeLeft, [LEFT_FAILED, RERUN], "ok/reported"],
    ["may be one of the stage that had failed", DIAMOND, [LEFT_FAILED, RERUN], "unknown/possible_duplicate"],
    ["is one where it ran all", safeLeft, [LEFT_FAILED, { status: "succeeded" }], "unknown/duplicate"],
    [
      "can follow another",
      safeLeft,
      [LEFT_FAILED, said("failed", "reused failed reused skipped"), RERUN],
      "ok/reported",
    ],
    [
      "cannot reuse what failed",
      bothSafe,
      [said("failed", "succeeded failed failed skipped"), RERUN],
      "unknown/contradiction",
    ],
    [
      "nor what a later run broke",
      bothSafe,
      [LEFT_FAILED, said("failed", "succeeded skipped failed skipped"), RERUN],
      "unknown/contradiction",
    ],
    [
      "nor a result that failed its check",
      bothSafe,
      [{ ...LEFT_FAILED, artifact: { check: "failed" } }, RERUN],
      "unknown/contradiction",
    ],
    [
      "mends nothing by leaving the failed stage out",
      DIAMOND,
      [LEFT_FAILED, said("succeeded", "reused skipped reused succeeded")],
      "unknown/partial_write",
    ],
  ])("%s", (_, stages, records, expected) => expect(after(stages, ...records)).toBe(expected));
});

test("a run keeps its own needs, and takes the job's marks", () => {
  const job = { stages: changed({ left: SAFE }), formerStages: [], confirmed: true };
  expect(vouchedStages(job, DIAMOND)).toBe(job.stages);
  const asLine = vouchedStages(job, changed({ right: { needs: undefined } }));
  expect([needsOf(asLine, "right"), names(asLine.filter(({ repeatSafe }) => repeatSafe))]).toEqual([
    ["left"],
    ["left"],
  ]);
});
