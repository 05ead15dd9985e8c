import { setImmediate } from "node:timers/promises";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { expectStarts } from "@/lib/core/periods/expect-starts";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { settle } from "@/lib/core/periods/settle";
import { watchSources } from "@/lib/features/alerts/source-alerts";
import { watchAlerts, releaseFromLostOwners } from "@/lib/features/alerts/watch-alerts";
import { advancePlans } from "@/lib/features/plans/advance-plan";
import { read, write } from "@/lib/platform/database/database";
import { RULES_VERSION } from "@/lib/rules/decision/judge-period";

const SLICE = 500;
const OUTDATED = { rulesVersion: { lt: RULES_VERSION } };
const select = { id: true, job: { select: { name: true } } } as const;

/** Judges again one slice of the periods whose verdicts were cached under earlier rules: open ones, then the newest. */
async function rejudgeOutdated(now: Date): Promise<void> {
  const newest = await read().period.findMany({
    where: OUTDATED,
    orderBy: [{ rulesVersion: "desc" }, { sortAt: "desc" }],
    take: SLICE,
    select,
  });
  if (newest.length === 0) return;
  const where = { ...OUTDATED, rank: { lt: quietRank("paused") } };
  const open = await read().period.findMany({ where, orderBy: { rank: "asc" }, take: SLICE, select });
  const slice = [...open, ...newest].slice(0, SLICE);
  await write(async (tx) => {
    const jobs = await lockJobs(
      tx,
      slice.map(({ job }) => job.name),
    );
    const periods = await loadPeriods(jobs.values(), [...new Set(slice.map(({ id }) => id))]);
    // One that another server has reached meanwhile was judged at a later time than `now`.
    const outdated = [...periods.values()].filter(({ row }) => row.rulesVersion < RULES_VERSION);
    await settle(tx, outdated, now);
  });
}

const BATCH = 250;

const dueBy = (now: Date) =>
  ({ where: { nextLookAt: { lte: now } }, orderBy: { nextLookAt: "asc" }, take: BATCH }) as const;

async function passJobs(now: Date): Promise<number> {
  const due = await read().job.findMany({ ...dueBy(now), select: { name: true } });
  if (due.length === 0) return 0;
  await write(async (tx) => {
    const jobs = await lockJobs(
      tx,
      due.map((job) => job.name),
    );
    await expectStarts(tx, [...jobs.values()], now);
  });
  return due.length;
}

async function passPeriods(now: Date): Promise<number> {
  const due = await read().period.findMany({ ...dueBy(now), select: { id: true, job: { select: { name: true } } } });
  if (due.length === 0) return 0;
  await write(async (tx) => {
    const jobs = await lockJobs(
      tx,
      due.map(({ job }) => job.name),
    );
    const periods = await loadPeriods(
      jobs.values(),
      due.map(({ id }) => id),
    );
    // Another server may have judged them meanwhile, at a later time than `now`. A verdict must not go back.
    const stillDue = [...periods.values()].filter(({ row }) => row.nextLookAt !== null && row.nextLookAt <= now);
    await settle(tx, stillDue, now);
  });
  return due.length;
}

/** Moves time forward to `now`. It reads only what the "next look" indexes say is due, never every job. */
export async function watchPass(now: Date, stopping: AbortSignal): Promise<void> {
  while (!stopping.aborted && (await passJobs(now)) + (await passPeriods(now)) > 0) await setImmediate();
  await watchSources(now);
  // After the verdicts: a new stop is more pressing than a reminder.
  while (!stopping.aborted && (await releaseFromLostOwners(now, BATCH)) + (await watchAlerts(now, BATCH)) > 0)
    await setImmediate();
  if (!stopping.aborted) await rejudgeOutdated(now);
  if (!stopping.aborted) await advancePlans(now);
}
