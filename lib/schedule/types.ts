export interface CronSchedule {
  cron: string;
  timeZone: string;
}

export interface IntervalSchedule {
  everySeconds: number;
}

export type Schedule = CronSchedule | IntervalSchedule;

export const PERIOD_UNITS = ["slot", "hour", "day", "week", "month"] as const;

/** How a slot names the period that it works on: a 09:00 run with `day` and -1 works on yesterday. */
export interface PeriodRule {
  unit: (typeof PERIOD_UNITS)[number];
  offset: number;
}

export function isCron(schedule: Schedule | null | undefined): schedule is CronSchedule {
  return !!schedule && "cron" in schedule;
}
