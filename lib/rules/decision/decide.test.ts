import { describe, expect, test } from "vitest";
import type { Stage } from "./stages";
import { ALL_PROVED, Ledger, NOTHING_THERE, NOW, TIMED_OUT, UNSENT, ago, failed, succeeded } from "./testing/ledger";

const stopped = (job = {}, facts = {}) => new Ledger(job, facts).record(TIMED_OUT);
const blockersOf = (ledger: Ledger) => ledger.decision.gate.blockers.map(({ code }) => code);
const voidedOf = (ledger: Ledger) => ledger.decision.checklist.items.map(({ voided }) => voided);
const SAFE_SAVE: Stage[] = [
  { name: "fetch", kind: "input" },
  { name: "save", kind: "save", repeatSafe: "same_result" },
  { name: "notify", kind: "external" },
];

describe("the checklist", () => {
  test.each([
    ["a timed-out send", stopped(), "not_running done:save done:notify resend_allowed"],
    ["once the send is found", stopped().answer({ "done:notify": "yes" }), "not_running done:save done:notify"],
    [
      "a missed start",
      new Ledger({}, { dueAt: NOW }).wait(301),
      "was_due host_ready not_running done:save done:notify resend_allowed",
    ],
    ["a stop at the input", new Ledger().record(failed({ failedStage: "fetch" })), "not_running input_ready"],
    [
      "a later period was saved",
      new Ledger({}, { laterPeriodSaved: true }).record(failed({ failedStage: "fetch" })),
      "not_running input_ready newer_safe",
    ],
    [
      "which is no matter once this one is",
      stopped({}, { laterPeriodSaved: true }).answer(UNSENT),
      "not_running done:save done:notify resend_allowed",
    ],
    ["a notepad", stopped({}, { hasNotepad: true }), "not_running done:save done:notify notepad_agrees resend_allowed"],
    ["a proved send", new Ledger().record(failed(ALL_PROVED)), "not_running done:save"],
    ["a save that is safe to repeat", stopped({ stages: SAFE_SAVE }), "not_running done:notify resend_allowed"],
    [
      "the job's own item",
      stopped({ checks: [{ id: "ledger", question: "Is the ledger open?" }] }),
      "not_running done:save done:notify resend_allowed check:ledger",
    ],
  ])("%s", (_, ledger, items) => {
    expect(ledger.items.join(" ")).toBe(items);
  });

  test("a new fact voids every answer, and the same fact again voids none", () => {
    const ledger = stopped().answer(UNSENT);
    expect(ledger.record(TIMED_OUT).decision.gate.action).toBe("resume");
    expect(voidedOf(ledger.record({ lastSeenAt: ago(1), input: { rows: 13 } }))).toEqual(Array(4).fill("new_facts"));
  });

  test("a bare heartbeat voids only not_running", () => {
    const ledger = new Ledger({ maxDurationSeconds: 60 }).record({
      status: "running",
      startedAt: ago(900),
      lastSeenAt: ago(9),
    });
    ledger.answer(NOTHING_THERE).record({ status: "running", lastSeenAt: ago(1) });
    expect(voidedOf(ledger)).toEqual(["heartbeat", null, null, null]);
  });

  test("what was seen lapses; a permission does not", () => {
    expect(voidedOf(stopped().answer(UNSENT).wait(7201))).toEqual(["lapsed", "lapsed", "lapsed", null]);
  });
});

