import { mustGet } from "@/lib/base/collections";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { NOT_OK } from "@/lib/core/periods/by-rank";
import { FIRST_QUIET_RANK, WAITING_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import { latestPeriods } from "@/lib/core/periods/load-periods";
import { periodRow } from "@/lib/core/periods/period-row";
import { searchJobs } from "@/lib/core/periods/search-stops";
import { findRows, idList, placesFor, query } from "@/lib/platform/database/sql";
import type { Triage } from "@/lib/protocol/periods";

const MOST_SHOWN = 24;
const STOPPED_JOBS = `SELECT "jobId" FROM "Period" WHERE "rank" < ${WAITING_RANK}`;
const MOVING_JOBS = `SELECT "jobId" FROM "Period" WHERE ${NOT_OK} AND "rank" BETWEEN ${WAITING_RANK} AND ${quietRank("due")}`;

const RETURNED = `COALESCE("archive", '') LIKE '%"returned":true%'`;

/** The `FROM` and `WHERE` for the jobs that are not archived and are in each of the lists. */
function jobsAmong(...lists: (number[] | undefined)[]): { sql: string; parameters: string[] } {
  const given = lists.flatMap((ids) => (ids ? idList("Job", ids) : []));
  const conditions = [`"archivedAt" IS NULL`, ...given.map(({ select }) => `"id" IN (${select})`)];
  return { sql: `FROM "Job" WHERE ${conditions.join(" AND ")}`, parameters: given.map(({ json }) => json) };
}

export async function quietJobs(tagged: number[] | undefined, search = ""): Promise<Triage["quietJobs"]> {
  const { sql, parameters } = jobsAmong(tagged, search.trim() ? await searchJobs(search) : undefined);
  const found = await query<{ id: number | bigint }>(
    `SELECT "id" ${sql} AND "id" NOT IN (${STOPPED_JOBS})
     ORDER BY ${RETURNED} DESC, "id" IN (${MOVING_JOBS}) DESC, "paused" DESC, "confirmed", "key" LIMIT ${MOST_SHOWN}`,
    ...parameters,
  );
  const ids = found.map(({ id }) => Number(id));
  const [jobs, latest] = [await jobsById(ids), await latestPeriods(ids)];
  // A later period that is done must not hide one that still waits.
  const waiting = await query<{ id: string | null }>(
    `SELECT (
       SELECT p."id" FROM "Period" p WHERE p."jobId" = j."id" AND p."rank" < ${FIRST_QUIET_RANK} AND p."rank" = ${WAITING_RANK}
       ORDER BY p."since", p."id" LIMIT 1
     ) AS "id" FROM "Job" j WHERE j."id" IN (${placesFor(ids)})`,
    ...ids,
  );
  for (const row of await findRows(
    "Period",
    "id",
    waiting.flatMap(({ id }) => id ?? []),
  ))
    latest.set(row.jobId, row);
  return ids.map((id) => {
    const [job, row] = [mustGet(jobs, id), latest.get(id)];
    const { name, confirmed, paused, watched } = job;
    return {
      job: name,
      confirmed,
      paused,
      watched,
      returned: !!job.archive?.returned,
      latest: row ? periodRow(job, row) : null,
    };
  });
}

export async function countJobs(tagged: number[] | undefined): Promise<Triage["jobs"]> {
  const conditions: Record<keyof Triage["jobs"], string> = {
    total: "true",
    quiet: `"id" NOT IN (${STOPPED_JOBS})`,
    watched: `"watched"`,
    paused: `"paused"`,
    unconfirmed: `NOT "confirmed"`,
    withPendingChange: `"pendingChange" IS NOT NULL`,
    returned: RETURNED,
  };
  const columns = Object.entries(conditions).map(
    ([name, condition]) => `COUNT(*) FILTER (WHERE ${condition}) AS "${name}"`,
  );
  const { sql, parameters } = jobsAmong(tagged);
  const [counts = {}] = await query<Record<string, bigint>>(`SELECT ${columns.join(", ")} ${sql}`, ...parameters);
  return Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, Number(count)])) as Triage["jobs"];
}
