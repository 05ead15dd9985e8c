import { expect, test } from "vitest";
import type { Report } from "./report";
import type { Stage } from "./stages";
import { ALL_PROVED, GOOD_FILE, Ledger, TIMED_OUT, ago, failed, succeeded } from "./testing/ledger";

const running = (report: Report = {}): Report => ({
  status: "running",
  startedAt: ago(100),
  lastSeenAt: ago(1),
  ...report,
});
const verdictOf = (reports: Report[], job = {}) =>
  reports.reduce((ledger, report) => ledger.record(report), new Ledger(job)).verdict.join("/");

test.each<[string, Report[], string]>([
  ["a recent heartbeat", [running()], "running/running"],
  ["silence", [running({ startedAt: ago(5000), lastSeenAt: ago(3601) })], "unknown/silent"],
  ["silence of exactly the limit", [running({ startedAt: ago(5000), lastSeenAt: ago(3600) })], "running/running"],
  ["a heartbeat on hung work", [running({ startedAt: ago(90_000) })], "unknown/overdue"],
  ["the job does not know", [failed({ status: "unknown" })], "unknown/reported_unknown"],
  [
    "running again after not knowing",
    [failed({ status: "unknown" }), running({ startedAt: ago(900) })],
    "running/running",
  ],
  ["a failure with no detail", [failed()], "unknown/no_detail"],
  [
    "a failure whose only detail is an unsent message",
    [failed({ external: "not_done" })],
    "stopped_at_input/input_failed",
  ],
  ["no rows", [succeeded({ ...ALL_PROVED, input: { rows: 0 } })], "stopped_at_input/empty_input"],
  ["no rows, and the job looked", [succeeded({ input: { rows: 0, emptyConfirmed: true } })], "ok/nothing_to_do"],
  [
    "nothing to do cannot hide a send in doubt",
    [succeeded({ lastStage: "save", input: { emptyConfirmed: true }, external: "unknown" })],
    "saved_not_notified/delivery_unknown",
  ],
  ["everything proved", [succeeded(ALL_PROVED)], "ok/verified"],
  ["an unchecked file", [succeeded({ ...ALL_PROVED, artifact: { check: "unchecked" } })], "ok/reported"],
  ["only an exit code", [succeeded()], "ok/reported"],
  [
    "a success that names no stage and doubts its send",
    [succeeded({ external: "unknown" })],
    "saved_not_notified/delivery_unknown",
  ],
  ["a success that stops half-way", [succeeded({ lastStage: "aggregate" })], "unknown/partial_write"],
  ["a failure after the last stage", [failed(ALL_PROVED)], "unknown/failed_after_last_stage"],
  ["a timed-out send", [TIMED_OUT], "saved_not_notified/delivery_unknown"],
  ["a send that nothing tells of", [failed({ failedStage: "notify" })], "saved_not_notified/delivery_unknown"],
  ["a refused send", [failed({ lastStage: "save", external: "not_done" })], "saved_not_notified/not_delivered"],
  [
    "one of two messages sent",
    [
      failed({
        lastStage: "save",
        effects: [
          { key: "1", state: "confirmed" },
          { key: "2", state: "not_done" },
        ],
      }),
    ],
    "saved_not_notified/delivered",
  ],
  ["a failure in the save", [failed({ failedStage: "save" })], "unknown/partial_write"],
  [
    "a save that was refused",
    [failed({ failedStage: "save", effects: [{ stage: "save", state: "not_done" }] })],
    "stopped_at_input/write_refused",
  ],
  ["a failure in the total", [failed({ failedStage: "集計" })], "stopped_at_input/compute_failed"],
  ["a sheet's row with a reason", [{ lastStage: "保存", reason: "timeout" }], "saved_not_notified/delivery_unknown"],
  ["a sheet's row at the last stage", [{ lastStage: "通知" }], "ok/reported"],
  ["a sheet's row half-way", [{ lastStage: "fetch" }], "running/running"],
  [
    "a confirmed send stays confirmed",
    [failed({ lastStage: "save", external: "confirmed" }), { lastSeenAt: ago(1), external: "not_done" }],
    "saved_not_notified/delivered",
  ],
  [
    "the shorthand and the long form are one effect",
    [TIMED_OUT, { lastSeenAt: ago(1), effects: [{ key: "default", stage: "通知", state: "not_done" }] }],
    "saved_not_notified/not_delivered",
  ],
  [
    "at one time, unknown beats not_done",
    [TIMED_OUT, { ...TIMED_OUT, external: "not_done" }],
    "saved_not_notified/delivery_unknown",
  ],
  [
    "with no times, arrival decides",
    [{ status: "failed", lastStage: "save", external: "unknown" }, { external: "not_done" }],
    "saved_not_notified/not_delivered",
  ],
  [
    "lastStage never moves back",
    [TIMED_OUT, { lastSeenAt: ago(1), lastStage: "fetch" }],
    "saved_not_notified/delivery_unknown",
  ],
  [
    "a refusal under the same run ID hides nothing",
    [TIMED_OUT, { status: "refused", startedAt: ago(2), lastSeenAt: ago(2) }],
    "saved_not_notified/delivery_unknown",
  ],
  [
    "nor does it hide a run that has only begun",
    [running(), { status: "refused", startedAt: ago(0), lastSeenAt: ago(0) }],
    "running/running",
  ],
])("%s", (_, reports, verdict) => {
  expect(verdictOf(reports)).toBe(verdict);
});

