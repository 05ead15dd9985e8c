import { fromCroniter } from "@/lib/connectors/framework/from-croniter";
import { jobName } from "@/lib/base/fields";
import type { HermesJob, HermesSchedule } from "@/lib/protocol/hermes/sync-schema";
import type { JobInput } from "@/lib/protocol/job-definition";
import type { Stage } from "@/lib/rules/decision/stages";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import type { CronSchedule, Schedule } from "@/lib/rules/schedule/types";
import { DAY } from "@/lib/rules/schedule/wall-clock";

/** An agent can do anything while it runs, so the run counts as a write. */
export const RUN: Stage = { name: "run", kind: "save" };
export const DELIVER: Stage = { name: "deliver", kind: "external" };

/** What a job starts with, and a person may change. Hermes makes one late run of all that it missed. */
export const FIRST_SETTINGS = { catchUp: "latest", silenceSeconds: 600 } satisfies JobInput;

const LONGEST_MINUTES = 36_500 * 1440;

export function nameOf({ name, id }: HermesJob): string {
  return jobName.safeParse(name.replace(/\p{Cc}+/gu, " ")).data ?? `Hermes ${id}`.slice(0, 200);
}

/** A cron line for that minute of the year, which stands only while the next such minute is the right one. */
function onlyOnce(runAt: string, now: Date): CronSchedule | null {
  const at = new Date(runAt);
  const ahead = at.getTime() - now.getTime();
  if (ahead < -DAY || ahead > 360 * DAY) return null;
  const cron = `${at.getUTCMinutes()} ${at.getUTCHours()} ${at.getUTCDate()} ${at.getUTCMonth() + 1} *`;
  return { cron, timeZone: "UTC" };
}

/** `trouble` says why a schedule cannot be watched. */
export function scheduleOf(
  given: HermesSchedule | null,
  timeZone: string,
  now: Date,
): { schedule: Schedule | null; trouble?: string } {
  if (!given) return { schedule: null };
  if (given.kind === "other") return { schedule: null, trouble: `Its schedule, ${given.text}, is of an unknown kind.` };
  if (given.kind === "interval")
    return { schedule: { everySeconds: Math.ceil(Math.min(given.minutes, LONGEST_MINUTES) * 60) } };
  const schedule = given.kind === "cron" ? { cron: fromCroniter(given.expr), timeZone } : onlyOnce(given.runAt, now);
  const [error] = schedule ? scheduleErrors(schedule, { unit: "slot", offset: 0 }, now.getTime()) : [];
  return error ? { schedule: null, trouble: `Its schedule, ${schedule?.cron}: ${error.message}` } : { schedule };
}
