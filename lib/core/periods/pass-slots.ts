import type { Job } from "@/lib/core/jobs/job";
import type { Period as PeriodRecord, Restore } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
import { isExpected, type Timetable } from "@/lib/rules/plans/matching-periods";
import { nextSlot, previousSlot, slotsAfter } from "@/lib/rules/schedule/slots";
import { restoreOver } from "./forgotten";
import { periodId } from "./period";
import { dayOfId, timeAt, timesOf, type ScheduledTime, type Span } from "./spans";

/** A start that has come due, or with `span` the last of several. */
export interface Expected extends ScheduledTime {
  job: Job;
  span?: Span;
}

export interface Pass {
  job: Job;
  timetable: Timetable;
  restores: Restore[];
  now: Date;
}

/** Up to this many missed times are a short outage, and each has a row. */
const SHORT_OUTAGE = 60;
/** So have the newest of a long one. */
const NEWEST_SINGLES = 10;
const LEAST_IN_SPAN = 5;
/** To name this many times, or to find them stored, costs about as much as to store one row. */
const TIMES_PER_ROW = 100;

/** The first of the newest times whose grace is over. */
function newestFrom({ job, timetable, now }: Pass): number {
  let slot = now.getTime() - job.definition.graceSeconds * 1000;
  for (let count = 0; count < NEWEST_SINGLES; count++) slot = previousSlot(timetable.schedule, slot - 1) ?? slot;
  return slot;
}

/** From `first` on, the times before `end` whose names have its date. */
function timesOfDay({ timetable }: Pass, first: number, end: number): ScheduledTime[] {
  const times = [timeAt(timetable, first)];
  const date = times[0]?.name.slice(0, "2026-10-03".length) ?? "";
  for (let slot = nextSlot(timetable.schedule, first); slot !== null && slot < end;) {
    const time = timeAt(timetable, slot);
    if (!time.name.startsWith(date)) break;
    times.push(time);
    slot = nextSlot(timetable.schedule, slot);
  }
  return times;
}

/** By ID, the periods of that day that exist, and whether each is known to have been due. */
async function storedOn(day: string): Promise<Map<string, boolean>> {
  const rows = await query<Pick<PeriodRecord, "jobId" | "name" | "dueAt" | "sortAt" | "span" | "spanCount">>(
    `SELECT "jobId", "name", "dueAt", "sortAt", "span", "spanCount" FROM "Period" WHERE "id" > ? AND "id" < ?`,
    `${day}T`,
    `${day}U`,
  );
  return new Map(
    rows.flatMap((row) => timesOf(row).map(({ name }) => [periodId({ id: row.jobId }, name), row.dueAt !== null])),
  );
}

/** A time before one of these may be judged, or alerted, otherwise than a time from it on. */
function turningPoints({ job, restores }: Pass): number[] {
  const { pauses, plannedPause, createdAt, sourceSyncedAt, sourceStaleAt, definition } = job;
  return [
    ...[...pauses, ...(plannedPause ? [plannedPause] : [])].flatMap(({ from, to, until }) => [from, to ?? until ?? 0]),
    ...restores.flatMap(({ backupAt, restoredAt }) => [backupAt.getTime() + 1, restoredAt.getTime() + 1]),
    createdAt.getTime(),
    (sourceSyncedAt?.getTime() ?? 0) - definition.graceSeconds * 1000,
    (sourceStaleAt?.getTime() ?? 0) + 1,
  ];
}

/** What one day's times come to, oldest first: a span for each stretch of them that nothing tells apart. */
async function foldDay(pass: Pass, times: ScheduledTime[]): Promise<Expected[]> {
  const { job, timetable, restores } = pass;
  const day = times.length < LEAST_IN_SPAN ? null : dayOfId(periodId(job, times[0]?.name ?? ""));
  const expected = times.filter(({ slot }) => isExpected(timetable, slot));
  if (day === null || expected.length === 0) return expected.map((time) => ({ job, ...time }));

  const stored = await storedOn(day);
  const [first = 0, last = 0] = [times[0]?.slot, times.at(-1)?.slot];
  const turns = turningPoints(pass).filter((at) => first < at && at <= last);
  const working = new Set(expected);
  const stretches: ScheduledTime[][] = [];
  let open: ScheduledTime[] | null = null;
  for (const time of times) {
    const wasDue = stored.size > 0 ? stored.get(periodId(job, time.name)) : undefined;
    const before = open?.at(-1)?.slot ?? 0;
    if (!working.has(time) || wasDue !== undefined) {
      open = null;
      if (working.has(time) && (!wasDue || restoreOver(restores, job, time.slot))) stretches.push([time]);
    } else if (open && !turns.some((at) => before < at && at <= time.slot)) open.push(time);
    else stretches.push((open = [time]));
  }
  const { cron, timeZone } = timetable.schedule;
  return stretches.flatMap((stretch): Expected[] => {
    const [from, to, count] = [stretch[0], stretch.at(-1), stretch.length];
    if (!from || !to || count < LEAST_IN_SPAN) return stretch.map((time) => ({ job, ...time }));
    const span = { schedule: { cron, timeZone }, period: timetable.period, from: from.slot, to: to.slot, count };
    return [{ job, ...to, span }];
  });
}

/** Each of these times that a start is expected at, by itself. */
export function singles({ job, timetable }: Pass, slots: number[]): Expected[] {
  return slots.filter((slot) => isExpected(timetable, slot)).map((slot) => ({ job, ...timeAt(timetable, slot) }));
}

/**
 * Moves the job's next look on towards `until`, for about as long as it takes to store `most` rows, and gives the starts
 * on the way. If that is not all, it gives the newest ones too, so that how the job stands now is known first.
 */
export async function passSlots(pass: Pass, until: number, most: number): Promise<{ found: Expected[]; work: number }> {
  const { job, timetable, now } = pass;
  const { schedule } = timetable;
  let slot = job.nextLookAt?.getTime() ?? null;
  const isLong = slot !== null && slotsAfter(schedule, slot, SHORT_OUTAGE, now.getTime()).length === SHORT_OUTAGE;
  // Where a job needs another, each of its periods stands by what it needs, so no two are alike.
  const standsAlone = job.definition.needs.length === 0;
  const spansEnd = isLong && standsAlone ? newestFrom(pass) : -Infinity;

  const found: Expected[] = [];
  let passed = 0;
  const work = (): number => found.length + passed / TIMES_PER_ROW;
  while (slot !== null && slot <= until && work() < most) {
    const times = timesOfDay(pass, slot, spansEnd);
    const folded = await foldDay(pass, times);
    const leftOver = folded.splice(Math.ceil(most - work()));
    found.push(...folded);
    passed += times.length;
    slot = leftOver[0] ? (leftOver[0].span?.from ?? leftOver[0].slot) : nextSlot(schedule, times.at(-1)?.slot ?? slot);
  }
  job.nextLookAt = slot === null ? null : new Date(slot);
  // Not where it needs another job, whose newest times may not be the ones that it needs.
  if (slot !== null && slot <= now.getTime() && standsAlone) {
    const newest = slotsAfter(schedule, Math.max(slot, newestFrom(pass)) - 1, 2 * NEWEST_SINGLES, now.getTime());
    found.push(...singles(pass, newest));
  }
  return { found, work: work() };
}
