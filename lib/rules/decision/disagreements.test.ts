import { expect, test } from "vitest";
import type { Finding } from "./findings";
import { Ledger, NOTHING_THERE, NOW, TIMED_OUT, UNSENT, failed } from "./testing/ledger";

const probed = (...findings: Finding[]) => new Ledger({}, { probes: [{ agent: "host", at: NOW, findings }] });
const check = (stage: string, result: Finding["result"]): Finding => ({ probe: "check", stage, result });
const artifact = (result: Finding["result"]): Finding => ({ probe: "artifact", stage: "save", result });
const ARRIVED = { ...UNSENT, "done:notify": "yes" } as const;

test.each([
  ["the message is there, and the person says no", check("notify", "found"), UNSENT, "done:notify"],
  ["it is not, and they would close it as done", check("notify", "absent"), ARRIVED, "done:notify"],
  ["a process lives", { probe: "process", result: "found" }, UNSENT, "not_running"],
  ["the file has changed, and they vouch for it", artifact("differs"), UNSENT, "done:save"],
  ["remains are there, and they say nothing is", artifact("differs"), NOTHING_THERE, "done:save"],
] as const)("a finding locks the gate: %s", (_, finding, answers, item) => {
  const { gate } = probed(finding).record(TIMED_OUT).answer(answers).decision;
  expect(gate).toMatchObject({
    action: "locked",
    fromStage: null,
    blockers: [{ code: "probe_disagrees" }],
    disagreements: [{ item }],
  });
});

test("findings that agree, or cannot tell, neither block nor answer", () => {
  const ledger = probed(artifact("found"), check("notify", "absent"), check("save", "cannot_tell"), {
    probe: "process",
    result: "cannot_tell",
  }).record(TIMED_OUT);
  expect(ledger.decision.gate.waitingFor).toHaveLength(4);
  expect(ledger.answer(UNSENT).decision.gate.action).toBe("resume");
});

test("a result that no record told of blocks the resume that would write it again", () => {
  const ledger = probed(check("save", "found"))
    .record(failed({ failedStage: "fetch" }))
    .answer({ not_running: "yes", input_ready: "yes" });
  expect(ledger.decision.gate).toMatchObject({ action: "locked", disagreements: [{ item: "done:save" }] });
});

test("a finding does not block a repeat that a lead allowed, nor once it has lapsed", () => {
  const stopped = () => probed(check("notify", "found")).record(TIMED_OUT);
  expect(stopped().answer(ARRIVED).act({ kind: "repeat", stage: "notify", reason: "wrong" }).decision.gate.action).toBe(
    "resume",
  );
  expect(stopped().wait(7201).answer(UNSENT).decision.gate.action).toBe("resume");
});
