import { expect, test } from "vitest";
import { quietUntil } from "./quiet-hours";
import { dueSummary } from "./summary-times";

const [TOKYO, NEW_YORK] = ["Asia/Tokyo", "America/New_York"];

test.each([
  ["just before they begin", TOKYO, "22:00", "07:00", "2026-01-12T21:59:59+09:00", null],
  ["as they begin", TOKYO, "22:00", "07:00", "2026-01-12T22:00+09:00", "2026-01-13T07:00+09:00"],
  ["after midnight", TOKYO, "22:00", "07:00", "2026-01-13T03:00+09:00", "2026-01-13T07:00+09:00"],
  ["as they end", TOKYO, "22:00", "07:00", "2026-01-13T07:00+09:00", null],
  ["within one day", TOKYO, "12:00", "13:00", "2026-01-13T12:30+09:00", "2026-01-13T13:00+09:00"],
  ["with no length", TOKYO, "12:00", "12:00", "2026-01-13T12:00+09:00", null],
  ["on the short night", NEW_YORK, "22:00", "07:00", "2026-03-07T23:00-05:00", "2026-03-08T07:00-04:00"],
  ["with an end that is skipped", NEW_YORK, "22:00", "02:30", "2026-03-08T01:00-05:00", "2026-03-08T03:00-04:00"],
  ["after an end that is skipped", NEW_YORK, "22:00", "02:30", "2026-03-08T03:00-04:00", null],
  ["on the long night", NEW_YORK, "22:00", "07:00", "2026-10-31T23:00-04:00", "2026-11-01T07:00-05:00"],
  ["in the repeated hour, once over", NEW_YORK, "22:00", "01:30", "2026-11-01T01:10-05:00", null],
  ["in the repeated hour, once begun", NEW_YORK, "01:30", "06:00", "2026-11-01T01:10-05:00", "2026-11-01T06:00-05:00"],
])("quiet hours %s", (_, timeZone, from, to, now, end) => {
  expect(quietUntil({ timeZone, quietHours: { from, to } }, new Date(now))).toEqual(end && new Date(end));
});

test.each([
  ["09:00", TOKYO, "2026-01-13T08:59+09:00", "2026-01-12"],
  ["09:00", TOKYO, "2026-01-13T09:00+09:00", "2026-01-13"],
  ["02:30", NEW_YORK, "2026-03-08T01:59-05:00", "2026-03-07"],
  ["02:30", NEW_YORK, "2026-03-08T03:00-04:00", "2026-03-08"],
  ["01:30", NEW_YORK, "2026-11-01T01:10-05:00", "2026-11-01"],
  ["09:00", TOKYO, "2026-01-02T08:00+09:00", undefined],
  [null, TOKYO, "2026-01-13T12:00+09:00", undefined],
])("the summary of %s in %s that is due at %s is that of %s", (summaryAt, timeZone, now, day) => {
  const channel = { rules: { summaryAt, timeZone }, createdAt: new Date("2026-01-01T12:00+09:00") };
  expect(dueSummary(channel, new Date(now))?.day).toBe(day);
});
