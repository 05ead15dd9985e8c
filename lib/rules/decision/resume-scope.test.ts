import { describe, expect, test } from "vitest";
import { Ledger, NOTHING_THERE, NOW, TIMED_OUT, UNSENT, failed } from "./testing/ledger";

const INPUT_READY = { not_running: "yes", input_ready: "yes" } as const;
const offered = ({ decision: { gate } }: Ledger) =>
  [gate.action, ...gate.startOptions, ...gate.blockers.map(({ code }) => code)].join(" ");

describe("a job that can only be rerun whole", () => {
  const whole = (job = {}) => new Ledger(job, { resumeScope: "whole_job" });
  test.each([
    [
      "starts at its first stage only",
      whole()
        .record(failed({ lastStage: "fetch" }))
        .answer(INPUT_READY),
      "resume fetch",
    ],
    ["is rerun where nothing is there", whole().record({ status: "unknown" }).answer(NOTHING_THERE), "resume fetch"],
    ["is not, once the save is found", whole().record({ status: "unknown" }).answer(UNSENT), "locked only_whole_job"],
    ["says so before any answer", whole().record(TIMED_OUT), "locked only_whole_job"],
    ["is never rerun for a delivery", whole().record(TIMED_OUT).answer(NOTHING_THERE), "locked only_whole_job"],
    [
      "whatever a lead allows",
      whole().record(TIMED_OUT).answer(UNSENT).act({ kind: "repeat", stage: "save", reason: "test" }),
      "locked only_whole_job",
    ],
    [
      "asks no lead to approve that",
      whole({ needsApproval: true }).record(TIMED_OUT).answer(UNSENT),
      "locked only_whole_job",
    ],
    [
      "closes where it all arrived",
      whole()
        .record(TIMED_OUT)
        .answer({ ...UNSENT, "done:notify": "yes" }),
      "close",
    ],
  ])("%s", (_, ledger, expected) => expect(offered(ledger)).toBe(expected));
});

describe("a job that can only be retried from where it failed", () => {
  const retried = (job = {}) => new Ledger(job, { resumeScope: "failed_stage" });
  const atNotify = { ...TIMED_OUT, failedStage: "notify" };
  const atAggregate = failed({ lastStage: "fetch", failedStage: "aggregate" });
  test.each([
    ["starts there", retried().record(atNotify).answer(UNSENT), "resume notify"],
    ["and not at an earlier safe stage", retried().record(atAggregate).answer(INPUT_READY), "resume aggregate"],
    [
      "which is what a lead approves",
      retried({ needsApproval: true }).record(atAggregate).answer(INPUT_READY).approve(),
      "resume aggregate",
    ],
    ["is not retried past missing work", retried().record(atNotify).answer(NOTHING_THERE), "locked only_failed_stage"],
    [
      "nor where its system no longer can",
      new Ledger({}, { resumeScope: "failed_stage", offers: [] }).record(atNotify).answer(UNSENT),
      "locked only_failed_stage",
    ],
    ["nor where no stage failed", retried().record({ status: "unknown" }).answer(UNSENT), "locked only_failed_stage"],
    [
      "nor where nothing started",
      new Ledger({}, { resumeScope: "failed_stage", dueAt: NOW }).wait(301),
      "locked only_failed_stage",
    ],
  ])("%s", (_, ledger, expected) => expect(offered(ledger)).toBe(expected));
});
