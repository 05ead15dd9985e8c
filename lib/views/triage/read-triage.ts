import { mustGet } from "@/lib/base/collections";
import { jobKey, storable } from "@/lib/base/fields";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { WAITING_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import { holdingStops, waitingJobs } from "@/lib/core/periods/downstream";
import { batchesAtWork, latestPeriods } from "@/lib/core/periods/load-periods";
import { periodRow, periodRows } from "@/lib/core/periods/period-row";
import { stopsMatching, type StopFilter } from "@/lib/core/periods/stops-matching";
import { unwatchedSpans } from "@/lib/core/periods/unwatched";
import { livePlans } from "@/lib/features/plans/read-plans";
import { watcherHealth } from "@/lib/features/watcher/health";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import { containing, query, findRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { Triage, TriageRow } from "@/lib/protocol/periods";
import { STOPPED_STATES } from "@/lib/rules/decision/types";
import { missedPeriods } from "@/lib/views/jobs/missed-periods";

const MOST_SHOWN = 60;
const STOPPED_JOBS = `SELECT "jobId" FROM "Period" WHERE "rank" < ${WAITING_RANK}`;
const MOVING_JOBS = `SELECT "jobId" FROM "Period" WHERE "rank" BETWEEN ${WAITING_RANK} AND ${quietRank("due")}`;

export async function quietJobs(search = ""): Promise<Triage["quietJobs"]> {
  const found = await query<{ id: number | bigint }>(
    `SELECT "id" FROM "Job" WHERE "id" NOT IN (${STOPPED_JOBS}) AND lower("key") LIKE lower(?) ESCAPE '!'
     ORDER BY "id" IN (${MOVING_JOBS}) DESC, "paused" DESC, "confirmed", "key" LIMIT ${MOST_SHOWN}`,
    containing(jobKey(storable(search))),
  );
  const ids = found.map(({ id }) => Number(id));
  const [jobs, latest] = [await jobsById(ids), await latestPeriods(ids)];
  // A later period that is done must not hide one that still waits.
  const waiting = await read().period.findMany({
    where: { rank: WAITING_RANK },
    distinct: ["jobId"],
    select: { id: true },
  });
  for (const row of await findRows(
    "Period",
    "id",
    waiting.map(({ id }) => id),
  ))
    latest.set(row.jobId, row);
  return ids.map((id) => {
    const [job, row] = [mustGet(jobs, id), latest.get(id)];
    const { name, confirmed, paused, watched } = job;
    return { job: name, confirmed, paused, watched, latest: row ? periodRow(job, row) : null };
  });
}

async function countJobs(): Promise<Triage["jobs"]> {
  const conditions: Record<keyof Triage["jobs"], string> = {
    total: "true",
    quiet: `"id" NOT IN (${STOPPED_JOBS})`,
    watched: `"watched"`,
    paused: `"paused"`,
    unconfirmed: `NOT "confirmed"`,
    withPendingChange: `"pendingChange" IS NOT NULL`,
  };
  const columns = Object.entries(conditions).map(
    ([name, condition]) => `COUNT(*) FILTER (WHERE ${condition}) AS "${name}"`,
  );
  const [counts = {}] = await query<Record<string, bigint>>(`SELECT ${columns.join(", ")} FROM "Job"`);
  return Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, Number(count)])) as Triage["jobs"];
}

export interface TriageFilter extends StopFilter {
  sort?: keyof typeof ORDERS;
  descending?: boolean;
  /** From 1. */
  page?: number;
}

const PAGE_SIZE = 50;
/** Long enough for Monday morning to hear of Friday night. */
const RECENT_MS = 3 * 86_400_000;
const ORDERS = { worst: ["rank", "since"], job: ["key", "since"], age: ["since"], state: ["state", "rank", "since"] };

