import { expect, test } from "vitest";
import { formatTime } from "./format-time";

test.each([
  ["2026-10-02T15:00:00Z", "Asia/Tokyo", "2026-10-03 00:00 UTC+9"],
  ["2026-10-02T15:00:00Z", "UTC", "2026-10-02 15:00 UTC"],
  ["2026-10-02T15:00:00Z", "Asia/Kolkata", "2026-10-02 20:30 UTC+5:30"],
  ["2026-11-01T05:30:00Z", "America/New_York", "2026-11-01 01:30 UTC-4"],
  ["2026-11-01T06:30:00Z", "America/New_York", "2026-11-01 01:30 UTC-5"],
])("%s in %s", (at, zone, text) => {
  expect(formatTime(at, zone)).toBe(text);
});
