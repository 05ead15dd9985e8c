import fc from "fast-check";
import { expect, test } from "vitest";
import { slotsAfter } from "@/lib/rules/schedule/slots";
import { DAY, MINUTE } from "@/lib/rules/schedule/wall-clock";
import { placeScheduledRun } from "./place-run";

const MIDNIGHT = Date.parse("2026-10-02T00:00:00Z");
const timeOf = (time: number) => new Date(time).toISOString().slice(11, 16);

function place(cron: string, starts: number[]) {
  const taken = new Set<number>();
  return starts.map((start) => {
    const placed = placeScheduledRun({ cron, timeZone: "UTC" }, start, taken, MIDNIGHT - 1)!;
    taken.add(placed.slot);
    return placed;
  });
}

test.each([
  ["0 3 * * *", "03:40", "03:00"],
  ["0 3 * * *", "23:50", "03:00"],
  ["0 3 * * *", "03:10 03:11", "03:00 03:00"],
  ["0,30 3 * * *", "03:40 04:10", "03:00? 03:30"],
  ["0 3,15 * * *", "15:20", "15:00"],
  ["0 * * * *", "00:10 02:10 03:10 07:10", "00:00 02:00? 03:00? 07:00?"],
  ["0 * * * *", "00:10 02:10 02:20", "00:00 02:00? 01:00?"],
])("with %j, the runs at %s are for %s, where a question mark is a doubt that is shown", (cron, starts, slots) => {
  const times = starts.split(" ").map((time) => Date.parse(`2026-10-02T${time}:00Z`));
  expect(place(cron, times).map(({ slot, rival }) => timeOf(slot) + (rival ? "?" : ""))).toEqual(slots.split(" "));
});

test("however late they are and whichever are dropped, no two runs share a time, and none comes before its own", () => {
  const crons = fc.constantFrom(
    "*/15 * * * *",
    "0 * * * *",
    "0 */6 * * *",
    "0,30 3 * * *",
    "0 9-17 * * *",
    "0 3 * * *",
  );
  const delays = fc.array(fc.option(fc.integer({ min: 0, max: 360 }), { freq: 5 }), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(crons, delays, (cron, minutesLate) => {
      const slots = slotsAfter({ cron, timeZone: "UTC" }, MIDNIGHT - 1, minutesLate.length, MIDNIGHT + DAY / 2);
      const starts = slots.flatMap((slot, at) => (minutesLate[at] === null ? [] : slot + minutesLate[at]! * MINUTE));
      const placed = place(cron, starts.sort());
      expect(new Set(placed.map(({ slot }) => slot)).size).toBe(starts.length);
      expect(placed.every(({ slot }, at) => slot <= starts[at]!)).toBe(true);
    }),
    { numRuns: 60, seed: 1 },
  );
});
