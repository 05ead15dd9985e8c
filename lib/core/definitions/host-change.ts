import { isDeepStrictEqual } from "node:util";
import { Problem } from "@/lib/base/errors";
import { openPause, type Job } from "@/lib/core/jobs/job";
import { GUARDED_FIELDS, type JobDefinition, type JobInput } from "@/lib/protocol/job-definition";
import { stageIndex, type Stage } from "@/lib/rules/decision/stages";
import { isCron, keepingCalendar } from "@/lib/rules/schedule/types";
import { changedFields } from "./person-fields";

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

/** A schedule that is added to an old job expects nothing from before today. */
export function startingNow(current: JobDefinition, change: JobInput, now: Date): JobInput {
  const isAdded = change.schedule && !current.schedule;
  const keepsSince = Date.parse(change.since ?? current.since) === Date.parse(current.since);
  return isAdded && keepsSince ? { ...change, since: now.toISOString() } : change;
}

export function onlyFields(change: JobInput, keep: (field: keyof JobInput) => boolean): JobInput {
  return Object.fromEntries(Object.entries(change).filter(([field]) => keep(field as keyof JobInput)));
}

/** What a host's definition would change. Fields that change nothing are left out. */
export function hostChange(job: Job, input: JobInput): JobInput {
  for (const field of ["notepadReview", "worksOnPeriod"] as const) {
    if (input[field] !== undefined && !isDeepStrictEqual(input[field], job.definition[field]))
      throw new Problem("forbidden", `Only a person can answer ${field}.`);
  }
  const current = { ...job.definition, paused: openPause(job) !== null };
  const stages = input.stages && withPersonsMarks(current.stages, input.stages);
  const schedule = keepingCalendar(current.schedule, input.schedule);
  const wanted = {
    ...withChanges(job.definition, { ...input, stages, schedule }),
    paused: input.paused ?? current.paused,
  };
  return onlyFields(wanted, (field) => !isDeepStrictEqual(wanted[field], current[field]));
}

/** The part of a host's change that waits for a person: what would undo their edit, and what guards a confirmed job. */
export function waitingPart(job: Job, change: JobInput, personFields: string[], hasJobToken: boolean): JobInput {
  const { definition } = job;
  const isMarked = definition.stages.some(({ repeatSafe }) => repeatSafe);
  const undoesEdit = (field: keyof JobInput): boolean =>
    changedFields(definition, { ...definition, [field]: change[field] }).some((each) => personFields.includes(each));
  return onlyFields(
    change,
    (field) =>
      (hasJobToken && job.confirmed && GUARDED_FIELDS.includes(field)) ||
      (field === "stages" && isMarked) ||
      undoesEdit(field),
  );
}
