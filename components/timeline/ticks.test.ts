import { expect, test } from "vitest";
import { ticksBetween } from "./ticks";

test.each([
  ["Asia/Kolkata", "2026-10-02T12:30:00Z", "2026-10-03T02:30:00Z", "18:00 20:00 22:00 Oct 3 02:00 04:00 06:00"],
  // The hour from 02:00 does not exist on this night.
  ["Europe/Berlin", "2026-03-28T22:10:00Z", "2026-03-29T04:00:00Z", "Mar 29 01:00 03:00 04:00 05:00"],
  ["UTC", "2026-10-01T05:00:00Z", "2026-10-08T00:00:00Z", "Oct 2 Oct 3 Oct 4 Oct 5 Oct 6 Oct 7"],
])("in %s from %s to %s", (zone, from, to, labels) => {
  const ticks = ticksBetween(Date.parse(from), Date.parse(to), zone, "en");
  expect(ticks.map(({ label }) => label).join(" ")).toBe(labels);
});
