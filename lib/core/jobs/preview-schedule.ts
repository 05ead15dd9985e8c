import { z } from "zod";
import { badInput } from "@/lib/base/errors";
import { instant, label } from "@/lib/base/fields";
import { requireCalendar } from "@/lib/core/calendars/read-calendars";
import type { SchedulePreview } from "@/lib/protocol/jobs";
import { mostRunsPerDay, scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { PERIOD_UNITS } from "@/lib/rules/schedule/types";
import { upcomingSlots } from "./upcoming-slots";

export const scheduleQuery = z.object({
  cron: label(200),
  timeZone: label(100),
  calendar: label(100).optional(),
  after: instant.optional(),
  count: z.coerce.number().int().min(1).max(1000).default(5),
  unit: z.enum(PERIOD_UNITS).default("slot"),
  offset: z.coerce.number().int().min(-366).max(366).default(0),
});

export async function previewSchedule(
  { cron, timeZone, calendar: name, after, count, unit, offset }: z.infer<typeof scheduleQuery>,
  now: Date,
): Promise<SchedulePreview> {
  const schedule = { cron, timeZone };
  const rule = { unit, offset };
  const errors = scheduleErrors(schedule, rule, now.getTime());
  if (errors.length > 0) throw badInput(...errors);
  const calendar = name ? await requireCalendar(name, "calendar") : null;
  return {
    ...upcomingSlots(schedule, rule, calendar, after ? Date.parse(after) : now.getTime(), count),
    mostRunsPerDay: mostRunsPerDay(schedule),
  };
}
