import { loadCalendars } from "@/lib/core/calendars/calendars";
import { calendarOf, type Job } from "@/lib/core/jobs/job";
import { saveJobs } from "@/lib/core/jobs/load-jobs";
import type { Tx } from "@/lib/platform/database/driver";
import { calendarKey } from "@/lib/protocol/calendars";
import { extraPeriodAt } from "@/lib/rules/plans/matching-periods";
import { dateOfSlot, dayOff, type Calendar } from "@/lib/rules/schedule/calendar";
import { periodOfSlot } from "@/lib/rules/schedule/periods";
import { nextSlot } from "@/lib/rules/schedule/slots";
import { isCron, type CronSchedule, type IntervalSchedule } from "@/lib/rules/schedule/types";
import { markForgotten, restoreOver } from "./forgotten";
import { loadPeriods } from "./load-periods";
import { changeRow, newPeriod, periodId, type Period } from "./period";
import { settle } from "./settle";

interface Expected {
  job: Job;
  name: string;
  slot: number;
}

/** Keeps one transaction short after a long outage. The rest is still due, so the next one takes it. */
const MOST_SLOTS_AT_ONCE = 2000;

export function isBehind(job: Job, now: Date): boolean {
  return job.nextLookAt !== null && job.nextLookAt <= now;
}

function passSlots(
  job: Job,
  schedule: CronSchedule,
  calendar: Calendar | undefined,
  now: Date,
  most: number,
): Expected[] {
  const expected: Expected[] = [];
  let slot = job.nextLookAt?.getTime() ?? null;
  while (slot !== null && slot <= now.getTime() && expected.length < most) {
    if (!calendar || !dayOff(calendar, dateOfSlot(schedule, slot)))
      expected.push({ job, name: periodOfSlot(schedule, job.definition.period, slot), slot });
    slot = nextSlot(schedule, slot);
  }
  job.nextLookAt = slot === null ? null : new Date(slot);
  return expected;
}

/**
 * A gap is one missed period, however long. It counts from the last sign of life, or from when a person closed a
 * period, lifted a pause, unarchived the job or changed the schedule, so a job that stays dead after its gap was
 * skipped is reported again.
 */
async function passGap(tx: Tx, job: Job, { everySeconds }: IntervalSchedule, now: Date): Promise<Expected[]> {
  const where = { jobId: job.id, activeAt: { not: null } };
  const latest = await tx.period.findMany({ where, orderBy: { sortAt: "desc" }, take: 20, select: { activeAt: true } });
  const from = Math.max(
    Date.parse(job.definition.since),
    job.pauses.findLast(({ to }) => to !== null)?.to ?? 0,
    job.formerSchedules.at(-1)?.to ?? 0,
    job.archive?.endedAt ? Date.parse(job.archive.endedAt) : 0,
    ...latest.map(({ activeAt }) => activeAt?.getTime() ?? 0),
  );
  const slot = from + everySeconds * 1000;
  const deadline = slot + job.definition.graceSeconds * 1000;
  const missed = now.getTime() > deadline;
  if (missed && job.sourceId && (job.sourceSyncedAt?.getTime() ?? 0) <= deadline) {
    // The gap may be the source's and not the job's. Its next good sync has the job looked at again.
    job.nextLookAt = null;
    return [];
  }
  job.nextLookAt = new Date(missed ? now.getTime() + everySeconds * 1000 : deadline + 1);
  return missed ? [{ job, name: extraPeriodAt(slot), slot }] : [];
}

/**
 * Gives each start that has come due a period, so that one which never comes is seen. The jobs must be locked.
 * `history` is for slots that a definition reaches back for: they page nobody.
 */
export async function expectStarts(tx: Tx, jobs: Job[], now: Date, { history = false } = {}): Promise<void> {
  const behind = jobs.filter((job) => isBehind(job, now));
  if (behind.length === 0) return;

  const calendars = await loadCalendars(behind.flatMap((job) => calendarOf(job) ?? []));
  const expected: Expected[] = [];
  for (const job of behind) {
    const calendar = calendars.get(calendarKey(calendarOf(job) ?? ""));
    const { schedule } = job.definition;
    if (job.archivedAt) job.nextLookAt = null;
    else if (isCron(schedule))
      expected.push(...passSlots(job, schedule, calendar, now, Math.ceil(MOST_SLOTS_AT_ONCE / behind.length)));
    else if (schedule) expected.push(...(await passGap(tx, job, schedule, now)));
  }

  const periods = await loadPeriods(
    behind,
    expected.map(({ job, name }) => periodId(job, name)),
  );
  const restores = expected.length > 0 ? await tx.restore.findMany({ orderBy: { id: "asc" } }) : [];
  for (const { job, name, slot } of expected) {
    const period: Period = periods.get(periodId(job, name)) ?? newPeriod(job, name, now, slot);
    // One whose grace still runs is news: nobody has missed it yet.
    const over = slot + job.definition.graceSeconds * 1000 < now.getTime();
    if (history && over && !periods.has(period.row.id)) changeRow(period, { history });
    if (!period.row.dueAt) changeRow(period, { slotAt: new Date(slot), dueAt: new Date(slot) });
    const restore = period.row.state !== "ok" && restoreOver(restores, job, slot);
    if (restore) markForgotten(period, restore, now);
    periods.set(period.row.id, period);
  }
  await saveJobs(tx, ...behind);
  await settle(tx, [...periods.values()], now);
}

export async function catchUp(tx: Tx, job: Job, now: Date, options?: { history: boolean }): Promise<void> {
  while (isBehind(job, now)) await expectStarts(tx, [job], now, options);
}
