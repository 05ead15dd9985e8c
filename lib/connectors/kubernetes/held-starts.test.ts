import { expect, test } from "vitest";
import { heldStarts } from "./held-starts";
import { cronJobReply } from "./replies";

const at = (minutes) => Date.parse("2026-10-01T00:00:00Z") + minutes * 60_000;

/** Each reading is its minute, the minute of the last start, and whether that Job still runs. Gives the last one's words. */
function afterReadings(spec, ...readings) {
  let seen;
  for (const [minute, started, isRunning] of readings) {
    const cronJob = cronJobReply.parse({
      metadata: { name: "a", namespace: "b", uid: "c", creationTimestamp: "2026-01-01T00:00:00Z" },
      spec: { schedule: "", jobTemplate: { spec: { template: { spec: {} } } }, ...spec },
      status: { lastScheduleTime: new Date(at(started)).toISOString(), active: isRunning ? [{ name: "slow" }] : [] },
    });
    seen = { ...heldStarts(cronJob, { cron: "*/10 * * * *", timeZone: "UTC" }, seen, at(minute)), readAt: at(minute) };
  }
  return [seen.notStarting ?? [], seen.warnings]
    .flat()
    .map(({ code, values }) => [code.split(".").at(-1), values?.time].join(" ").trim());
}

const FORBID = { concurrencyPolicy: "Forbid" };

test.each([
  ["a start that is due this moment is not held", {}, [[10.1, 0]], []],
  ["one that does not come is still owed", {}, [[11, 0]], ["notCreated", "startOwed"]],
  ["one that waits for the last Job is too", FORBID, [[11, 0, true]], ["forbidden", "startOwed"]],
  [
    "it keeps that cause past its deadline",
    { ...FORBID, startingDeadlineSeconds: 90 },
    [
      [11, 0, true],
      [15, 0],
    ],
    ["forbidden"],
  ],
  [
    "one that starts late was not skipped",
    FORBID,
    [
      [11, 0, true],
      [12, 10],
    ],
    [],
  ],
  [
    "one that is passed over is explained later",
    FORBID,
    [
      [11, 0, true],
      [21, 0, true],
      [22, 20],
    ],
    ["skipped 2026-10-01 00:10 UTC"],
  ],
  [
    "so is one that was given up",
    { startingDeadlineSeconds: 60 },
    [
      [19.8, 0],
      [20.3, 20],
    ],
    ["skipped 2026-10-01 00:10 UTC"],
  ],
  [
    "for a day",
    { startingDeadlineSeconds: 60 },
    [
      [19.8, 0],
      [20.3, 20],
      [1500, 1500],
    ],
    [],
  ],
])("%s", (_, spec, readings, expected) => {
  expect(afterReadings(spec, ...readings)).toEqual(expected);
});
