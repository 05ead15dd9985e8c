import { scheduleErrors } from "./check-schedule";
import { inferSlot, periodOfSlot } from "./periods";
import { type CronSchedule, type PeriodRule, type Schedule, isCron } from "./types";

/** A scheduler fires by its host's clock, so by that clock a start is hardly ever early. */
const EARLY_SECONDS = 5;
const BY_SLOT: PeriodRule = { unit: "slot", offset: 0 };

interface Scheduled {
  schedule: Schedule | null;
  period: PeriodRule;
}

interface Start {
  at: number;
  /** The schedule in the host's own line. It differs from the job's while a change waits for a person. */
  hostSchedule?: Schedule | null;
  earlySeconds?: number;
}

/**
 * The period of the latest slot at or before a start; null with no cron schedule. Where the host's line has another
 * schedule than the job, the one that fired last names it, so that no start is taken for a repeat of an older one.
 */
export function periodOfStart(job: Scheduled, start: Start): { period: string; slot: number } | null {
  const { at, hostSchedule, earlySeconds = EARLY_SECONDS } = start;
  const candidates: [CronSchedule, PeriodRule][] = isCron(job.schedule) ? [[job.schedule, job.period]] : [];
  if (isCron(hostSchedule) && !sameTimes(hostSchedule, job.schedule)) {
    const rule = [job.period, BY_SLOT].find((each) => scheduleErrors(hostSchedule, each, at).length === 0);
    if (rule) candidates.push([hostSchedule, rule]);
  }
  const found = candidates.flatMap(([schedule, rule]) => {
    const slot = inferSlot(schedule, at, earlySeconds);
    return slot === null ? [] : { period: periodOfSlot(schedule, rule, slot), slot };
  });
  return found.sort((a, b) => b.slot - a.slot)[0] ?? null;
}

function sameTimes({ cron, timeZone }: CronSchedule, other: Schedule | null): boolean {
  return isCron(other) && other.cron === cron && other.timeZone === timeZone;
}

/** Names for a start that the schedule has no free period for, as if there were a slot at that time. Best first. */
export function unscheduledPeriods({ schedule, period }: Scheduled, at: number): string[] {
  if (!isCron(schedule)) return [];
  const rules = period.unit === "slot" ? [BY_SLOT] : [period, BY_SLOT];
  return rules.map((rule) => periodOfSlot(schedule, rule, at));
}
