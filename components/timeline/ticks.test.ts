import { expect, test } from "vitest";
import { ticksBetween } from "./ticks";

test.each([
  ["Asia/Kolkata", "2026-10-02T12:30:00Z", "2026-10-03T02:30:00Z", "18:00 20:00 22:00 10-03 02:00 04:00 06:00"],
  // The hour from 02:00 does not exist on this night.
  ["Europe/Berlin", "2026-03-28T22:10:00Z", "2026-03-29T04:00:00Z", "03-29 01:00 03:00 04:00 05:00"],
  ["UTC", "2026-10-01T05:00:00Z", "2026-10-08T00:00:00Z", "10-02 10-03 10-04 10-05 10-06 10-07"],
])("in %s from %s to %s", (zone, from, to, labels) => {
  const ticks = ticksBetween(Date.parse(from), Date.parse(to), zone);
  expect(ticks.map(({ label }) => label).join(" ")).toBe(labels);
});