test.each<[string, Report[]]>([
  ["unknown_stage", [failed({ failedStage: "upload" })]],
  ["artifact_failed_check", [succeeded(ALL_PROVED), succeeded({ artifact: { check: "failed" } })]],
  ["artifact_other_period", [succeeded({ ...ALL_PROVED, artifact: { ...GOOD_FILE, period: "2026-10-01" } })]],
  [
    "effect_outside_writing_stage",
    [failed({ lastStage: "fetch", effects: [{ stage: "aggregate", state: "not_done" }] })],
  ],
  ["effect_ahead_of_stage", [failed({ lastStage: "aggregate", external: "unknown" })]],
  ["empty_with_rows", [succeeded({ input: { rows: 3, emptyConfirmed: true } })]],
  ["run_id_reused", [succeeded(), succeeded({ startedAt: ago(700) })]],
  [
    "run_id_reused",
    [
      failed({ failedStage: "fetch" }),
      { status: "running", lastSeenAt: ago(300) },
      { status: "succeeded", lastSeenAt: ago(200) },
    ],
  ],
])("records that disagree: %s", (code, reports) => {
  const { verdict, deciding } = reports.reduce((ledger, report) => ledger.record(report), new Ledger()).decision;
  expect(verdict).toEqual({ state: "unknown", reason: "contradiction" });
  expect(deciding!.contradictions.map((each) => each.code)).toEqual([code]);
  expect(deciding!.mayHaveWritten).toEqual(["save", "notify"]);
});

test("a clock that runs ahead does not put off the silence", () => {
  const ledger = new Ledger().record(running({ lastSeenAt: ago(-50_000) }));
  expect(ledger.wait(3601).verdict).toEqual(["unknown", "silent"]);
});

test("in a job that sends nothing, not_done says nothing and the other states belong to the save", () => {
  const stages: Stage[] = [{ name: "run", kind: "save" }];
  expect(verdictOf([failed({ external: "not_done" })], { stages })).toBe("unknown/partial_write");
  expect(verdictOf([succeeded({ external: "not_done" })], { stages })).toBe("ok/reported");
  expect(verdictOf([succeeded({ external: "unknown" })], { stages })).toBe("unknown/partial_write");
});

test("where only the end is reported, the period is done and its start is unknown", () => {
  const { verdict, deciding } = new Ledger().record({ status: "succeeded", lastSeenAt: ago(5) }).decision;
  expect([verdict.state, deciding!.startedAt]).toEqual(["ok", null]);
});

test("an end with no time of its own gives a duration only to a run that was reporting live", () => {
  const durationOf = (ledger: Ledger) => ledger.decision.deciding!.durationSeconds;
  expect(durationOf(new Ledger().record({ status: "succeeded", startedAt: ago(9_000_000) }))).toBeNull();
  expect(
    durationOf(
      new Ledger()
        .record({ status: "running", startedAt: ago(0) })
        .wait(40)
        .record({ status: "succeeded" }),
    ),
  ).toBe(40);
});

test.each(["not_done", "unknown"] as const)("a write after a send that is %s is asked about", (state) => {
  const stages: Stage[] = [
    { name: "announce", kind: "external" },
    { name: "book", kind: "save" },
  ];
  for (const progress of [{ lastStage: "announce" }, { failedStage: "book" }]) {
    const ledger = new Ledger({ stages }).record(failed({ ...progress, effects: [{ stage: "announce", state }] }));
    expect(ledger.verdict.join("/")).toBe("unknown/partial_write");
    expect(ledger.decision.checklist.items.map(({ item }) => item)).toContain("done:book");
  }
});
