import { chunks } from "@/lib/base/collections";
import { PERIODS_PER_SLICE, givingWay } from "@/lib/base/slices";
import type { Job } from "@/lib/core/jobs/job";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { allConnectors, type TimeColumn } from "@/lib/core/sources/connector";
import { advanceAlerts, type AlertsToAdvance } from "@/lib/features/alerts/advance-alerts";
import { liveChannels } from "@/lib/features/channels/read-channels";
import { freeEarlySummaries } from "@/lib/features/outbox/summary-times";
import { SYSTEM } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { horizon } from "@/lib/platform/database/clock-skew";
import { driver, read, write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { execute, saveRows } from "@/lib/platform/database/sql";
import { quoted } from "@/lib/platform/database/tables";
import { MINUTE } from "@/lib/rules/schedule/wall-clock";
import { pullBackJobs } from "./pull-back-jobs";
import { findPeriodsAhead, pullBackPeriods, pullBackRunsOf } from "./pull-back-periods";
import { pullBackSources } from "./pull-back-sources";
import type { Step } from "./step";

const OUTBOX_TIMES: TimeColumn[] = [
  ["Delivery", "dueAt"],
  ["Delivery", "triedAt"],
  ["ChannelState", "busyUntil"],
  ["ChannelState", "okAt"],
];

/** Add a column here if work waits for it, or if it is a sign of life. */
const OTHER_TIMES: TimeColumn[] = [
  ["Channel", "createdAt"],
  ["Delivery", "createdAt"],
  ["SourcePoll", "dueAt"],
  ["SourcePoll", "busyUntil"],
  ["Import", "heardAt"],
  ["Probe", "at"],
  ["AttemptCount", "until", 15 * MINUTE],
];

async function pullBackColumns(tx: Tx, columns: TimeColumn[], now: Date): Promise<void> {
  for (const [table, column, reachMs = 0] of columns) {
    const furthest = new Date(now.getTime() + reachMs);
    const sql = `UPDATE ${quoted(table)} SET ${quoted(column)} = ? WHERE ${quoted(column)} > ?`;
    await execute(tx, sql, furthest, horizon(furthest));
  }
}

/** `relieved` are the jobs that had stops which never were. Their alerts start afresh, so that a real stop is news. */
async function pullBackAlerts(tx: Tx, jobs: Job[], relieved: Set<number>, now: Date): Promise<void> {
  const alerts = await tx.alert.findMany({ where: { jobId: { in: jobs.map(({ id }) => id) }, closedAt: null } });
  const isAhead = (time: Date | null): boolean => time !== null && time > horizon(now);
  for (const alert of alerts) {
    for (const column of ["openedAt", "raisedAt", "callingAt", "calmAt"] as const)
      if (isAhead(alert[column])) alert[column] = now;
    // What was sent too soon is owed again at its own time.
    for (const column of ["remindedAt", "escalatedAt"] as const) if (isAhead(alert[column])) alert[column] = null;
    if (relieved.has(alert.jobId)) alert.calmAt = null;
  }
  await saveRows(tx, "Alert", alerts);
  const touched: AlertsToAdvance = new Map(
    jobs.map((job) => [job.id, { job, happened: { attended: relieved.has(job.id) } }]),
  );
  await advanceAlerts(tx, touched, now);
}

const JOBS_AT_ONCE = 50;
const RUNS_AT_ONCE = 20;

async function pullBackSome(named: Pick<Job, "id" | "name">[], step: Step): Promise<void> {
  const ids = named.map(({ id }) => id);
  const slice = (work: (tx: Tx, jobs: Job[], now: Date) => Promise<void>): Promise<void> =>
    givingWay(() =>
      write(async (tx) => {
        const jobs = await lockJobs(
          tx,
          named.map(({ name }) => name),
        );
        // Read anew, or what has been stored since the first slice would seem to lie ahead.
        await work(tx, [...jobs.values()], new Date());
      }),
    );

  await slice((tx, jobs, now) => pullBackJobs(tx, jobs, step, now));
  const found = await givingWay(() => findPeriodsAhead(ids, new Date()));
  const foundAt = new Date();
  const withRunsAhead = found.filter(({ activeAt }) => activeAt && activeAt > horizon(foundAt));
  for (const some of chunks(withRunsAhead, RUNS_AT_ONCE))
    await slice((tx, jobs, now) => pullBackRunsOf(tx, jobs, some, step, now));
  const relieved = new Set(found.filter(({ since }) => since > foundAt).map(({ jobId }) => jobId));
  for (const some of found.length > 0 ? chunks(found, PERIODS_PER_SLICE) : [[]]) {
    await slice(async (tx, jobs, now) => {
      await pullBackPeriods(tx, jobs, some, now);
      await pullBackAlerts(tx, jobs, relieved, now);
    });
  }
}

export function releaseOutbox(): Promise<void> {
  return write((tx) => pullBackColumns(tx, OUTBOX_TIMES, new Date()));
}

/** The time that the clock leapt over was neither unwatched, nor did anything stop in it. */
async function forgetLeap(tx: Tx, now: Date): Promise<void> {
  await tx.stop.deleteMany({ where: { at: { gt: now } } });
  await tx.unwatchedSpan.deleteMany({ where: { endedAt: { gt: horizon(now) } } });
}

/**
 * The one treatment of stored times that lie in the future: whatever waits for one is set to go on from the present.
 * Records, acts and the audit log keep their times. Doing it twice does no harm, and the pass is set back last, so a
 * server that dies half-way begins again.
 */
export async function pullBack(step: Step, noticed?: { from: Date }): Promise<void> {
  for (const channel of await liveChannels()) await freeEarlySummaries(channel, new Date());
  await releaseOutbox();
  const columns = [...OTHER_TIMES, ...allConnectors().flatMap(({ timeColumns = [] }) => timeColumns)];
  await write((tx) => pullBackColumns(tx, columns, new Date()));
  await pullBackSources(step);

  const jobs = await read().job.findMany({ select: { id: true, name: true } });
  for (const some of chunks(jobs, JOBS_AT_ONCE)) await pullBackSome(some, step);

  await write(async (tx) => {
    await driver().lockName(tx, "watcher pass");
    const now = new Date();
    if (step.leapt) await forgetLeap(tx, now);
    if (!noticed) return;
    await tx.watcherPass.upsert({ where: { id: 1 }, create: { id: 1, at: now }, update: { at: now } });
    await audit(tx, { actor: SYSTEM, action: "clock.set_back", at: now, detail: noticed });
  });
}
