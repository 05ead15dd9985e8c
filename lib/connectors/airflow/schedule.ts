import type { Statement } from "@/lib/base/statement";
import { fromCroniter } from "@/lib/connectors/framework/from-croniter";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { previousSlot } from "@/lib/rules/schedule/slots";
import type { CronSchedule, Schedule } from "@/lib/rules/schedule/types";
import { HOUR } from "@/lib/rules/schedule/wall-clock";
import { zoneNamed } from "@/lib/rules/schedule/zones";
import type { DagDetails } from "./replies";
import { say } from "./say";

const WITHOUT_TIMES = [null, "None", "Asset", "@once", "@continuous"];
/** Airflow spells out its own presets, and leaves these to croniter. */
const PRESETS = new Map([
  ["@midnight", "0 0 * * *"],
  ["@annually", "0 0 1 1 *"],
]);
/** How Python prints a `timedelta`. */
const INTERVAL = /^(?:(\d+) days?, )?(\d+):(\d\d):(\d\d)(?:\.\d+)?$/;
/** How Python prints a zone that is only an offset. */
const FIXED_OFFSET = /^FixedTimezone\((-?\d+)/;

function zoneOf(timezone: string | null): string {
  const [, seconds] = FIXED_OFFSET.exec(timezone ?? "") ?? [];
  if (seconds === undefined) return timezone ?? "UTC";
  // These names have the opposite sign. An offset of part of an hour gives no zone, and is refused.
  return `Etc/GMT${Number(seconds) > 0 ? "-" : "+"}${Math.abs(Number(seconds)) / 3600}`;
}

/** Airflow and cron pick different moments for a time that the clocks skip or repeat. */
export function isNearClockChange({ timeZone }: CronSchedule, time: number): boolean {
  const zone = zoneNamed(timeZone);
  return zone(time - 2 * HOUR).offset !== zone(time + 2 * HOUR).offset;
}

export const isSlot = (schedule: CronSchedule, time: number): boolean => previousSlot(schedule, time) === time;

/** `warning` says why a schedule cannot be watched. */
export function scheduleOf(dag: DagDetails, now: number): { schedule: Schedule | null; warning?: Statement } {
  if (WITHOUT_TIMES.includes(dag.timetable_summary)) return { schedule: null };
  const text = (dag.timetable_summary ?? "").replace(/^Asset or /, "");
  const [isInterval, ...units] = INTERVAL.exec(text) ?? [];
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = units.map((unit) => Number(unit ?? 0));
  if (isInterval)
    return { schedule: { everySeconds: Math.max(1, ((days * 24 + hours) * 60 + minutes) * 60 + seconds) } };

  const schedule = { cron: fromCroniter(PRESETS.get(text) ?? text), timeZone: zoneOf(dag.timezone) };
  // Several cron lines are joined by a comma and a space.
  if (text.includes(", ") || scheduleErrors(schedule, { unit: "slot", offset: 0 }, now).length > 0)
    return { schedule: null, warning: say("scheduleUnknown", { schedule: text }) };
  // A timetable can have a zone of its own, which the API does not give.
  const next = dag.next_dagrun_data_interval_end;
  if (next === null || isSlot(schedule, next) || isNearClockChange(schedule, next)) return { schedule };
  return { schedule: null, warning: say("scheduleDiffers", { schedule: text, timeZone: schedule.timeZone }) };
}
