export interface CronSchedule {
  /** One line, or several with semicolons between them. It fires once at each time that any of them gives. */
  cron: string;
  timeZone: string;
  /** No start is expected on its days off. Null, which is only ever sent, takes a job's calendar away. */
  calendar?: string | null;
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

/** Each of its lines, as a schedule of its own. */
export function cronLines(schedule: CronSchedule): CronSchedule[] {
  if (!schedule.cron.includes(";")) return [schedule];
  return schedule.cron.split(";").map((line) => ({ ...schedule, cron: line.trim() }));
}

/** A host's cron line says nothing of holidays, so one that names no calendar keeps the job's. */
export function keepingCalendar<Sent extends Schedule | null | undefined>(
  current: Schedule | null | undefined,
  sent: Sent,
): Sent {
  const calendar = isCron(current) && current.calendar;
  return calendar && isCron(sent) && sent.calendar === undefined ? { ...sent, calendar } : sent;
}