async function foldedRows(filter: TriageFilter, now: Date): Promise<Pick<Triage, "rows" | "total">> {
  const { sql, parameters } = stopsMatching(filter);
  // One job's stops have a row each.
  // The sum keeps SQLite from grouping by the index of each job's history, which would walk every period there is.
  const fold = filter.job ? `p."id"` : `p."jobId" + 0`;
  const order = [...ORDERS[filter.sort ?? "worst"], "id"].map(
    (column) => `"${column}" ${filter.descending ? "DESC" : "ASC"}`,
  );
  const [counted] = await query<{ total: bigint }>(`SELECT COUNT(DISTINCT ${fold}) AS "total" ${sql}`, ...parameters);
  const total = Number(counted?.total ?? 0);
  if (total === 0) return { rows: [], total };
  // A page past the end, as when its last stop has just been closed, shows the last page rather than "nothing is open".
  const page = Math.max(1, Math.min(Math.trunc(filter.page ?? 1) || 1, Math.ceil(total / PAGE_SIZE)));
  const leaders = await query<{ id: string; stops: bigint }>(
    `SELECT "id", "stops" FROM (
       SELECT p."id", p."rank", p."since", p."state", j."key",
         ROW_NUMBER() OVER (PARTITION BY ${fold} ORDER BY p."rank", p."since", p."id") AS "place",
         COUNT(*) OVER (PARTITION BY ${fold}) AS "stops"
       ${sql}
     ) AS "ranked" WHERE "place" = 1 ORDER BY ${order.join(", ")} LIMIT ${PAGE_SIZE} OFFSET ${(page - 1) * PAGE_SIZE}`,
    ...parameters,
  );
  const ids = leaders.map(({ id }) => id);
  const records = await findRows("Period", "id", ids);
  records.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  const rows = (await periodRows(records)).map((row, at): TriageRow => ({
    ...row,
    folded: Number(leaders[at]?.stops ?? 1) - 1,
    waitingJobs: [],
    holding: { from: row.period, to: row.period },
  }));
  const jobs = await jobsById(records.map(({ jobId }) => jobId));
  const missed = await missedPeriods([...jobs.keys()]);
  for (const [at, record] of records.entries()) {
    const [row, job] = [rows[at] as TriageRow, mustGet(jobs, record.jobId)];
    const stops = row.folded > 0 ? await holdingStops(job) : [record];
    row.waitingJobs = await waitingJobs(job, stops, now);
    row.holding = { from: stops[0]?.name ?? row.period, to: stops.at(-1)?.name ?? row.period };
    if ((missed.get(job.id)?.count ?? 0) > 1) row.missed = missed.get(job.id);
    missed.delete(job.id);
  }
  const atWork = [...(await batchesAtWork()).values()].filter(({ jobId }) =>
    records.some((row) => row.jobId === jobId),
  );
  for (const running of await periodRows(atWork)) {
    const first = rows.find(({ job }) => job === running.job);
    if (first) first.atWork = running;
  }
  return { rows, total };
}

async function countByState(filter: TriageFilter): Promise<Triage["counts"]> {
  const { sql, parameters } = stopsMatching({ ...filter, states: [] });
  const found = await query<{ state: string; count: bigint }>(
    `SELECT p."state", COUNT(*) AS "count" ${sql} GROUP BY p."state"`,
    ...parameters,
  );
  const counts = STOPPED_STATES.map((state) => [state, Number(found.find((row) => row.state === state)?.count ?? 0)]);
  return Object.fromEntries(counts) as Triage["counts"];
}

export async function readTriage(actor: Actor, filter: TriageFilter, now: Date): Promise<Triage> {
  requireRole(actor, "viewer");
  return {
    ...(await foldedRows(filter, now)),
    pageSize: PAGE_SIZE,
    counts: await countByState(filter),
    openStops: await read().period.count({ where: { rank: { lt: WAITING_RANK } } }),
    waiting: await read().period.count({ where: { rank: WAITING_RANK } }),
    plans: await livePlans(),
    quietJobs: await quietJobs(filter.search),
    jobs: await countJobs(),
    watcher: watcherHealth(now),
    unwatched: await unwatchedSpans(new Date(now.getTime() - RECENT_MS), now),
    now: now.toISOString(),
  };
}
