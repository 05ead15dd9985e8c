import { expect, test } from "vitest";
import { readShift } from "@/lib/features/shifts/read-shift";
import { shiftMarkdown } from "@/lib/features/shifts/shift-files";
import { shiftText } from "@/lib/features/shifts/shift-text";
import { recordPass } from "@/lib/features/watcher/start-watcher";
import { translator } from "@/lib/i18n/translator";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();

test("last night's report says when no server was watching, then or now", async () => {
  await recordPass(new Date("2026-10-03T01:00:00Z"));
  await recordPass(new Date("2026-10-03T03:00:00Z"));
  const markdownAt = async (now: string) => {
    const report = await readShift(ADMIN, { timeZone: "UTC" }, new Date(now));
    const t = translator("en");
    return shiftMarkdown(
      shiftText(report, t, (at) => at.slice(11, 16)),
      t,
    );
  };

  const morning = await markdownAt("2026-10-03T09:00:00Z");
  expect(morning).toContain("| 01:00 | 03:00 | No server was watching.");
  expect(morning).toContain("No server was watching schedules when this report was made");
  expect(await markdownAt("2026-10-04T09:00:00Z")).toContain("Gaps in monitoring (0)");
});
