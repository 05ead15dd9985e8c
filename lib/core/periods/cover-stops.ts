import { groupBy } from "@/lib/base/collections";
import { PERIODS_PER_SLICE } from "@/lib/base/slices";
import type { Job } from "@/lib/core/jobs/job";
import { saveJobs } from "@/lib/core/jobs/load-jobs";
import { SYSTEM } from "@/lib/platform/access/actor";
import type { Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";
import { idList, query } from "@/lib/platform/database/sql";
import { addClosure } from "./add-act";
import { quietRank } from "./cache-columns";
import { loadRows } from "./load-periods";
import type { Period } from "./period";
import { rejudge } from "./rejudge";
import { serverSays } from "./server-says";

// Where each run covers what was missed, a success closes the earlier stops that are harmless.

/** To close a period costs twice as much as to judge it. */
export const COVERED_AT_ONCE = PERIODS_PER_SLICE / 2;

type Success = Pick<PeriodRecord, "name" | "sortAt">;

/** Its run has looked at the job's work and found it done. A start that a guard ended has not. */
export function isSuccess({ state, idle }: PeriodRecord): boolean {
  return state === "ok" && !idle;
}

async function lastSuccess(job: Job, from: Date): Promise<Success | undefined> {
  const [success] = await query<Success>(
    `SELECT "name", "sortAt" FROM "Period" WHERE "jobId" = ? AND "sortAt" >= ? AND "rank" = ${quietRank("ok")} AND NOT "idle"
     ORDER BY "sortAt" DESC LIMIT 1`,
    job.id,
    from,
  );
  return success;
}

/** By job ID, for the jobs that have a stop to cover. */
async function oldestStops(jobs: Job[]): Promise<Map<number, Date>> {
  if (jobs.length === 0) return new Map();
  const { select, json } = idList(
    "Job",
    jobs.map(({ id }) => id),
  );
  const rows = await query<{ jobId: number; sortAt: Date }>(
    `SELECT j."id" AS "jobId", (SELECT p."sortAt" FROM "Period" p WHERE p."jobId" = j."id" AND p."coverable" IS NOT NULL
       ORDER BY p."sortAt" LIMIT 1) AS "sortAt" FROM "Job" j WHERE j."id" IN (${select})`,
    json,
  );
  return new Map(rows.flatMap(({ jobId, sortAt }) => (sortAt ? [[jobId, sortAt]] : [])));
}

/** Newest first: those are the ones whose pages may still be held back. */
async function stopsBefore(job: Job, { sortAt }: Success, most: number): Promise<string[]> {
  const rows = await query<{ id: string }>(
    `SELECT "id" FROM "Period" WHERE "jobId" = ? AND "coverable" IS NOT NULL AND "sortAt" < ? ORDER BY "sortAt" DESC LIMIT ?`,
    job.id,
    sortAt,
    most,
  );
  return rows.map(({ id }) => id);
}

async function close(job: Job, ids: string[], { name }: Success, now: Date): Promise<Period[]> {
  const stops = await loadRows([job], ids);
  for (const stop of stops) {
    // The mark may be from before a change of the job.
    rejudge(stop, now);
    if (stop.row.coverable)
      addClosure(
        stop,
        SYSTEM,
        { as: "superseded", reason: serverSays("covered", { period: name }), reference: name },
        now,
      );
  }
  return stops;
}

/**
 * For one `settle`. What it gives closes the stops that are covered now that `changed` are stored, or at all in
 * `wholeJobs`, and gives them to be stored. That takes in every changed one, which would else page someone, and one slice
 * of the others. The rest is left to the job's backlog.
 */
export function stopCoverer(tx: Tx, now: Date): (changed: Period[], wholeJobs: Job[]) => Promise<Period[]> {
  let room = COVERED_AT_ONCE;
  return async (changed, wholeJobs) => {
    const news = groupBy(
      changed.filter(({ row }) => row.coverable ?? isSuccess(row)),
      ({ job }) => job.id,
    );
    const byId = new Map(
      [...wholeJobs, ...[...news.values()].flat().map(({ job }) => job)].map((job) => [job.id, job]),
    );
    const jobs = [...byId.values()].filter((job) => job.definition.catchUp === "latest");
    const oldest = await oldestStops(jobs);
    const covered: Period[] = [];
    for (const job of jobs) {
      const oldestStop = oldest.get(job.id);
      if (!oldestStop) continue;
      const rows = (news.get(job.id) ?? []).map(({ row }) => row);
      // A success from before all the news has covered what it can.
      const oldestNews = wholeJobs.some(({ id }) => id === job.id)
        ? 0
        : rows.reduce((at, row) => Math.min(at, +row.sortAt), Infinity);
      const success = await lastSuccess(job, new Date(Math.max(+oldestStop, oldestNews)));
      if (!success) continue;

      const own = new Set(rows.filter((row) => row.coverable && row.sortAt < success.sortAt).map(({ id }) => id));
      const others = (await stopsBefore(job, success, own.size + room + 1)).filter((id) => !own.has(id));
      const slice = others.slice(0, room);
      room -= slice.length;
      if (slice.length < others.length && !job.backlog) await saveJobs(tx, Object.assign(job, { backlog: "judge" }));
      covered.push(...(await close(job, [...own, ...slice], success, now)));
    }
    return covered;
  };
}
