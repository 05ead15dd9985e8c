import { chunks } from "@/lib/base/collections";
import { PERIODS_PER_SLICE, givingWay } from "@/lib/base/slices";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { ranked } from "@/lib/core/periods/by-rank";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { expectStarts } from "@/lib/core/periods/expect-starts";
import { loadRows } from "@/lib/core/periods/load-periods";
import { settle } from "@/lib/core/periods/settle";
import { watchSources } from "@/lib/features/alerts/source-alerts";
import { watchAlerts, releaseFromLostOwners } from "@/lib/features/alerts/watch-alerts";
import { advancePlans } from "@/lib/features/plans/advance-plan";
import { read, write } from "@/lib/platform/database/database";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { RULES_VERSION } from "@/lib/rules/decision/judge-period";

export const OUTDATED = { rulesVersion: { lt: RULES_VERSION } };
const select = { id: true, job: { select: { name: true, chain: true } } } as const;

/** Each job of a slice may raise an alert, which costs more than its period does. */
const JOBS_PER_SLICE = PERIODS_PER_SLICE / 2;

/** Another server may have judged some meanwhile, at a later time than `now`. A verdict must not go back. */
function judge(
  found: { id: string; job: { name: string } }[],
  isStillWanted: (row: PeriodRecord) => boolean,
  now: Date,
): Promise<void> {
  return write(async (tx) => {
    const jobs = await lockJobs(
      tx,
      found.map(({ job }) => job.name),
    );
    const periods = await loadRows(jobs.values(), [...new Set(found.map(({ id }) => id))]);
    await settle(
      tx,
      periods.filter(({ row }) => isStillWanted(row)),
      now,
    );
  });
}

const OUTDATED_AT_ONCE = 1000;

/** Judges again some of the periods whose verdicts were cached under earlier rules: open ones, then the newest. */
async function rejudgeOutdated(now: Date, goesOn: () => boolean): Promise<Pick<Turn, "judgedAgain" | "hasOutdated">> {
  const newest = await read().period.findMany({
    where: OUTDATED,
    orderBy: [{ rulesVersion: "desc" }, { sortAt: "desc" }],
    take: OUTDATED_AT_ONCE,
    select,
  });
  if (newest.length === 0) return { judgedAgain: 0, hasOutdated: false };
  const where = { ...OUTDATED, ...ranked({ lt: quietRank("paused") }) };
  const open = await read().period.findMany({ where, orderBy: { rank: "asc" }, take: OUTDATED_AT_ONCE, select });
  const found = [...new Map([...open, ...newest].map((each) => [each.id, each])).values()];
  let judgedAgain = 0;
  for (const slice of chunks(found, PERIODS_PER_SLICE)) {
    await givingWay(() => judge(slice, ({ rulesVersion }) => rulesVersion < RULES_VERSION, now));
    judgedAgain += slice.length;
    if (!goesOn()) break;
  }
  return { judgedAgain, hasOutdated: judgedAgain < found.length || newest.length === OUTDATED_AT_ONCE };
}

/** Newest first, so that what is going wrong now does not wait for what an outage has left. */
const dueBy = (now: Date, take: number) =>
  ({ where: { nextLookAt: { lte: now } }, orderBy: { nextLookAt: "desc" }, take }) as const;

const chainsOf = (jobs: { chain: number | null }[]): number[] => [...new Set(jobs.flatMap(({ chain }) => chain ?? []))];

async function passJobs(now: Date, take: number): Promise<number> {
  const due = await read().job.findMany({ ...dueBy(now, take), select: { name: true, chain: true } });
  if (due.length === 0) return 0;
  const chains = chainsOf(due);
  if (chains.length > 0) {
    const where = { chain: { in: chains }, nextLookAt: { lte: now } };
    due.push(...(await read().job.findMany({ where, select: { name: true, chain: true } })));
  }
  const reached = await write(async (tx) => {
    const jobs = await lockJobs(
      tx,
      due.map((job) => job.name),
    );
    const newestFirst = [...jobs.values()].sort((a, b) => Number(b.nextLookAt) - Number(a.nextLookAt));
    return expectStarts(tx, newestFirst, now);
  });
  // Where another server came first to these, there may be more.
  return Math.max(1, reached);
}

async function passPeriods(now: Date): Promise<number> {
  const newest = await read().period.findMany({ ...dueBy(now, JOBS_PER_SLICE), select });
  if (newest.length === 0) return 0;
  const chains = chainsOf(newest.map(({ job }) => job));
  // In a chain it is oldest first, or a period would page for itself before the stop that it waits for is known.
  const where = { nextLookAt: { lte: now }, job: { chain: { in: chains } } };
  const chained =
    chains.length > 0
      ? await read().period.findMany({ where, orderBy: { nextLookAt: "asc" }, take: JOBS_PER_SLICE, select })
      : [];
  const due = [...newest.filter(({ job }) => job.chain === null), ...chained];
  await judge(due, ({ nextLookAt }) => nextLookAt !== null && nextLookAt <= now, now);
  return Math.max(1, due.length);
}

/** What one call of `watchPass` has done. */
export interface Turn {
  /** Nothing that was due is left. */
  caughtUp: boolean;
  /** Periods that earlier rules had judged, and whether more are left. */
  judgedAgain: number;
  hasOutdated: boolean;
}

/** However slow the machine is, a little work is done in one turn. */
const LEAST_ROUNDS = 3;

/**
 * Moves time forward to `now`, in slices, for about `turnMs` at most. It reads only what the "next look" indexes say is
 * due, never every job. Each slice commits with those columns, so a kill loses nothing and repeats nothing.
 */
export async function watchPass(now: Date, stopping: AbortSignal, turnMs = Infinity): Promise<Turn> {
  const endsAt = performance.now() + turnMs;
  const goesOn = (): boolean => !stopping.aborted && performance.now() < endsAt;
  const slice = async (work: () => Promise<number>): Promise<number> => (stopping.aborted ? 0 : givingWay(work));

  let [caughtUp, jobsAtOnce] = [false, JOBS_PER_SLICE];
  for (let round = 0; !caughtUp && !stopping.aborted && (round < LEAST_ROUNDS || goesOn()); round++) {
    const jobs = await slice(() => passJobs(now, jobsAtOnce));
    const periods = await slice(() => passPeriods(now));
    // A few jobs that are far behind fill a slice, and the others would be locked for nothing.
    jobsAtOnce = Math.min(JOBS_PER_SLICE, 2 * jobs || JOBS_PER_SLICE);
    caughtUp = jobs + periods === 0 && !stopping.aborted;
  }
  await watchSources(now);
  // After the verdicts: a new stop is more pressing than a reminder.
  const moveAlerts = async (): Promise<number> =>
    (await releaseFromLostOwners(now, JOBS_PER_SLICE)) + (await watchAlerts(now, JOBS_PER_SLICE));
  while ((await slice(moveAlerts)) > 0);
  const rules =
    caughtUp && !stopping.aborted ? await rejudgeOutdated(now, goesOn) : { judgedAgain: 0, hasOutdated: false };
  if (!stopping.aborted) await advancePlans(now);
  return { caughtUp, ...rules };
}