describe("the gate", () => {
  test.each([
    ["unsent", UNSENT, "resume", ["notify"]],
    ["nothing is there", NOTHING_THERE, "resume", ["fetch", "aggregate", "save"]],
    ["it arrived", { ...UNSENT, "done:notify": "yes" }, "close", []],
    ["the history cannot be read", { "done:notify": "cannot_tell" }, "hand_off", []],
    ["sent, but the file is gone", { "done:save": "no", "done:notify": "yes" }, "hand_off", []],
    ["the run may live", { ...UNSENT, not_running: "no" }, "locked", []],
    ["the last item is open", { not_running: "yes", "done:save": "yes", "done:notify": "no" }, "locked", []],
  ] as const)("%s", (_, answers, action, startOptions) => {
    expect(stopped().answer(answers).decision.gate).toMatchObject({
      action,
      startOptions,
      fromStage: startOptions[0] ?? null,
    });
  });

  test("an empty input is never reused", () => {
    const ledger = new Ledger().record(failed({ lastStage: "fetch", input: { rows: 0 } }));
    expect(ledger.answer({ not_running: "yes", input_ready: "yes" }).decision.gate.startOptions).toEqual(["fetch"]);
  });

  test("work after the last write is resumed, not closed", () => {
    const stages: Stage[] = [
      { name: "save", kind: "save" },
      { name: "tidy", kind: "compute" },
    ];
    const ledger = new Ledger({ stages }).record(failed({ failedStage: "tidy" }));
    expect(ledger.answer({ not_running: "yes", "done:save": "yes" }).decision.gate.fromStage).toBe("tidy");
  });

  test("a safe save that a later run died in is done again", () => {
    const ledger = stopped({ stages: SAFE_SAVE }).record(
      failed({ startedAt: ago(50), lastSeenAt: ago(40), failedStage: "save" }),
      "b",
    );
    expect(
      ledger.answer({ not_running: "yes", "done:notify": "no", resend_allowed: "yes" }).decision.gate.fromStage,
    ).toBe("fetch");
    // The first run's message does not show that the second left the file whole.
    expect(ledger.answer({ "done:notify": "yes" }).decision.gate.waitingFor).toEqual(["done:save"]);
  });

  test("a wrong report is sent again only once a lead allows it", () => {
    const ledger = new Ledger().record(succeeded({ ...ALL_PROVED, input: { rows: 0 } }));
    expect(ledger.decision.gate.repeatable).toEqual([]);
    ledger.answer({ not_running: "yes", input_ready: "yes", "done:save": "no" });
    expect(ledger.decision.gate).toMatchObject({ action: "hand_off", repeatable: ["notify"] });
    ledger.act({ kind: "repeat", stage: "notify", reason: "it was empty" }, "lead");
    expect(ledger.decision.gate).toMatchObject({ action: "locked", waitingFor: ["resend_allowed"] });
    expect(ledger.answer({ resend_allowed: "yes" }).decision.gate.fromStage).toBe("fetch");
  });
});

describe("blockers", () => {
  test.each([
    ["paused", {}, { jobPaused: true }],
    ["handoff_open", {}, { handoffOpen: true }],
    ["needs_approval", { needsApproval: true }, {}],
    ["cap_resumes", { caps: { resumes: 0, durationSeconds: null, costUsd: null } }, {}],
    ["cap_duration", { caps: { resumes: 3, durationSeconds: 300, costUsd: null } }, {}],
  ])("%s locks a resume, but never a close", (code, job, facts) => {
    const ledger = stopped(job, facts).answer(UNSENT);
    expect([ledger.decision.gate.action, ledger.decision.gate.fromStage, ...blockersOf(ledger)]).toEqual([
      "locked",
      null,
      code,
    ]);
    expect(ledger.answer({ "done:notify": "yes" }).decision.gate.action).toBe("close");
  });

  test("a failure told three times is one attempt, and a lead can raise the cap", () => {
    const costly = { ...TIMED_OUT, costUsd: 2 };
    const ledger = new Ledger({ caps: { resumes: 3, durationSeconds: null, costUsd: 2 } })
      .record(costly)
      .record(costly)
      .record(costly);
    expect([ledger.decision.caps.costUsd.used, ...blockersOf(ledger)]).toEqual([2, "cap_cost"]);
    expect(blockersOf(ledger.act({ kind: "cap_raise", cap: "costUsd", to: 3, reason: "once more" }))).toEqual([]);
  });

  test("an approval survives the answers being confirmed again, and no change to them", () => {
    const ledger = stopped({ needsApproval: true }).answer(UNSENT).approve();
    expect(ledger.wait(7201).answer(UNSENT).decision.gate.action).toBe("resume");
    expect(blockersOf(ledger.answer({ "done:notify": "yes" }).answer(UNSENT))).toEqual(["needs_approval"]);
  });

  test("an approval ends when its lead answers an item", () => {
    const ledger = stopped({ needsApproval: true }).answer(UNSENT).approve();
    expect(blockersOf(ledger.answer({ not_running: "yes" }, "lead"))).toEqual(["needs_approval"]);
  });
});

describe("a stage that is safe to repeat, and may be torn,", () => {
  const stages: Stage[] = [
    { name: "save", kind: "save", repeatSafe: "same_result" },
    { name: "mail", kind: "external" },
  ];
  const dated = (seconds: number) => ({ lastSeenAt: new Date(NOW - seconds * 1000).toISOString() });

  test("is not reused because a clock dates the run that finished it later", () => {
    const period = new Ledger({ stages })
      .record({ status: "failed", lastStage: "save", external: "not_done", ...dated(60) }, "finished it")
      .record({ status: "failed", failedStage: "save", ...dated(360) }, "tore it, by a slow clock")
      .answer({ not_running: "yes", "done:mail": "no", resend_allowed: "yes" });
    expect(period.decision.gate.fromStage).toBe("save");
  });

  test("is asked about after a restore, though the stage after it is done", () => {
    const period = new Ledger({ stages }, { dueAt: NOW - 3_600_000 })
      .act({ kind: "restore", backupAt: "" })
      .answer({ not_running: "yes", "done:mail": "yes" });
    expect(period.items).toContain("done:save");
  });
});
