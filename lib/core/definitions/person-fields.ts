import { isDeepStrictEqual } from "node:util";
import type { Job } from "@/lib/core/jobs/job";
import type { Tx } from "@/lib/platform/database/driver";
import { defaultDefinition, type JobDefinition, type JobInput } from "@/lib/protocol/job-definition";
import { isCron } from "@/lib/rules/schedule/types";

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
    where: { job: job.name, period: null, action: { in: ["job.defined", "job.change_accepted"] } },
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
export async function attribute(tx: Tx, job: Job, fields: string[], to: "person" | "host"): Promise<void> {
  const others = (await personFieldsOf(tx, job)).filter((field) => !fields.includes(field));
  job.personFields = to === "person" ? [...others, ...fields] : others;
}
