import fc from "fast-check";
import { expect, test } from "vitest";
import { nextSlot, previousSlot, slotsAfter } from "./slots";
import { CLOCK_CHANGES, EVERY, type Field, field, hourField, minuteField } from "./testing/clock-changes";
import { DAY, MINUTE } from "./wall-clock";

const utc = (time: number) => new Date(time).toISOString().slice(0, 16);

test.each([
  [
    "a fixed time in a gap fires at its end",
    "10 2 * * *",
    "America/Chicago",
    "2024-03-09T12:00",
    ["2024-03-10T08:00", "2024-03-11T07:10"],
  ],
  [
    "several in one gap fire once",
    "10,40 2 * * *",
    "America/Chicago",
    "2024-03-09T12:00",
    ["2024-03-10T08:00", "2024-03-11T07:10"],
  ],
  ["a starred line skips a gap", "*/30 2 * * *", "America/Chicago", "2024-03-09T12:00", ["2024-03-11T07:00"]],
  [
    "a fixed time in a fold fires once",
    "10 1 * * *",
    "America/Chicago",
    "2024-11-03T00:00",
    ["2024-11-03T06:10", "2024-11-04T07:10"],
  ],
  [
    "a starred line repeats in a fold",
    "*/40 1 * * *",
    "America/Chicago",
    "2024-11-03T06:30",
    ["2024-11-03T06:40", "2024-11-03T07:00"],
  ],
  [
    "@hourly is a starred line",
    "@hourly",
    "America/Chicago",
    "2024-11-03T05:30",
    ["2024-11-03T06:00", "2024-11-03T07:00"],
  ],
  [
    "a skipped day's run comes at its end",
    "0 9 * * *",
    "Pacific/Apia",
    "2011-12-29T20:00",
    ["2011-12-30T10:00", "2011-12-30T19:00"],
  ],
])("%s", (_, cron, timeZone, after, slots) => {
  expect(slotsAfter({ cron, timeZone }, Date.parse(`${after}Z`), slots.length).map(utc)).toEqual(slots);
});

test.each([
  ["0 0 10 * FRI", ["2024-01-05", "2024-01-10", "2024-01-12"]],
  ["0 0 */5 * FRI", ["2024-01-26", "2024-02-16"]],
  ["0 0 L * *", ["2024-01-31", "2024-02-29", "2024-03-31"]],
  ["0 0 LW * *", ["2024-01-31", "2024-02-29", "2024-03-29"]],
  ["0 0 * * 4L", ["2024-01-25", "2024-02-29"]],
  ["0 0 * * tue#2,7#5", ["2024-01-09", "2024-02-13", "2024-03-12", "2024-03-31"]],
  ["0 0 1 feb-dec/5 *", ["2024-02-01", "2024-07-01", "2024-12-01"]],
  ["0 0 20/5 * ?", ["2024-01-20", "2024-01-25", "2024-01-30", "2024-02-20"]],
  ["*/90 */48 2 * *", ["2024-01-02", "2024-02-02"]],
  ["0 0 29 2 */7", ["2032-02-29", "2060-02-29", "2088-02-29", "2128-02-29"]],
  ["　０　０　５　＊　＊", ["2024-01-05"]],
  ["@daily", ["2024-01-02", "2024-01-03"]],
  ["@Weekly", ["2024-01-07", "2024-01-14"]],
  ["@monthly", ["2024-02-01"]],
  ["@yearly", ["2025-01-01"]],
])("%s fires on its days, looking forwards or back", (cron, days) => {
  const schedule = { cron, timeZone: "UTC" };
  const slots = days.map((day) => Date.parse(day));
  expect(slotsAfter(schedule, Date.UTC(2024, 0), days.length).map(utc)).toEqual(slots.map(utc));
  expect(slots.slice(1).map((slot) => previousSlot(schedule, slot - 1))).toEqual(slots.slice(0, -1));
});

test.each(["0 0 31 4 *", "* * 30 2 *"])("%s has no slots", (cron) => {
  const schedule = { cron, timeZone: "Asia/Tokyo" };
  expect(slotsAfter(schedule, Date.UTC(2024, 0), 3)).toEqual([]);
  expect(previousSlot(schedule, Date.UTC(2024, 0))).toBeNull();
});

/** What a cron daemon sees when it wakes each minute: the instant, and the local clock. */
function readClock(timeZone: string, from: number, to: number) {
  const format = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" });
  const ticks = [];
  for (let time = from; time <= to; time += MINUTE) {
    ticks.push({ time, wall: Date.parse(`${format.format(time).replace(" ", "T")}Z`) });
  }
  return ticks;
}

function runDaemon(
  ticks: { time: number; wall: number }[],
  [minute, hour, day, weekday]: [Field, Field, Field, Field],
) {
  const starred = ({ text }: Field) => text.startsWith("*");
  const matches = (wall: number) => {
    const date = new Date(wall);
    const days = [day.has(date.getUTCDate()), weekday.has(date.getUTCDay())];
    const dayMatches = starred(day) || starred(weekday) ? days.every(Boolean) : days.some(Boolean);
    return dayMatches && hour.has(date.getUTCHours()) && minute.has(date.getUTCMinutes());
  };
  let handled = ticks[0]!.wall - MINUTE;
  const fires = ({ wall }: { wall: number }) => {
    if (starred(minute) || starred(hour)) return matches(wall);
    let due = false;
    for (; handled < wall; handled += MINUTE) due ||= matches(handled + MINUTE);
    return due;
  };
  return ticks.filter(fires).map(({ time }) => time);
}

test.each(CLOCK_CHANGES)("slots in $timeZone agree with a daemon that wakes each minute", ({ timeZone, at }) => {
  const [from, to] = [at - 2 * DAY, at + 2 * DAY];
  const ticks = readClock(timeZone, from, to);
  const rarely = (arbitrary: fc.Arbitrary<Field>) => fc.oneof({ weight: 3, arbitrary: fc.constant(EVERY) }, arbitrary);
  // Up to 6 only: Field.has would have to know that 7 is Sunday too.
  const weekdayField = field(0, 6, [0, 6]);
  const lines = fc.tuple(minuteField, hourField, rarely(field(1, 31, [30, 31])), rarely(weekdayField));
  const moments = fc.array(fc.integer({ min: at - DAY / 8, max: at + DAY / 8 }), { minLength: 10 });

  const agrees = fc.property(lines, moments, (fields, probes) => {
    const [minute, hour, day, weekday] = fields.map(({ text }) => text);
    const schedule = { cron: `${minute} ${hour} ${day} * ${weekday}`, timeZone };
    const fired = runDaemon(ticks, fields);
    const inside = (slot: number | null) => (slot !== null && slot >= from && slot <= to ? slot : undefined);

    expect(slotsAfter(schedule, from - 1, fired.length + 1).filter(inside)).toEqual(fired);
    for (const time of [at - 1, at, ...probes]) {
      expect(inside(nextSlot(schedule, time))).toBe(fired.find((slot) => slot > time));
      expect(inside(previousSlot(schedule, time))).toBe(fired.findLast((slot) => slot <= time));
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: 100 });
});

test("no slot past a given time is worked out, however many are asked for", () => {
  const [first, second] = ["2026-10-03T09:00:00Z", "2027-10-03T09:00:00Z"].map(Date.parse);
  expect(slotsAfter({ cron: "0 9 3 10 *", timeZone: "UTC" }, first - 1, 10_001, second)).toEqual([first, second]);
});
