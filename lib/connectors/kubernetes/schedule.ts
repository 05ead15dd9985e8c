import { eitherDay } from "@/lib/connectors/framework/either-day";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { NICKNAMES } from "@/lib/rules/schedule/dialects";
import { previousSlot } from "@/lib/rules/schedule/slots";
import { isCron, type Schedule } from "@/lib/rules/schedule/types";
import type { CronJob } from "./replies";

const SECONDS_IN = { h: 3600, m: 60, s: 1, ms: 1e-3, us: 1e-6, µs: 1e-6, ns: 1e-9 };
const DURATION_PART = /(\d+\.?\d*|\.\d+)(h|ms|m|s|us|µs|ns)/g;
const LONGEST_SECONDS = 36_500 * 86_400;
/** Our clock and the controller's may differ by this much. */
const CLOCK_SLACK_MS = 30_000;

/** From a duration as Go writes it. Kubernetes drops any part of a second. */
function fromEvery(duration: string): Schedule | null {
  if (duration.replace(DURATION_PART, "") !== "") return null;
  const seconds = [...duration.matchAll(DURATION_PART)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * SECONDS_IN[unit as keyof typeof SECONDS_IN],
    0,
  );
  return seconds > LONGEST_SECONDS ? null : { everySeconds: Math.max(1, Math.floor(seconds + 1e-7)) };
}

/** `?` is a star, and a list with a star in it is one too, unless that star has a step of 2 or more. */
function respell(field: string): string {
  const items = field.split(",").flatMap((item) => item.replace(/^[*?](-[^/]*)?/, "*") || []);
  return items.some((item) => /^\*(\/0*1)?$/.test(item)) ? "*" : items.join();
}

/** The line that fires when Kubernetes' does. */
function fromFields(line: string): string {
  const fields = line.split(/\s+/).map(respell);
  const [minute, hour, day = "", month, weekday = ""] = fields;
  if (fields.length !== 5) return line;
  // A step with no end stops at Saturday, where cron's would go on to a second Sunday.
  const [days, weekdays] = eitherDay(day, weekday.replace(/(?<=^|,)(\w+)\//g, "$1-6/"));
  // Cron fires twice in an hour that the clocks repeat only if the line has a star.
  return [minute, hour === "0-23" ? "*" : hour, days, month, weekdays].join(" ");
}

const ZONE_PREFIX = /^(?:CRON_)?TZ=(\S+)\s+/;

/** Undefined where it goes by the controller's. */
export function ownZone({ schedule, timeZone }: Pick<CronJob["spec"], "schedule" | "timeZone">): string | undefined {
  return ZONE_PREFIX.exec(schedule)?.[1] ?? timeZone;
}

/** Null where no schedule of ours means the same. */
export function scheduleOf(
  spec: Pick<CronJob["spec"], "schedule" | "timeZone">,
  controllerZone: string | undefined,
  now: number,
): Schedule | null {
  const line = spec.schedule.replace(ZONE_PREFIX, "").trim();
  if (line.startsWith("@every ")) return fromEvery(line.slice("@every ".length));
  const schedule = {
    cron: NICKNAMES.get(line) ?? fromFields(line),
    timeZone: ownZone(spec) ?? controllerZone ?? "UTC",
  };
  const isValid =
    schedule.cron.length <= 200 && scheduleErrors(schedule, { unit: "slot", offset: 0 }, now).length === 0;
  return isValid ? schedule : null;
}

export interface UnmetStart {
  at: number;
  /** `startingDeadlineSeconds` has passed. Until then, Kubernetes starts it as soon as it can, however late. */
  isGivenUp: boolean;
}

/** The latest scheduled time, if Kubernetes has not started it. It never goes back to an earlier one. */
export function unmetStart(
  { metadata, spec, status }: CronJob,
  schedule: Schedule | null,
  now: number,
): UnmetStart | null {
  if (!schedule) return null;
  const since = status.lastScheduleTime ?? metadata.creationTimestamp;
  const at = isCron(schedule) ? previousSlot(schedule, now) : now - ((now - since) % (schedule.everySeconds * 1000));
  if (at === null || at <= since) return null;
  return { at, isGivenUp: now > at + (spec.startingDeadlineSeconds ?? Infinity) * 1000 + CLOCK_SLACK_MS };
}
