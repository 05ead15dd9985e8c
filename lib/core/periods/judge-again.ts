import { chunks } from "@/lib/base/collections";
import { PERIODS_PER_SLICE, givingWay, sliceBySlice } from "@/lib/base/slices";
import type { Job } from "@/lib/core/jobs/job";
import { jobsById, lockJobs, saveJobs } from "@/lib/core/jobs/load-jobs";
import { write } from "@/lib/platform/database/database";
import type { Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
import { NOT_OK } from "./by-rank";
import { quietRank } from "./cache-columns";
import { beginEdition } from "./editions";
import { loadRows, withFacts } from "./load-periods";
import { rejudge } from "./rejudge";
import { settle, supersede } from "./settle";

/** Stops come last. Until its turn a stop is still shown as one, while a run that is going on may no longer be fine. */
async function openPeriodIds(job: Job, most: number, beforeEdition = 2 ** 31 - 1): Promise<string[]> {
  const rows = await query<{ id: string }>(
    `SELECT "id" FROM "Period" WHERE "jobId" = ? AND ${NOT_OK} AND "rank" < ${quietRank("paused")}
     AND COALESCE("edition", 0) < ? ORDER BY "rank" DESC LIMIT ${most}`,
    ...[job.id, beforeEdition],
  );
  return rows.map(({ id }) => id);
}

/** After a change to a locked job: judges one slice of its open periods, and leaves any others to `judgeBacklog`. */
export async function judgeOpenPeriods(tx: Tx, job: Job, now: Date): Promise<void> {
  const ids = await openPeriodIds(job, PERIODS_PER_SLICE + 1);
  if (ids.length > PERIODS_PER_SLICE) {
    beginEdition(job);
    await saveJobs(tx, Object.assign(job, { backlog: "judge" }));
  }
  await settle(tx, await loadRows([job], ids.slice(0, PERIODS_PER_SLICE)), now);
}

/** For a list: judges, in memory, those of these rows that their job's backlog has yet to reach. */
export async function judgeOutdatedRows(jobs: Map<number, Job>, rows: PeriodRecord[]): Promise<void> {
  const isOutdated = ({ jobId, rank, edition }: PeriodRecord): boolean =>
    rank < quietRank("paused") && (edition ?? 0) < (jobs.get(jobId)?.edition ?? 0);
  await sliceBySlice(rows.filter(isOutdated), async (some) => {
    for (const period of await withFacts(jobs.values(), some)) rejudge(period, new Date());
  });
}

/** One slice of a job's backlog, under its lock. It does nothing once another server has finished that backlog. */
export function sliceOfBacklog<Result>(
  { id, name, backlog }: Job,
  work: (tx: Tx, job: Job) => Promise<Result>,
): Promise<Result | undefined> {
  return givingWay(() =>
    write(async (tx) => {
      const [job] = (await lockJobs(tx, [name])).values();
      return job?.id === id && job.backlog === backlog ? work(tx, job) : undefined;
    }),
  );
}

const IDS_PER_ROUND = 2000;

/** Judges what a change has left. Each period notes its edition as it is stored, so any server can go on from a kill. */
export async function judgeBacklog(jobId: number, clock: () => Date, stopping?: AbortSignal): Promise<void> {
  while (!stopping?.aborted) {
    const seen = (await jobsById([jobId])).get(jobId);
    if (seen?.backlog !== "judge") return;
    const ids = await openPeriodIds(seen, IDS_PER_ROUND, seen.edition ?? 0);
    for (const some of chunks(ids, PERIODS_PER_SLICE)) {
      if (stopping?.aborted) return;
      await sliceOfBacklog(seen, async (tx, job) => {
        const outdated = (await loadRows([job], some)).filter(({ unsaved }) => unsaved.row);
        await settle(tx, outdated, clock());
      });
    }
    if (ids.length > 0) continue;
    await sliceOfBacklog(seen, async (tx, job) => {
      if (job.edition !== seen.edition) return;
      await saveJobs(tx, Object.assign(job, { backlog: null }));
      // It notes the backlog again where a success covers more than a slice of stops.
      await supersede(tx, job, clock());
    });
  }
}
