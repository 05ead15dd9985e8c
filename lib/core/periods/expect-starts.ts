import { groupBy } from "@/lib/base/collections";
import { PERIODS_PER_SLICE } from "@/lib/base/slices";
import { loadCalendars } from "@/lib/core/calendars/calendars";
import { loadChains } from "@/lib/core/jobs/chains";
import { calendarOf, type Job } from "@/lib/core/jobs/job";
import { saveJobs } from "@/lib/core/jobs/load-jobs";
import type { Restore, Tx } from "@/lib/platform/database/driver";
import { calendarKey } from "@/lib/protocol/calendars";
import { extraPeriodAt } from "@/lib/rules/plans/matching-periods";
import { slotsAfter } from "@/lib/rules/schedule/slots";
import { isCron, type IntervalSchedule } from "@/lib/rules/schedule/types";
import { isMarkedFor, markForgotten, restoreOver } from "./forgotten";
import { loadPeriods } from "./load-periods";
import { passSlots, singles, type Expected } from "./pass-slots";
import { changeRow, newPeriod, periodId, slotOf, type Period } from "./period";
import { settle } from "./settle";
import { spanColumns } from "./spans";

export function isBehind(job: Job, now: Date): boolean {
  return job.nextLookAt !== null && job.nextLookAt <= now;
}

const PERIODS_LOOKED_AT = 20;
/** A look that is later than this comes after an outage. */
const LATE_LOOK_MS = 20_000;

/**
 * A gap counts from the last sign of life, or from when a person closed a period, lifted a pause, unarchived the job or
 * changed the schedule, so a job that stays dead after its gap was skipped is reported again.
 */
async function gapBegan(tx: Tx, job: Job, longestMs: number, now: Date): Promise<number> {
  const latest = await tx.period.findMany({
    where: { jobId: job.id, activeAt: { not: null } },
    orderBy: { sortAt: "desc" },
    take: PERIODS_LOOKED_AT,
    select: { sortAt: true, activeAt: true },
  });
  let from = Math.max(
    Date.parse(job.definition.since),
    job.pauses.findLast(({ to }) => to !== null)?.to ?? 0,
    job.formerSchedules.at(-1)?.to ?? 0,
    job.archive?.endedAt ? Date.parse(job.archive.endedAt) : 0,
    latest[PERIODS_LOOKED_AT - 1]?.activeAt?.getTime() ?? 0,
  );
  const lookAt = Number(job.nextLookAt);
  for (const { sortAt, activeAt } of latest.toReversed()) {
    // A run that came before the watcher had caught up must not hide the gap before it.
    const isUnseenGap = from + longestMs + 1 >= lookAt && sortAt.getTime() > from + longestMs;
    if (isUnseenGap && now.getTime() - lookAt > LATE_LOOK_MS) break;
    from = Math.max(from, activeAt?.getTime() ?? 0);
  }
  return from;
}

