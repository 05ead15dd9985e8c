import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, fuzz, unlessRefused } from "@/lib/base/testing/fuzz";
import { parseCron } from "./parse-cron";
import { periodOfSlot, slotOfPeriod } from "./periods";
import { nextSlot } from "./slots";
import { PERIOD_UNITS } from "./types";

const NOW = Date.UTC(2026, 9, 3);

test("a cron line is refused, or gives values in range and slots that match them", () => {
  const lines = [
    "0 9 * * *",
    "*/15 8-18 * * MON-FRI",
    "5,35 0 L jan,jul ?",
    "0 0 LW * *",
    "1-59/7 2 * * 5#3",
    "0 0 * * 5L",
    "@daily",
  ];
  fuzz(
    damaged(lines, ["L", "W", "?", "SUN", "dec", "#", "+", "/0", "60", "@"]),
    (cron) => {
      const fields = unlessRefused(() => parseCron(cron));
      if (!fields) return;
      const within = (values: number[], end: number) =>
        values.length > 0 && values.every((value) => value >= 0 && value < end);
      expect([within(fields.minutes, 60), within(fields.hours, 24)]).toEqual([true, true]);
      const slot = nextSlot({ cron, timeZone: "UTC" }, NOW);
      if (slot === null) return;
      expect(slot).toBeGreaterThan(NOW);
      expect(fields.minutes).toContain(new Date(slot).getUTCMinutes());
      expect(fields.hours).toContain(new Date(slot).getUTCHours());
    },
    3000,
  );
});

test("a period's name has no slot, or the slot that gives that very name", () => {
  const crons = { slot: "*/30 * * * *", hour: "0 * * * *", day: "30 2 * * *", week: "0 9 * * 1", month: "0 9 1 * *" };
  const cases = fc
    .tuple(
      fc.constantFrom(...PERIOD_UNITS),
      fc.constantFrom(0, -1, 1),
      fc.constantFrom("UTC", "Asia/Tokyo", "America/New_York"),
    )
    .chain(([unit, offset, timeZone]) => {
      const [schedule, rule] = [
        { cron: crons[unit], timeZone },
        { unit, offset },
      ];
      const name = periodOfSlot(schedule, rule, nextSlot(schedule, NOW)!);
      const names = [name, ...["0000", "0099", "1969", "9999"].map((year) => year + name.slice(4))];
      return damaged(names, ["W53", "T24", "Z", "+99:99"]).map((period) => ({ schedule, rule, period }));
    });
  fuzz(cases, ({ schedule, rule, period }) => {
    const slot = slotOfPeriod(schedule, rule, period);
    if (slot !== null) expect(periodOfSlot(schedule, rule, slot)).toBe(period);
  });
});
