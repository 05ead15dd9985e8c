import { NOT_OK } from "@/lib/core/periods/by-rank";
import { FIRST_QUIET_RANK, WAITING_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import { periodRows } from "@/lib/core/periods/period-row";
import { searchJobs } from "@/lib/core/periods/search-stops";
import { findRows, idList, query } from "@/lib/platform/database/sql";
import { isUnderWay } from "@/lib/protocol/batches";
import type { Triage } from "@/lib/protocol/periods";
import type { Verdict } from "@/lib/rules/decision/types";

const MOST_SHOWN = 24;
const STOPPED_JOBS = `SELECT "jobId" FROM "Period" WHERE "rank" < ${WAITING_RANK}`;
const MOVING_JOBS = `SELECT "jobId" FROM "Period" WHERE ${NOT_OK} AND "rank" BETWEEN ${WAITING_RANK} AND ${quietRank("due")}`;

const RETURNED = `COALESCE("archive", '') LIKE '%"returned":true%'`;
const ORDER = `"returned" DESC, "moving" DESC, "paused" DESC, "confirmed", "key"`;

/** The `FROM` and `WHERE` for the jobs that are not archived and are in each of the lists. */
function jobsAmong(...lists: (number[] | undefined)[]): { sql: string; parameters: string[] } {
  const given = lists.flatMap((ids) => (ids ? idList("Job", ids) : []));
  const conditions = [`"archivedAt" IS NULL`, ...given.map(({ select }) => `"id" IN (${select})`)];
  return { sql: `FROM "Job" WHERE ${conditions.join(" AND ")}`, parameters: given.map(({ json }) => json) };
}

/** The ID of the period that stands for the job `j`. A later one that is done must not hide one that still waits. */
const SHOWN_PERIOD = `COALESCE(
  (SELECT p."id" FROM "Period" p WHERE p."jobId" = j."id" AND p."rank" < ${FIRST_QUIET_RANK} AND p."rank" = ${WAITING_RANK}
   ORDER BY p."since", p."id" LIMIT 1),
  (SELECT p."id" FROM "Period" p WHERE p."jobId" = j."id" AND p."reason" <> 'no_runs' ORDER BY p."sortAt" DESC LIMIT 1))`;

type QuietRow = Pick<Triage["quietJobs"][number], "job" | "confirmed" | "paused" | "watched"> & {
  returned: boolean | number;
} & (({ id: string; period: string } & Verdict) | { id: null });

export async function quietJobs(tagged: number[] | undefined, search = ""): Promise<Triage["quietJobs"]> {
  const { sql, parameters } = jobsAmong(tagged, search.trim() ? await searchJobs(search) : undefined);
  const rows = await query<QuietRow>(
    `SELECT j."name" AS "job", j."confirmed", j."paused", j."watched", j."returned", s."id", s."name" AS "period", s."state", s."reason"
     FROM (
       SELECT "id", "key", "name", "confirmed", "paused", "watched", ${RETURNED} AS "returned", "id" IN (${MOVING_JOBS}) AS "moving"
       ${sql} AND "id" NOT IN (${STOPPED_JOBS}) ORDER BY ${ORDER} LIMIT ${MOST_SHOWN}
     ) j LEFT JOIN "Period" s ON s."id" = ${SHOWN_PERIOD} ORDER BY ${ORDER}`,
    ...parameters,
  );
  const underWay = rows.flatMap((row) => (row.id !== null && isUnderWay(row) ? row.id : []));
  const atWork = await periodRows(await findRows("Period", "id", underWay));
  return rows.map((row) => ({
    job: row.job,
    confirmed: row.confirmed,
    paused: row.paused,
    watched: row.watched,
    returned: !!row.returned,
    latest: row.id === null ? null : { period: row.period, state: row.state, reason: row.reason },
    atWork: atWork.find(({ job }) => job === row.job),
  }));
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
  const [counts = {}] = await query<Record<string, number>>(`SELECT ${columns.join(", ")} ${sql}`, ...parameters);
  return counts as Triage["jobs"];
}
