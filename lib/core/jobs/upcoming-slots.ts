import type { UpcomingSlots } from "@/lib/protocol/jobs";
import { dateOfSlot, expectedSlots, type Calendar } from "@/lib/rules/schedule/calendar";
import { periodOfSlot } from "@/lib/rules/schedule/periods";
import type { CronSchedule, PeriodRule } from "@/lib/rules/schedule/types";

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
