import { isDeepStrictEqual } from "node:util";
import { type Person, hasRole } from "@/lib/access/actor";
import { holdCalendars } from "@/lib/calendars/hold-calendars";
import { requireCalendar } from "@/lib/calendars/read-calendars";
import { chunks } from "@/lib/collections";
import type { Tx } from "@/lib/db/driver";
import { type Stage, stageIndex } from "@/lib/decision/stages";
import { type Caps, type State, isStopped } from "@/lib/decision/types";
import { Problem, badInput } from "@/lib/errors";
import { SETTLED_STATES } from "@/lib/periods/cache-columns";
import { catchUp } from "@/lib/periods/expect-starts";
import { withFacts } from "@/lib/periods/load-periods";
import { changeRow, factsOf } from "@/lib/periods/period";
import { pinsOf } from "@/lib/periods/period-stages";
import { settle, supersede } from "@/lib/periods/settle";
import { scheduleErrors } from "@/lib/schedule/check-schedule";
import { nextSlot, slotsAfter } from "@/lib/schedule/slots";
import { isCron } from "@/lib/schedule/types";
import type { JobDefinition } from "./definition";
import { type FormerSchedule, type Job, calendarOf } from "./job";
import { saveJobs } from "./lock-jobs";

const MOST_PAST_SLOTS = 10_000;
const MOST_FORMER_SCHEDULES = 20;
const MOST_FORMER_STAGES = 200;

export function checkSchedule({ schedule, period }: JobDefinition, now: Date): void {
  const errors = isCron(schedule) ? scheduleErrors(schedule, period, now.getTime()) : [];
  if (errors.length === 0) return;
  throw badInput(
    ...errors.map(({ path, message }) => ({ path: path === "period" ? path : `schedule.${path}`, message })),
  );
}

/** Only a lead can lift these blockers for one period, so only a lead can lift them for the job. */
export function requireLeadToLoosen(person: Person, current: JobDefinition, next: JobDefinition): void {
  if (hasRole(person, "lead")) return;
  if (current.needsApproval && !next.needsApproval)
    throw new Problem("forbidden", "Only a lead can turn needsApproval off.");
  const raised = (Object.keys(current.caps) as (keyof Caps)[]).find(
    (cap) => (next.caps[cap] ?? Infinity) > (current.caps[cap] ?? Infinity),
  );
  if (raised) throw new Problem("forbidden", `Only a lead can raise caps.${raised}.`);
}

function firstLook({ schedule }: JobDefinition, from: number, now: Date): Date | null {
  if (!isCron(schedule)) return schedule && now;
  if (slotsAfter(schedule, from - 1, MOST_PAST_SLOTS + 1, now.getTime()).length > MOST_PAST_SLOTS) {
    throw badInput({
      path: "since",
      message: `More than ${MOST_PAST_SLOTS} slots have passed since then. Give a later time.`,
    });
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
  const before = { ...job };
  const differs = (...fields: (keyof JobDefinition)[]): boolean =>
    fields.some((field) => !isDeepStrictEqual(current[field], next[field]));

  if (isCron(next.schedule) && next.schedule.calendar && next.schedule.calendar !== calendarOf(job)) {
    await holdCalendars(tx);
    await requireCalendar(next.schedule.calendar, "schedule.calendar");
  }
  if (differs("schedule", "period", "since"))
    job.formerSchedules = withFormerSchedule(job, differs("since") ? Date.parse(next.since) : now.getTime(), now);
  if (differs("stages")) {
    const where = { jobId: job.id, state: { in: SETTLED_STATES }, frozenStages: null };
    await tx.period.updateMany({ where, data: { frozenStages: JSON.stringify(current.stages) } });
    job.formerStages = withFormerStages(job, next.stages);
  }
  // Only a `since` that was itself changed reaches back: a new schedule alone starts now.
  if (differs("schedule", "since", "graceSeconds")) {
    const since = Date.parse(next.since);
    job.nextLookAt = firstLook(next, differs("since") ? since : Math.max(since, now.getTime()), now);
  }
  job.confirmed ||= confirm;
  const rejudge =
    job.confirmed !== before.confirmed ||
    differs("stages", "graceSeconds", "silenceSeconds", "maxDurationSeconds", "urgent", "catchUp", "alertAfter");
  job.definition = next;
  await saveJobs(tx, job);

  const open = rejudge ? await tx.period.findMany({ where: { jobId: job.id, state: { notIn: SETTLED_STATES } } }) : [];
  for (const rows of chunks(open, 500)) {
    const periods = await withFacts([job], rows);
    for (const period of differs("stages") ? periods : []) {
      const isOpenStop = isStopped(period.row.state as State) || period.row.state === "resuming";
      const correction = before.confirmed ? undefined : next.stages;
      changeRow(period, { pinnedStages: pinsOf(factsOf({ ...period, job: before }), isOpenStop, correction) });
    }
    await settle(tx, periods, now);
  }
  await catchUp(tx, job, now, { history: differs("since") });
  await supersede(tx, job, now);
}
