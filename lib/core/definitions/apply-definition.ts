import { isDeepStrictEqual } from "node:util";
import { badInput, fieldError, refusedField } from "@/lib/base/errors";
import { holdCalendars, requireCalendar } from "@/lib/core/calendars/calendars";
import { joinChain } from "@/lib/core/jobs/chains";
import { calendarOf, type FormerSchedule, type Job } from "@/lib/core/jobs/job";
import { saveJobs } from "@/lib/core/jobs/load-jobs";
import { noteStageChange } from "@/lib/core/periods/editions";
import { catchUp } from "@/lib/core/periods/expect-starts";
import { judgeOpenPeriods } from "@/lib/core/periods/judge-again";
import { supersede } from "@/lib/core/periods/settle";
import { jobError } from "@/lib/i18n/en/job-errors";
import { hasRole } from "@/lib/platform/access/actor";
import type { Tx } from "@/lib/platform/database/driver";
import type { Person } from "@/lib/protocol/access";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import { allBefore, isLine, stageNamed } from "@/lib/rules/decision/stage-graph";
import { isWriting, stageIndex, type Stage } from "@/lib/rules/decision/stages";
import { type Caps } from "@/lib/rules/decision/types";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { nextSlot, slotsAfter } from "@/lib/rules/schedule/slots";
import { isCron } from "@/lib/rules/schedule/types";

const MOST_PAST_SLOTS = 10_000;
const MOST_FORMER_SCHEDULES = 20;
const MOST_FORMER_STAGES = 200;

export function checkSchedule({ schedule, period }: JobDefinition, now: Date): void {
  const errors = isCron(schedule) ? scheduleErrors(schedule, period, now.getTime()) : [];
  if (errors.length === 0) return;
  throw badInput(
    ...errors.map((error) => (error.path === "period" ? error : { ...error, path: `schedule.${error.path}` })),
  );
}

/** A write that is done is no longer held against a stage that it has ceased to need. A line may be put in any order. */
function requireNeedsKept(current: Stage[], next: Stage[]): void {
  if (isLine(next)) return;
  for (const [at, stage] of next.entries()) {
    if (!isWriting(stage)) continue;
    const kept = new Set(allBefore(next, [stage.name]));
    const name = allBefore(current, [stage.name])
      .flatMap((needed) => stageNamed(next, needed)?.name ?? [])
      .findLast((needed) => !kept.has(needed));
    if (name)
      throw refusedField("forbidden", `stages.${at}.needs`, jobError("leadDropsNeed", { stage: stage.name, name }));
  }
}

/** Only a lead can lift these blockers for one period, so only a lead can lift them for the job. */
export function requireLeadToLoosen(person: Person, current: JobDefinition, next: JobDefinition): void {
  if (hasRole(person, "lead")) return;
  if (current.needsApproval && !next.needsApproval)
    throw refusedField("forbidden", "needsApproval", jobError("leadTurnsApprovalOff"));
  const raised = (Object.keys(current.caps) as (keyof Caps)[]).find(
    (cap) => (next.caps[cap] ?? Infinity) > (current.caps[cap] ?? Infinity),
  );
  if (raised) throw refusedField("forbidden", `caps.${raised}`, jobError("leadRaisesLimit"));
  requireNeedsKept(current.stages, next.stages);
}

function firstLook({ schedule }: JobDefinition, from: number, now: Date): Date | null {
  if (!isCron(schedule)) return schedule && now;
  if (slotsAfter(schedule, from - 1, MOST_PAST_SLOTS + 1, now.getTime()).length > MOST_PAST_SLOTS) {
    throw badInput(fieldError("since", jobError("sinceTooEarly", { most: MOST_PAST_SLOTS })));
  }
  const slot = nextSlot(schedule, from - 1);
  return slot === null ? null : new Date(slot);
}

/** A `since` that reaches back says that the new schedule held from then. */
function withFormerSchedule(job: Job, newFrom: number, now: Date): FormerSchedule[] {
  const { schedule, period, since } = job.definition;
  const from = job.formerSchedules.at(-1)?.to ?? Date.parse(since);
  return [...job.formerSchedules, ...(schedule ? [{ schedule, period, from, to: now.getTime() }] : [])]
    .map((former) => ({ ...former, to: Math.min(former.to, newFrom) }))
    .filter((former) => former.from < former.to)
    .slice(-MOST_FORMER_SCHEDULES);
}

function withFormerStages({ formerStages, definition }: Job, next: Stage[]): Stage[] {
  const had = [...formerStages, ...definition.stages.map(({ name, kind }) => ({ name, kind }))];
  return had.filter(({ name }) => stageIndex(next, name) < 0).slice(-MOST_FORMER_STAGES);
}

/** A pinged job's grace is its silence limit, so the one follows the other until someone sets them apart. */
async function withPingSilence(tx: Tx, { id, definition: current }: Job, next: JobDefinition): Promise<JobDefinition> {
  const tied = current.silenceSeconds === current.graceSeconds && next.silenceSeconds === current.silenceSeconds;
  if (!tied || next.graceSeconds === current.graceSeconds) return next;
  const pinged = await tx.pingCheck.findUnique({ where: { id }, select: { id: true } });
  return pinged ? { ...next, silenceSeconds: Math.max(1, next.graceSeconds) } : next;
}

/** Stores the job with a new definition, and judges its open periods by it. The past is not rewritten: runs keep their stages. */
export async function applyDefinition(
  tx: Tx,
  job: Job,
  sent: JobDefinition,
  now: Date,
  { confirm = false } = {},
): Promise<void> {
  await catchUp(tx, job, now);
  const next = await withPingSilence(tx, job, sent);
  const current = job.definition;
  const wasConfirmed = job.confirmed;
  const differs = (...fields: (keyof JobDefinition)[]): boolean =>
    fields.some((field) => !isDeepStrictEqual(current[field], next[field]));

  if (isCron(next.schedule) && next.schedule.calendar && next.schedule.calendar !== calendarOf(job)) {
    await holdCalendars(tx);
    await requireCalendar(next.schedule.calendar, "schedule.calendar");
  }
  if (differs("needs")) await joinChain(tx, job, next.needs);
  if (differs("schedule", "period", "since"))
    job.formerSchedules = withFormerSchedule(job, differs("since") ? Date.parse(next.since) : now.getTime(), now);
  if (differs("stages")) {
    await noteStageChange(tx, job, next.stages);
    job.formerStages = withFormerStages(job, next.stages);
  }
  // Only a `since` that was itself changed reaches back: a new schedule alone starts now.
  if (differs("schedule", "since", "graceSeconds")) {
    const since = Date.parse(next.since);
    job.nextLookAt = firstLook(next, differs("since") ? since : Math.max(since, now.getTime()), now);
  }
  job.confirmed ||= confirm;
  const rejudge =
    job.confirmed !== wasConfirmed ||
    differs("stages", "graceSeconds", "silenceSeconds", "maxDurationSeconds", "urgent", "catchUp", "alertAfter") ||
    differs("needs", "waitSeconds");
  job.definition = next;
  await saveJobs(tx, job);

  if (rejudge) await judgeOpenPeriods(tx, job, now);
  await catchUp(tx, job, now, { history: differs("since") });
  await supersede(tx, job, now);
}
