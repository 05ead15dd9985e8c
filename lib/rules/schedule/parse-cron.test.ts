import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCron } from "./parse-cron";

const MONTHS = ["", ..."jan feb mar apr may jun jul aug sep oct nov dec".split(" ")];
const WEEKDAYS = "sun mon tue wed thu fri sat".split(" ");

/** A field with the values that Debian's cron gives it: it counts from a range's start in steps, up to its end. */
function field(least: number, most: number, names: string[] = []) {
  const value = fc.integer({ min: least, max: most });
  const spelling = fc.constantFrom<(n: number) => string>(
    String,
    (n) => String(n).padStart(2, "0"),
    (n) => names[n] ?? String(n),
    (n) => names[n]?.toUpperCase() ?? String(n),
  );
  const step = fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: most + 9 }));
  const item = fc.tuple(value, value, step, spelling, spelling).chain(([a, b, by, first, second]) => {
    const [from, to] = [Math.min(a, b), Math.max(a, b)];
    const count = (start: number, end: number, size: number) =>
      Array.from({ length: Math.floor((end - start) / size) + 1 }, (_, index) => start + index * size);
    return fc.constantFrom(
      { text: first(a), values: [a] },
      { text: "*", values: count(least, most, 1) },
      { text: `*/${by}`, values: count(least, most, by) },
      { text: `${first(a)}/${by}`, values: count(a, most, by) },
      { text: `${first(from)}-${second(to)}`, values: count(from, to, 1) },
      { text: `${first(from)}-${second(to)}/${by}`, values: count(from, to, by) },
    );
  });
  return fc.array(item, { minLength: 1, maxLength: 3 }).map((items) => ({
    text: items.map(({ text }) => text).join(),
    values: items.flatMap(({ values }) => values),
  }));
}

const sorted = (values: number[]) => [...new Set(values)].sort((a, b) => a - b);
const fromBits = (bits: number) => Array.from({ length: 31 }, (_, bit) => bit + 1).filter((n) => bits & (1 << (n - 1)));
const weekdaysOf = (cron: string) => parseCron(cron).weekdays.flatMap((bits, weekday) => (bits ? [weekday] : []));

test("every mix of lists, ranges, steps and names means what it means to Debian's cron", () => {
  const fields = fc.tuple(field(0, 59), field(0, 23), field(1, 31), field(1, 12, MONTHS), field(0, 7, WEEKDAYS));
  const agrees = fc.property(fields, (line) => {
    const cron = line.map(({ text }) => text).join(" ");
    const { minutes, hours, days, months } = parseCron(cron);
    expect([minutes, hours, fromBits(days), fromBits(months), weekdaysOf(cron)], cron).toEqual(
      line.map(({ values }, index) => sorted(index === 4 ? values.map((value) => value % 7) : values)),
    );
  });
  fc.assert(agrees, { seed: 1, numRuns: 2000 });
});

test.each([
  ["FRI-SUN", [0, 5, 6]],
  ["mon-sun/2", [0, 1, 3, 5]],
  ["sun-sun", [0]],
  ["0-7", [0, 1, 2, 3, 4, 5, 6]],
])("%s names the right weekdays", (text, weekdays) => {
  expect(weekdaysOf(`0 0 * * ${text}`)).toEqual(weekdays);
});

test.each([
  ["5L,5", "5"],
  ["5,5L", "5"],
  ["1#2,1-2", "1,2"],
  ["1-2,1#2", "1,2"],
  ["7L", "0L"],
  ["sun#1,0#3", "7#3,7#1"],
  ["5L,fri#1", "5#1,5l"],
])("%s means the same as %s", (one, other) => {
  expect(parseCron(`0 0 * * ${one}`)).toEqual(parseCron(`0 0 * * ${other}`));
});
