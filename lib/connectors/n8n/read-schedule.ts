import { z } from "zod";
import { eitherDay, fullDayFields } from "@/lib/connectors/framework/either-day";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import type { Schedule } from "@/lib/rules/schedule/types";
import type { Node, Workflow } from "./replies";

/** Why a workflow's missed starts cannot be noticed by themselves. */
export type NoSchedule = "no_trigger" | "not_exact" | "not_saved";

// n8n stores only what differs from these defaults. A value that is an expression does not parse.
const whole = (usual: number): z.ZodDefault<z.ZodInt> => z.int().default(usual);
const rule = z.object({
  field: z.string().default("days"),
  minutesInterval: whole(5),
  hoursInterval: whole(1),
  daysInterval: whole(1),
  weeksInterval: whole(1),
  monthsInterval: whole(1),
  triggerAtDayOfMonth: whole(1),
  triggerAtDay: z.array(z.int()).default([0]),
  triggerAtHour: whole(0),
  triggerAtMinute: whole(0),
  expression: z.string().default(""),
});
const parameters = z.object({ rule: z.object({ interval: z.tuple([rule]) }).prefault({ interval: [{}] }) });

function fromExpression(expression: string): string | null {
  const fields = expression.trim().split(/\s+/);
  // A sixth field, in front, is the second.
  if (fields.length === 6 && /^\d+$/.test(fields[0] ?? "")) fields.shift();
  if (fields.length !== 5) return null;
  const [minute, hour, day = "", month, weekday = ""] = fields;
  // n8n takes a field that leaves out no day for a star, however it is spelt.
  const full = fullDayFields(day, weekday);
  const [days, weekdays] = eitherDay(full.day ? "*" : day, full.weekday ? "*" : weekday);
  return [minute, hour, days, month, weekdays].join(" ");
}

/** "Every 3 days" and the like count from n8n's own memory of the last run, which no cron line can say. */
function cronOf(each: z.output<typeof rule>): string | null {
  const { field, triggerAtMinute: minute, triggerAtHour: hour, hoursInterval: hours } = each;
  if (field === "cronExpression") return fromExpression(each.expression);
  if (field === "minutes") return `*/${each.minutesInterval} * * * *`;
  if (field === "hours" && 24 % hours === 0) return `${minute} ${hours === 1 ? "*" : `*/${hours}`} * * *`;
  if (field === "days" && each.daysInterval === 1) return `${minute} ${hour} * * *`;
  if (field === "weeks" && each.weeksInterval === 1) return `${minute} ${hour} * * ${each.triggerAtDay.join() || "*"}`;
  if (field === "months" && each.monthsInterval === 1) return `${minute} ${hour} ${each.triggerAtDayOfMonth} * *`;
  return null;
}

/** `usualZone` is the instance's, which its API does not tell. */
export function readSchedule(
  triggers: Node[],
  settings: Workflow["settings"],
  usualZone: string,
  now: Date,
): Schedule | NoSchedule {
  if (!triggers.some(({ type }) => /\.(scheduleTrigger|cron|interval)$/.test(type))) return "no_trigger";
  // Every good run would look like a missed one.
  if (settings?.saveDataSuccessExecution === "none") return "not_saved";
  const [only] = triggers.length === 1 && triggers[0]?.type.endsWith(".scheduleTrigger") ? triggers : [];
  const read = only && parameters.safeParse(only.parameters ?? {}).data;
  const [each] = read?.rule.interval ?? [];
  // Minutes that do not divide an hour are counted from the last start.
  if (each?.field === "minutes" && each.minutesInterval > 0 && 60 % each.minutesInterval !== 0)
    return { everySeconds: each.minutesInterval * 60 };
  const cron = each && cronOf(each);
  if (!cron) return "not_exact";
  const timeZone = settings?.timezone && settings.timezone !== "DEFAULT" ? settings.timezone : usualZone;
  const errors = scheduleErrors({ cron, timeZone }, { unit: "slot", offset: 0 }, now.getTime());
  return errors.length === 0 ? { cron, timeZone } : "not_exact";
}
