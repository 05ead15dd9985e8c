import { expect, test } from "vitest";
import { holdsDate } from "./choose-invocation";

const NOON = new Date(2026, 9, 2, 12).getTime();

test.each([
  "2026-10-02",
  "out/20260930.csv",
  "log_261002",
  "02-Oct-2026",
  "10/01/26",
  "Friday",
  "dump.Fri.gz",
  `${NOON / 1000}`,
])("%s is made from the clock", (text) => expect(holdsDate(text, NOON)).toBe(true));

test.each(["2025-10-02", "/srv/fridge/run.sh", "a261002f", "Monday", "1234567890", "--limit=1002"])(
  "%s is not",
  (text) => expect(holdsDate(text, NOON)).toBe(false),
);
