import { z } from "zod";
import { badInput } from "@/lib/base/errors";
import { instant, label } from "@/lib/base/fields";
import { requireCalendar } from "@/lib/core/calendars/calendars";
import type { UpcomingSlots, SchedulePreview } from "@/lib/protocol/jobs";
import { dateOfSlot, expectedSlots, type Calendar } from "@/lib/rules/schedule/calendar";
import { mostRunsPerDay, scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { periodOfSlot } from "@/lib/rules/schedule/periods";
import { PERIOD_UNITS, type CronSchedule, type PeriodRule } from "@/lib/rules/schedule/types";

const MOST_DAYS_OFF = 1000;

export function upcomingSlots(
  schedule: CronSchedule,
  rule: PeriodRule,
  calendar: Calendar | null,
  after: number,
  count: number,
): UpcomingSlots {
  const { slots, daysOff } = expectedSlots(schedule, calendar, after, count);
  const knownUntil = calendar?.holidays?.knownUntil;
  return {
    slots: slots.map((slot) => new Date(slot).toISOString()),
    periods: slots.map((slot) => periodOfSlot(schedule, rule, slot)),
    daysOff: daysOff.slice(0, MOST_DAYS_OFF),
    holidaysUnknownAfter: knownUntil && dateOfSlot(schedule, slots.at(-1) ?? after) > knownUntil ? knownUntil : null,
  };
}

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
