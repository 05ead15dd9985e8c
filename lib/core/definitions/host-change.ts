import { isDeepStrictEqual } from "node:util";
import { Problem } from "@/lib/base/errors";
import { openPause, type Job } from "@/lib/core/jobs/job";
import { jobError } from "@/lib/i18n/en/job-errors";
import type { Tx } from "@/lib/platform/database/driver";
import { defaultDefinition, GUARDED_FIELDS, type JobDefinition, type JobInput } from "@/lib/protocol/job-definition";
import { namesOf } from "@/lib/protocol/job-names";
import { stageIndex, type Stage } from "@/lib/rules/decision/stages";
import { isCron, keepingCalendar } from "@/lib/rules/schedule/types";

/** A calendar counts apart from its schedule, because a host's cron line says nothing of holidays. */
function settingsOf(definition: JobInput): Record<string, unknown> {
  const { schedule } = definition;
  if (!isCron(schedule)) return definition;
  return { ...definition, schedule: [schedule.cron, schedule.timeZone], calendar: schedule.calendar ?? undefined };
}

export function changedFields(before: JobInput, after: JobInput): string[] {
  const [was, is] = [settingsOf(before), settingsOf(after)];
  return Object.keys({ ...was, ...is }).filter((field) => !isDeepStrictEqual(was[field], is[field]));
}

/** What a person gives for a new job is theirs, even where it is the default. What they leave empty is not. */
export function givenFields(input: JobInput): string[] {
  return Object.entries(settingsOf(input)).flatMap(([field, value]) =>
    value === null || value === undefined ? [] : field,
  );
}

/** A runner with a person's token looks like that person in the log. Taking it for one can only make a change wait. */
async function fromAuditLog(tx: Tx, job: Job): Promise<string[]> {
  const entries = await tx.auditEntry.findMany({
    where: { job: { in: namesOf(job) }, period: null, action: { in: ["job.defined", "job.change_accepted"] } },
    orderBy: { id: "asc" },
  });
  const fields = new Set<string>();
  let before = defaultDefinition(job.createdAt);
  for (const { actorKind, detail } of entries) {
    const said = JSON.parse(detail) as { definition?: JobDefinition; change?: JobDefinition; crontabLine?: string };
    const after = { ...before, ...said.definition, ...said.change, since: before.since };
    const isEdit = actorKind === "person" && said.definition && !said.crontabLine;
    for (const field of changedFields(before, after)) fields[isEdit ? "add" : "delete"](field);
    before = after;
  }
  return [...fields];
}

/** The settings whose present values a person chose, and which a host's definition therefore cannot undo. */
export async function personFieldsOf(tx: Tx, job: Job): Promise<string[]> {
  return (job.personFields ??= await fromAuditLog(tx, job));
}

/** Notes, in memory, whose the values of these settings are from now on. */
export async function setFieldOwner(tx: Tx, job: Job, fields: string[], to: "person" | "host"): Promise<void> {
  const others = (await personFieldsOf(tx, job)).filter((field) => !fields.includes(field));
  job.personFields = to === "person" ? [...others, ...fields] : others;
}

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
  return sent.map(({ name, kind, repeatSafe, needs }) => {
    const known = current[stageIndex(current, name)];
    const mark = known?.kind === kind ? known.repeatSafe : undefined;
    if (repeatSafe && repeatSafe !== mark) throw new Problem("forbidden", jobError("personMarksStage", { name }));
    return { name, kind, ...(mark && { repeatSafe: mark }), ...(needs && { needs }) };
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
  for (const field of ["notepadReview", "worksOnPeriod", "restSafe"] as const) {
    if (input[field] !== undefined && !isDeepStrictEqual(input[field], job.definition[field]))
      throw new Problem("forbidden", jobError("personAnswers", { field }));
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
