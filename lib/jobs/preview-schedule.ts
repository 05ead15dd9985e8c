import { z } from "zod";
import { badInput } from "@/lib/errors";
import { instant, label } from "@/lib/fields";
import { mostRunsPerDay, scheduleErrors } from "@/lib/schedule/check-schedule";
import { periodOfSlot } from "@/lib/schedule/periods";
import { slotsAfter } from "@/lib/schedule/slots";
import { PERIOD_UNITS } from "@/lib/schedule/types";

export const scheduleQuery = z.object({
  cron: label(200),
  timeZone: label(100),
  after: instant.optional(),
  count: z.coerce.number().int().min(1).max(1000).default(5),
  unit: z.enum(PERIOD_UNITS).default("slot"),
  offset: z.coerce.number().int().min(-366).max(366).default(0),
});

export interface SchedulePreview {
  slots: string[];
  periods: string[];
  mostRunsPerDay: number;
}

export function previewSchedule(
  { cron, timeZone, after, count, unit, offset }: z.infer<typeof scheduleQuery>,
  now: Date,
): SchedulePreview {
  const [schedule, rule] = [
    { cron, timeZone },
    { unit, offset },
  ];
  const errors = scheduleErrors(schedule, rule, now.getTime());
  if (errors.length > 0) throw badInput(...errors);
  const slots = slotsAfter(schedule, after ? Date.parse(after) : now.getTime(), count);
  return {
    slots: slots.map((slot) => new Date(slot).toISOString()),
    periods: slots.map((slot) => periodOfSlot(schedule, rule, slot)),
    mostRunsPerDay: mostRunsPerDay(schedule),
  };
}