/** A gap is one missed period, however long. */
async function passGap(tx: Tx, job: Job, { everySeconds }: IntervalSchedule, now: Date): Promise<Expected[]> {
  const from = await gapBegan(tx, job, (everySeconds + job.definition.graceSeconds) * 1000, now);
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

const needsOthers = ({ definition }: Job): boolean => definition.needs.length > 0;

/** The time to which a chain's jobs with needs can all move on, so that none is judged before what it needs. */
function reachOf(chain: Job[], most: number, now: Date): number {
  const ends = chain.flatMap((job) => {
    const { schedule } = job.definition;
    if (!isCron(schedule) || !job.nextLookAt) return [];
    const passed = job.nextLookAt.getTime() - 1;
    return needsOthers(job) ? (slotsAfter(schedule, passed, most, now.getTime())[most - 1] ?? []) : passed;
  });
  return Math.min(now.getTime(), ...ends);
}

/** The periods that these starts make or change. To pass a start a second time changes nothing. */
async function periodsFor(expected: Expected[], restores: Restore[], now: Date, history: boolean): Promise<Period[]> {
  const stored = await loadPeriods(
    new Set(expected.map(({ job }) => job)),
    expected.flatMap(({ job, name, span }) => (span ? [] : periodId(job, name))),
  );
  const changed = new Map<string, Period>();
  for (const { job, name, slot, span } of expected) {
    const id = periodId(job, name);
    if (changed.has(id)) continue;
    const period = stored.get(id) ?? newPeriod(job, name, now, slot);
    const restore = period.row.state !== "ok" && restoreOver(restores, job, slot);
    const isForgotten = restore && !isMarkedFor(period, restore);
    // An interval's gap is settled again, because it has now missed one more start, which `alertAfter` counts.
    if (stored.has(id) && period.row.dueAt && !isForgotten && isCron(job.definition.schedule)) continue;
    // One whose grace still runs is news: nobody has missed it yet.
    const over = slot + job.definition.graceSeconds * 1000 < now.getTime();
    if (history && over && !stored.has(id)) changeRow(period, { history });
    if (!period.row.dueAt) changeRow(period, { slotAt: new Date(slot), dueAt: new Date(slot) });
    if (span) changeRow(period, spanColumns(id, span));
    if (isForgotten) markForgotten(period, restore, now);
    changed.set(id, period);
  }
  return [...changed.values()];
}

interface Options {
  /** For slots that a definition reaches back for: they page nobody. */
  history?: boolean;
  /** The name of a period that is wanted now, however far behind its job is. */
  period?: string;
}

/**
 * Gives each start that has come due a period, so that one which never comes is seen. The jobs must be locked. It does
 * one slice of that work, and gives the number of jobs that it came to. What is left is still due.
 */
export async function expectStarts(tx: Tx, jobs: Job[], now: Date, options: Options = {}): Promise<number> {
  const behind = jobs.filter((job) => isBehind(job, now));
  if (behind.length === 0) return 0;

  const calendars = await loadCalendars(behind.flatMap((job) => calendarOf(job) ?? []));
  const restores = await tx.restore.findMany({ orderBy: { id: "asc" } });
  const expected: Expected[] = [];
  async function passJob(job: Job, until: number, most: number): Promise<number> {
    const { schedule, period } = job.definition;
    if (job.archivedAt || !schedule) job.nextLookAt = null;
    else if (!isCron(schedule)) expected.push(...(await passGap(tx, job, schedule, now)));
    else {
      const calendar = calendars.get(calendarKey(calendarOf(job) ?? "")) ?? null;
      const pass = { job, timetable: { schedule, period, calendar }, restores, now };
      const { found, work } = await passSlots(pass, until, most);
      const wanted = options.period === undefined ? null : slotOf(job, options.period);
      const isAhead = wanted !== null && wanted <= now.getTime() && wanted >= Number(job.nextLookAt ?? Infinity);
      expected.push(...found, ...(isAhead ? singles(pass, [wanted]) : []));
      return work;
    }
    return 1;
  }

  const reached: Job[] = [];
  let work = 0;
  for (const chain of groupBy(behind, (job) => job.chain ?? job).values()) {
    if (work >= PERIODS_PER_SLICE / 2) break;
    const most = Math.ceil(PERIODS_PER_SLICE / chain.length);
    for (const job of chain.filter((each) => !needsOthers(each))) work += await passJob(job, now.getTime(), most);
    const until = reachOf(chain, most, now);
    for (const job of chain.filter(needsOthers)) work += await passJob(job, until, most);
    reached.push(...chain);
  }
  await saveJobs(tx, ...reached);
  await settle(tx, await periodsFor(expected, restores, now, options.history ?? false), now);
  return reached.length;
}

/** All of it, for a change that the job's earlier starts must not be judged by. */
export async function catchUp(tx: Tx, job: Job, now: Date, options?: Pick<Options, "history">): Promise<void> {
  // With its chain, or it would page for starts that only waited. History pages nobody, and is this job's alone.
  const withChain = needsOthers(job) && !options?.history;
  while (isBehind(job, now))
    await expectStarts(tx, withChain ? [...(await loadChains([job])).graph.jobs] : [job], now, options);
}
