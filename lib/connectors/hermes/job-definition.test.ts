import { expect, test } from "vitest";
import { nextSlot } from "@/lib/rules/schedule/slots";
import type { CronSchedule } from "@/lib/rules/schedule/types";
import { scheduleOf } from "./job-definition";

const now = new Date("2026-11-02T12:00:00Z");
const once = (runAt: string) => scheduleOf({ kind: "once", runAt }, "Asia/Tokyo", now).schedule;

test("a one-off is expected at its minute, and in no other year", () => {
  expect(nextSlot(once("2026-11-10T09:00:30+09:00") as CronSchedule, now.getTime())).toBe(
    Date.parse("2026-11-10T00:00Z"),
  );
  expect([once("2026-10-30T00:00:00Z"), once("2028-01-01T00:00:00Z")]).toEqual([null, null]);
});
