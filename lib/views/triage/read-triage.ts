import { mustGet } from "@/lib/base/collections";
import type { Job } from "@/lib/core/jobs/job";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { WAITING_RANK, quietRank, type Summary } from "@/lib/core/periods/cache-columns";
import { holdingStops, waitingJobs } from "@/lib/core/periods/downstream";
import { batchesAtWork, latestPeriods } from "@/lib/core/periods/load-periods";
import { periodRow, periodRows } from "@/lib/core/periods/period-row";
import { searchJobs } from "@/lib/core/periods/search-stops";
import {
  countStops,
  inStates,
  stopsIn,
  stopsMatching,
  where,
  type StopFilter,
  type Stops,
} from "@/lib/core/periods/stops-matching";
import { readTagScope, type TagScope } from "@/lib/core/periods/tag-scope";
import { unwatchedSpans } from "@/lib/core/periods/unwatched";
import { handedOff } from "@/lib/features/handoffs/handed-off";
import { livePlans } from "@/lib/features/plans/read-plans";
import { watcherHealth } from "@/lib/features/watcher/health";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import { findRows, idList, query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { Triage, TriageRow } from "@/lib/protocol/periods";
import { STOPPED_STATES } from "@/lib/rules/decision/types";
import { missedPeriods } from "@/lib/views/jobs/missed-periods";

const MOST_SHOWN = 60;
const STOPPED_JOBS = `SELECT "jobId" FROM "Period" WHERE "rank" < ${WAITING_RANK}`;
const MOVING_JOBS = `SELECT "jobId" FROM "Period" WHERE "rank" BETWEEN ${WAITING_RANK} AND ${quietRank("due")}`;

const RETURNED = `COALESCE("archive", '') LIKE '%"returned":true%'`;
const hasReturned = ({ archive }: Job): boolean => !!archive?.returned;

/** The `FROM` and `WHERE` for the jobs that are not archived and are in each of the lists. */
function jobsAmong(...lists: (number[] | undefined)[]): { sql: string; parameters: string[] } {
  const given = lists.flatMap((ids) => (ids ? idList("Job", ids) : []));
  const conditions = [`"archivedAt" IS NULL`, ...given.map(({ select }) => `"id" IN (${select})`)];
  return { sql: `FROM "Job" WHERE ${conditions.join(" AND ")}`, parameters: given.map(({ json }) => json) };
}

async function quietJobs(tagged: number[] | undefined, search = ""): Promise<Triage["quietJobs"]> {
  const { sql, parameters } = jobsAmong(tagged, search.trim() ? await searchJobs(search) : undefined);
  const found = await query<{ id: number | bigint }>(
    `SELECT "id" ${sql} AND "id" NOT IN (${STOPPED_JOBS})
     ORDER BY ${RETURNED} DESC, "id" IN (${MOVING_JOBS}) DESC, "paused" DESC, "confirmed", "key" LIMIT ${MOST_SHOWN}`,
    ...parameters,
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
    return {
      job: name,
      confirmed,
      paused,
      watched,
      returned: hasReturned(job),
      latest: row ? periodRow(job, row) : null,
    };
  });
}

async function countJobs(tagged: number[] | undefined): Promise<Triage["jobs"]> {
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

export interface TriageFilter extends StopFilter {
  tag?: string;
  sort?: keyof typeof ORDERS;
  descending?: boolean;
  /** From 1. */
  page?: number;
}

const PAGE_SIZE = 50;
/** Long enough for Monday morning to hear of Friday night. */
const RECENT_MS = 3 * 86_400_000;
const ORDERS = { worst: ["rank", "since"], job: ["key", "since"], age: ["since"], state: ["state", "rank", "since"] };

async function foldedRows(
  matching: Stops,
  filter: TriageFilter,
  scope: TagScope | null,
  now: Date,
): Promise<Pick<Triage, "rows" | "total">> {
  const { sql, parameters } = inStates(matching, filter.states);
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
    returned: false,
  }));
  const jobs = await jobsById(records.map(({ jobId }) => jobId));
  const missed = await missedPeriods([...jobs.keys()]);
  const handoffs = await handedOff(records);
  for (const [at, record] of records.entries()) {
    const [row, job] = [rows[at] as TriageRow, mustGet(jobs, record.jobId)];
    row.returned = hasReturned(job);
    row.breaches = (JSON.parse(record.summary) as Summary).breaches;
    row.handedOff = handoffs.get(record.id);
    row.holds = scope?.blocking.get(record.id)?.holds;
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

async function countByState({ sql, parameters }: Stops): Promise<Triage["counts"]> {
  const found = await query<{ state: string; count: bigint }>(
    `SELECT p."state", COUNT(*) AS "count" ${sql} GROUP BY p."state"`,
    ...parameters,
  );
  const counts = STOPPED_STATES.map((state) => [state, Number(found.find((row) => row.state === state)?.count ?? 0)]);
  return Object.fromEntries(counts) as Triage["counts"];
}

/** With a tag, those that have a step of one of its jobs. */
async function plansOf(tagged: number[] | undefined): Promise<Triage["plans"]> {
  const plans = await livePlans();
  if (!tagged || plans.length === 0) return plans;
  const where = { planId: { in: plans.map(({ id }) => id) }, jobId: { in: tagged } };
  const own = await read().planStep.groupBy({ by: "planId", where });
  return plans.filter(({ id }) => own.some(({ planId }) => planId === id));
}

export async function readTriage(actor: Actor, filter: TriageFilter, now: Date): Promise<Triage> {
  requireRole(actor, "viewer");
  const scope = await readTagScope(filter.tag, now);
  const tagged = scope ? [...scope.jobs.keys()] : undefined;
  const matching = await stopsMatching({ ...filter, states: [] }, scope);
  return {
    ...(scope && { tag: scope.tag }),
    ...(await foldedRows(matching, filter, scope, now)),
    pageSize: PAGE_SIZE,
    counts: await countByState(matching),
    openStops: await countStops(where(stopsIn(scope), `p."rank" < ${WAITING_RANK}`)),
    waiting: await countStops(where(stopsIn(scope), `p."rank" = ${WAITING_RANK}`)),
    plans: await plansOf(tagged),
    quietJobs: await quietJobs(tagged, filter.search),
    jobs: await countJobs(tagged),
    watcher: watcherHealth(now),
    unwatched: await unwatchedSpans(new Date(now.getTime() - RECENT_MS), now),
    now: now.toISOString(),
  };
}
