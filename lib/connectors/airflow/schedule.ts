import type { Statement } from "@/lib/base/statement";
import { fromCroniter } from "@/lib/connectors/framework/from-croniter";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { previousSlot } from "@/lib/rules/schedule/slots";
import type { CronSchedule, Schedule } from "@/lib/rules/schedule/types";
import { HOUR, MINUTE, DAY } from "@/lib/rules/schedule/wall-clock";
import { isTimeZone, zoneNamed } from "@/lib/rules/schedule/zones";
import type { DagDetails } from "./replies";
import { say } from "./say";

const LONGEST_CRON = 200;
const WITHOUT_TIMES = [null, "None", "Asset", "@once", "@continuous"];
/** Airflow spells out its own presets, and leaves these to croniter. */
const PRESETS = new Map([
  ["@midnight", "0 0 * * *"],
  ["@annually", "0 0 1 1 *"],
]);
/** How Python prints a `timedelta`. */
const INTERVAL = /^(?:(\d+) days?, )?(\d+):(\d\d):(\d\d)(?:\.\d+)?$/;
const QUOTED_ZONE = /["']([A-Z][A-Za-z]+(?:\/[\w+-]+){1,2}|UTC)["']/g;

/** Airflow and cron pick different moments for a time that the clocks skip or repeat. */
export function isNearClockChange({ timeZone }: CronSchedule, time: number): boolean {
  const zone = zoneNamed(timeZone);
  return zone(time - 2 * HOUR).offset !== zone(time + 2 * HOUR).offset;
}

export const isSlot = (schedule: CronSchedule, time: number): boolean => previousSlot(schedule, time) === time;

export function zonesNamedIn(code: string): string[] {
  return [...new Set(Array.from(code.matchAll(QUOTED_ZONE), ([, name = ""]) => name))].filter(isTimeZone);
}

/** Whether this schedule gives the run that Airflow has planned next, and none before it that is still to come. */
function fitsNextRun(schedule: CronSchedule, dag: DagDetails, now: number): boolean {
  const { next_dagrun_data_interval_start: start, next_dagrun_data_interval_end: end } = dag;
  if (start === null || end === null) return true;
  const earlier = previousSlot(schedule, start - 1) ?? 0;
  if (isSlot(schedule, end)) return earlier <= Math.max(now + MINUTE, dag.start_date ?? 0);
  return isNearClockChange(schedule, end) && end - (previousSlot(schedule, end) ?? 0) <= HOUR;
}

function keepSameTime(zones: string[], now: number): boolean {
  const days = Array.from({ length: 366 }, (_, day) => now + day * DAY);
  return days.every((time) => new Set(zones.map((name) => zoneNamed(name)(time).offset)).size === 1);
}

/** Each gives the zones that one source suggests. A later one is asked only where none of an earlier one's fits. */
export type ZoneSources = (() => Promise<string[]> | string[])[];

/**
 * The API does not give a DAG's time zone: its `timezone` is Airflow's default, whatever the DAG has. So a zone is
 * taken only if it gives the DAG's next run. `warning` says why a schedule cannot be watched.
 */
export async function scheduleOf(
  dag: DagDetails,
  zoneSources: ZoneSources,
  now: number,
): Promise<{ schedule: Schedule | null; warning?: Statement }> {
  if (WITHOUT_TIMES.includes(dag.timetable_summary)) return { schedule: null };
  const text = (dag.timetable_summary ?? "").replace(/^Asset or /, "");
  const [isInterval, ...units] = INTERVAL.exec(text) ?? [];
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = units.map((unit) => Number(unit ?? 0));
  const everySeconds = Math.max(1, ((days * 24 + hours) * 60 + minutes) * 60 + seconds);
  if (isInterval) return { schedule: { everySeconds } };

  // Those of a `MultipleCronTriggerTimetable` are joined by a comma and a space.
  const lines = text.split(", ").map((line) => fromCroniter(PRESETS.get(line) ?? line));
  const cron = lines.join("; ");
  const errors = scheduleErrors({ cron, timeZone: "UTC" }, { unit: "slot", offset: 0 }, now);
  if (cron.length > LONGEST_CRON || errors.length > 0)
    return { schedule: null, warning: say("scheduleUnknown", { schedule: text }) };

  for (const source of zoneSources) {
    const zones = (await source()).filter(
      (timeZone) => isTimeZone(timeZone) && fitsNextRun({ cron, timeZone }, dag, now),
    );
    const [timeZone] = zones;
    // A line that fires in every hour of every day is the same in each of them.
    if (timeZone && (keepSameTime(zones, now) || /^\S+( \*){4}$/.test(cron))) return { schedule: { cron, timeZone } };
  }
  return { schedule: null, warning: say("zoneUnknown", { schedule: text }) };
}
