import fc from "fast-check";
import { expect, test } from "vitest";
import { mostRunsPerDay, scheduleErrors } from "./check-schedule";
import { periodOfSlot, slotOfPeriod } from "./periods";
import { previousSlot, slotsAfter } from "./slots";

const SPRING = Date.parse("2026-03-05T00:00:00Z");
const AUTUMN = Date.parse("2026-10-29T00:00:00Z");
const WEEK = 7 * 86_400_000;
const inNewYork = (cron: string) => ({ cron, timeZone: "America/New_York" });

test("several lines fire once at each time that any of them gives, also when the clocks change", () => {
  const lines = fc.subarray(["30 2 * * *", "0 3 * * 0", "30 1 * * *", "15 */6 * * 1-5", "30 * * * 0", "0 0 30 2 *"], {
    minLength: 2,
  });
  fc.assert(
    fc.property(lines, fc.constantFrom(SPRING, AUTUMN), fc.integer({ min: -2, max: 2 }), (each, from, offset) => {
      const slotsOf = (cron: string) => slotsAfter(inNewYork(cron), from, 1000, from + WEEK);
      const schedule = inNewYork(each.join("; "));
      const slots = slotsOf(schedule.cron);
      expect(slots).toEqual([...new Set(each.flatMap(slotsOf))].sort((a, b) => a - b));
      expect(slots.slice(1).map((slot) => previousSlot(schedule, slot - 1))).toEqual(slots.slice(0, -1));
      const rule = { unit: "slot", offset } as const;
      expect(slots.map((slot) => slotOfPeriod(schedule, rule, periodOfSlot(schedule, rule, slot)))).toEqual(slots);
    }),
    { numRuns: 30, seed: 1 },
  );
});

test.each(["day", "hour"] as const)(
  "one time on weekdays and another at the weekend can each name their %s",
  (unit) => {
    const [schedule, rule] = [inNewYork("0 6 * * 1-5; 30 2 * * 0,6"), { unit, offset: -1 }];
    expect(scheduleErrors(schedule, rule, SPRING)).toEqual([]);
    const slots = slotsAfter(schedule, SPRING, 7);
    const periods = slots.map((slot) => periodOfSlot(schedule, rule, slot));
    expect(new Set(periods).size).toBe(7);
    expect(periods.map((period) => slotOfPeriod(schedule, rule, period))).toEqual(slots);
  },
);

test("each line is checked, and two of them may not share a period", () => {
  const errorsOf = (cron: string) => scheduleErrors(inNewYork(cron), { unit: "day", offset: 0 }, SPRING);
  expect(errorsOf("0 6 * * *; 0 25 * * *")).toMatchObject([{ path: "cron", message: expect.stringContaining("25") }]);
  expect(errorsOf("0 6 * * *;")).toMatchObject([{ path: "cron" }]);
  expect(errorsOf("0 6 * * *; 0 18 * * 5")).toMatchObject([{ path: "period" }]);
  expect(mostRunsPerDay(inNewYork("0 6,18 * * *; 0,30 6 * * *"))).toBe(3);
});
