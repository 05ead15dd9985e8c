import { memoize } from "@/lib/base/collections";
import type { Statement } from "@/lib/base/statement";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { parseCron } from "@/lib/rules/schedule/parse-cron";
import { nextSlot } from "@/lib/rules/schedule/slots";
import { cronLines, type CronSchedule } from "@/lib/rules/schedule/types";
import { DAY, floorTo } from "@/lib/rules/schedule/wall-clock";
import { say } from "./say";
import type { CronLine } from "./workflow-file";

export interface ScheduleReading {
  schedule: CronSchedule | null;
  /** Why there is none. */
  warning?: Statement;
}

const LONGEST_CRON = 200;
const LEAST_MINUTES_APART = 5;
/** Five fields of numbers, names and GitHub's four operators. */
const POSIX_FIELD = /^([\d*,/-]|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC|SUN|MON|TUE|WED|THU|FRI|SAT)+$/i;

/** Null where GitHub does not document what the line means. */
function inOurCron(line: string): string | null {
  const fields = line.trim().split(/\s+/);
  const [minute, hour, day = "", month, weekday = ""] = fields;
  if (fields.length !== 5 || !fields.every((field) => POSIX_FIELD.test(field))) return null;
  // Crons disagree on whether such a day must match both fields or either.
  if (day !== "*" && weekday !== "*" && (day.startsWith("*") || weekday.startsWith("*"))) return null;
  // GitHub's week ends at 6, and ours at a second Sunday.
  return [minute, hour, day, month, weekday.replace(/(?<=^|,)(\w+)\//g, "$1-6/")].join(" ");
}

function isTooFrequent({ cron }: CronSchedule): boolean {
  const { minutes } = parseCron(cron);
  return minutes.some((minute, at) => minute - (minutes[at - 1] ?? -Infinity) < LEAST_MINUTES_APART);
}

/** Steps from one line's time to the other's, over the years in which dates and weekdays meet in every way. */
function everCoincide(one: CronSchedule, other: CronSchedule, from: number): boolean {
  const [ones, others] = [parseCron(one.cron), parseCron(other.cron)];
  const share = (field: "minutes" | "hours"): boolean => ones[field].some((value) => others[field].includes(value));
  if (!share("minutes") || !share("hours")) return false;
  for (let time = nextSlot(one, from); time !== null && time < from + 12 * 366 * DAY;) {
    const next = nextSlot(other, time - 1);
    if (next === time) return true;
    time = next && nextSlot(one, next - 1);
  }
  return false;
}

function read(crons: CronLine[], now: number): ScheduleReading {
  const none = (cause: Statement): ScheduleReading => ({ schedule: null, warning: say("noSchedule", { cause }) });
  const [timeZone, otherZone] = new Set(crons.map(({ timezone = "UTC" }) => timezone));
  if (!timeZone) return none(say("notScheduled"));
  if (otherZone) return none(say("severalZones"));
  const lines = crons.map(({ cron }) => inOurCron(cron));
  const unclear = crons.find((_, at) => {
    const cron = lines[at];
    return !cron || scheduleErrors({ cron, timeZone }, { unit: "slot", offset: 0 }, now).length > 0;
  });
  if (unclear) return none(say("unclearCron", { cron: unclear.cron.slice(0, 100), zone: timeZone.slice(0, 100) }));

  const schedule = { cron: lines.join("; "), timeZone };
  if (schedule.cron.length > LONGEST_CRON) return none(say("tooManyCrons"));
  const each = cronLines(schedule);
  if (each.some(isTooFrequent)) return none(say("tooFrequent"));
  const overlap = each.some((one, at) => each.slice(at + 1).some((other) => everCoincide(one, other, now)));
  return overlap ? none(say("cronsCoincide")) : { schedule };
}

const readOnce = memoize(2000, (key: string) => read(...(JSON.parse(key) as Parameters<typeof read>)));

/** The schedule that has exactly one time for each run that GitHub is to start, if there is one. */
export const scheduleOf = (crons: CronLine[], now: number): ScheduleReading =>
  readOnce(JSON.stringify([crons, floorTo(now, 30 * DAY)]));
