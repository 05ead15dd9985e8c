import { expect, test } from "vitest";
import type { Report } from "@/lib/rules/decision/report";
import { DEFAULT_STAGES } from "@/lib/rules/decision/stages";
import { corrects } from "./replaces";

const at = (minute: number) => `2026-10-03T09:0${minute}:00+09:00`;
const stopped: Report = {
  startedAt: at(0),
  lastSeenAt: at(4),
  lastStage: "save",
  external: "unknown",
  reason: "timed out",
};
const running: Report = { status: "running", startedAt: at(0), lastSeenAt: at(1), lastStage: "fetch" };
const untimed: Report = { lastStage: "save", external: "unknown", reason: "timed out" };

test.each<[string, Report, Report, boolean]>([
  ["another stage at the same moment", stopped, { ...stopped, lastStage: "aggregate" }, true],
  ["another outcome of the send at the same moment", stopped, { ...stopped, external: "not_done" }, true],
  ["another start", stopped, { ...stopped, startedAt: at(1), lastSeenAt: at(5) }, true],
  ["an earlier time for the same stop", stopped, { ...stopped, lastSeenAt: at(3) }, true],
  [
    "a confirmed send that is taken back later",
    { ...stopped, external: "confirmed" },
    { ...stopped, lastSeenAt: at(9) },
    true,
  ],
  ["a misspelt stage that is mended", { ...running, lastStage: "fecth" }, stopped, true],
  ["another reason, with no times", untimed, { ...untimed, reason: "refused" }, true],
  ["a cell that is emptied", stopped, { ...stopped, reason: undefined }, true],
  ["the end of a run that was running", running, stopped, false],
  ["the same, with no times", { status: "running" }, { ...untimed, status: "failed" }, false],
  ["a send that is confirmed later", stopped, { ...stopped, lastSeenAt: at(9), external: "confirmed" }, false],
  ["the same, with no times", untimed, { ...untimed, external: "confirmed" }, false],
  ["an old copy of the sheet", stopped, running, false],
  ["a blank that is filled in", stopped, { ...stopped, nextOwner: "on call" }, false],
  ["the same time in another zone", stopped, { ...stopped, startedAt: "2026-10-03T00:00:00Z" }, false],
  ["a second start that was refused", stopped, { status: "refused", startedAt: at(2) }, false],
])("%s", (_, earlier, row, isCorrection) => {
  expect(corrects(DEFAULT_STAGES, row, earlier)).toBe(isCorrection);
});

test.each<[string, Report, Report, boolean]>([
  ["a stage of the other branch", { lastStage: "b" }, { lastStage: "a" }, false],
  ["a stage that has ended", { stageStates: { a: "running" } }, { stageStates: { a: "failed" } }, false],
  ["a success that is taken back", { stageStates: { a: "succeeded" } }, { stageStates: { a: "failed" } }, true],
])("in a graph, %s", (_, earlier, row, isCorrection) => {
  const stages = ["a", "b"].map((name) => ({ name, kind: "save" as const, needs: [] }));
  const later = { ...row, status: "failed", lastSeenAt: at(2) } as const;
  expect(corrects(stages, later, { ...earlier, status: "running", lastSeenAt: at(1) })).toBe(isCorrection);
});
