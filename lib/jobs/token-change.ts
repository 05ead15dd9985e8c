import { isDeepStrictEqual } from "node:util";
import { type Stage, stageIndex } from "@/lib/decision/stages";
import { Problem } from "@/lib/errors";
import { isCron } from "@/lib/schedule/types";
import { GUARDED_FIELDS, type JobDefinition, type JobInput } from "./definition";
import { type Job, openPause } from "./job";

/** `base` with the fields that `input` gives. Whether it is paused is no part of a definition. */
export function withChanges(base: JobDefinition, input: JobInput): JobDefinition {
  const given = Object.entries(input).filter(([field, value]) => field !== "paused" && value !== undefined);
  const since = new Date(input.since ?? base.since).toISOString();
  const next = { ...base, ...Object.fromEntries(given), since, caps: { ...base.caps, ...input.caps } };
  if (isCron(next.schedule) && !next.schedule.calendar)
    next.schedule = { cron: next.schedule.cron, timeZone: next.schedule.timeZone };
  return next;
}

/** A person's marks stay on their stages. A token may repeat one, but never make one. */
export function withPersonsMarks(current: Stage[], sent: Stage[]): Stage[] {
  return sent.map(({ name, kind, repeatSafe }) => {
    const known = current[stageIndex(current, name)];
    const mark = known?.kind === kind ? known.repeatSafe : undefined;
    if (repeatSafe && repeatSafe !== mark)
      throw new Problem("forbidden", `Only a person can mark the stage "${name}" repeatSafe.`);
    return mark ? { name, kind, repeatSafe: mark } : { name, kind };
  });
}

/** Splits what a job token sent into what applies at once and what waits. Fields that change nothing are in neither. */
export function splitTokenChange(job: Job, input: JobInput): { direct: JobInput; waiting: JobInput } {
  for (const field of ["notepadReview", "worksOnPeriod"] as const) {
    if (input[field] !== undefined && !isDeepStrictEqual(input[field], job.definition[field]))
      throw new Problem("forbidden", `Only a person can answer ${field}.`);
  }
  const current = { ...job.definition, paused: openPause(job) !== null };
  const stages = input.stages && withPersonsMarks(current.stages, input.stages);
  const wanted = { ...withChanges(job.definition, { ...input, stages }), paused: input.paused ?? current.paused };
  const changed = Object.entries(wanted).filter(
    ([field, value]) => !isDeepStrictEqual(value, current[field as keyof typeof current]),
  );
  const waits = ([field]: [string, unknown]): boolean => job.confirmed && GUARDED_FIELDS.includes(field);
  return {
    direct: Object.fromEntries(changed.filter((entry) => !waits(entry))),
    waiting: Object.fromEntries(changed.filter(waits)),
  };
}
