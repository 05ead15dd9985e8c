import { expect, test } from "vitest";
import { textOf } from "@/lib/base/statement";
import type { Stage } from "@/lib/rules/decision/stages";
import type { CommandEnd } from "@/lib/runner/system/run-command";
import { stageEffects, stopReason } from "./stage-outcome";
import { addLines } from "./stage-report";

const exited = (code: number): CommandEnd => ({ how: "exited", code });
const timedOut: CommandEnd = { how: "cut_short", cause: "timed out after 1 s" };
const neverStarted: CommandEnd = { how: "never_started", cause: "was not started" };
const effect = (state: string, key?: string) => JSON.stringify({ effect: { key, state } });
const [unknown, notDone, confirmed] = [effect("unknown"), effect("not_done"), effect("confirmed")];
const [first, second] = [effect("confirmed", "a"), effect("confirmed", "b")];

function judge(kind: Stage["kind"], lines: string[], end: CommandEnd | null) {
  const stage = { name: "it", kind };
  const report = addLines({ effects: [] }, lines.join("\n"));
  return {
    effects: stageEffects(stage, report, end)
      .map(({ key, state }) => `${key}=${state}`)
      .join(" "),
    stop: end && (textOf(stopReason(stage, "2026-10-02", report, end) ?? "") || null),
  };
}

test.each<[string, string[], CommandEnd | null, string, boolean]>([
  ["is unknown before it has said anything", [], null, "default=unknown", false],
  ["that exits 0 in silence stays unknown", [], exited(0), "default=unknown", true],
  ["that read its message back finishes", [unknown, confirmed], exited(0), "default=confirmed", false],
  ["cannot take a confirmation back", [confirmed, notDone], exited(1), "default=confirmed", true],
  ["that was refused is not done", [notDone], exited(1), "default=not_done", true],
  ["that was refused has not finished, whatever its exit code", [notDone], exited(0), "default=not_done", true],
  ["that was refused may be trying again while it runs", [notDone], null, "default=unknown", false],
  ["that was refused and then timed out may have tried again", [notDone], timedOut, "default=unknown", true],
  ["whose shell tells of a kill may have tried again", [notDone], exited(137), "default=unknown", true],
  ["that was ended by `timeout` may have tried again", [notDone], exited(124), "default=unknown", true],
  ["whose report is damaged may have said more", [notDone, '{"effect":'], exited(1), "default=unknown", true],
  ["that never started did nothing", [], neverStarted, "default=not_done", true],
  ["finishes with its own keys", [first, second], exited(0), "default=confirmed a=confirmed b=confirmed", false],
  ["that dies after one of its effects may have made another", [first], exited(1), "default=unknown a=confirmed", true],
])("an external stage %s", (_, lines, end, effects, stops) => {
  const judged = judge("external", lines, end);
  expect({ effects: judged.effects, stops: !!judged.stop }).toEqual({ effects, stops });
});

test.each<[string, string[], CommandEnd, string, boolean]>([
  ["finishes in silence", [], exited(0), "", false],
  ["never records a confirmed effect", [confirmed], exited(0), "", false],
  ["that was refused says so", [notDone], exited(1), "default=not_done", true],
  ["that was refused in part may have written", [first, notDone], exited(1), "", true],
  ["that timed out may have written", [notDone], timedOut, "", true],
])("a save stage %s", (_, lines, end, effects, stops) => {
  const judged = judge("save", lines, end);
  expect({ effects: judged.effects, stops: !!judged.stop }).toEqual({ effects, stops });
});

test.each([
  ['{"input":{"rows":0}}', "found no rows"],
  ['{"input":{"rows":2,"emptyConfirmed":true}}', "both rows and an empty input"],
  ['{"input":{"rows":-1}}', "line 1: input.rows"],
  ['{"artefact":{}}', "artefact"],
  ["done", "line 1: it is not JSON"],
  ['{"artifact":{"check":"failed"}}', "failed validation"],
  ['{"artifact":{"period":"2026-10-01"}}', "another period, 2026-10-01"],
  [confirmed, "its kind is input"],
])("%s stops a run in spite of exit code 0", (line, cause) => {
  expect(judge("input", [line], exited(0)).stop).toContain(cause);
});
