import { groupBy, mustGet } from "@/lib/base/collections";
import { pacer } from "@/lib/base/slices";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { summaryOf } from "@/lib/core/periods/stored-summary";
import { holdingStops, waitingJobs } from "@/lib/core/periods/downstream";
import { judgeOutdatedRows } from "@/lib/core/periods/judge-again";
import { batchesAtWork } from "@/lib/core/periods/load-periods";
import { periodId } from "@/lib/core/periods/period";
import { periodRow, periodRows } from "@/lib/core/periods/period-row";
import {
  inStates,
  sumStops,
  where,
  type StopFilter,
  type StopGroup,
  type Stops,
} from "@/lib/core/periods/stops-matching";
import type { TagScope } from "@/lib/core/periods/tag-scope";
import { unwatchedOf } from "@/lib/core/periods/unwatched";
import { handedOff } from "@/lib/features/handoffs/handed-off";
import { driver } from "@/lib/platform/database/database";
import { findRows, idList, query } from "@/lib/platform/database/sql";
import type { Triage, TriageRow } from "@/lib/protocol/periods";
import { missedPeriods } from "@/lib/views/jobs/missed-periods";

export const PAGE_SIZE = 50;

const ORDERS = {
  worst: ["rank", "since"],
  job: ["key", "since"],
  age: ["since"],
  state: ["state", "rank", "since"],
} as const;

export interface TriageFilter extends StopFilter {
  tag?: string;
  sort?: keyof typeof ORDERS;
  descending?: boolean;
  /** From 1. */
  page?: number;
}

/** A page past the end, as when its last stop has just been closed, shows the last page rather than "nothing is open". */
function offsetOf({ page = 1 }: TriageFilter, total: number): number {
  return (Math.max(1, Math.min(Math.trunc(page) || 1, Math.ceil(total / PAGE_SIZE))) - 1) * PAGE_SIZE;
}

interface Listed {
  /** The periods that have a row. `stops` counts their job's, where the others are folded into that row. */
  leaders: { id: string; stops?: number }[];
  total: number;
}

/** One job's stops have a row each. */
async function eachStop({ sql, parameters }: Stops, groups: StopGroup[], filter: TriageFilter): Promise<Listed> {
  const total = groups.reduce((sum, { rows }) => sum + rows, 0);
  const order = [...ORDERS[filter.sort ?? "worst"], "id"]
    .filter((column) => column !== "key")
    .map((column) => `p."${column}" ${filter.descending ? "DESC" : "ASC"}`);
  const page = `ORDER BY ${order.join(", ")} LIMIT ${PAGE_SIZE} OFFSET ${offsetOf(filter, total)}`;
  return { leaders: await query(`SELECT p."id" ${sql} ${page}`, ...parameters), total };
}

async function keysOf(jobIds: number[]): Promise<Map<number, string>> {
  const { select, json } = idList("Job", jobIds);
  const jobs = await query<{ id: number; key: string }>(
    `SELECT "id", "key" FROM "Job" WHERE "id" IN (${select})`,
    json,
  );
  return new Map(jobs.map(({ id, key }) => [id, key]));
}

/** Each job has one row, which is its worst stop's. */
async function worstOfEachJob(stops: Stops, groups: StopGroup[], filter: TriageFilter): Promise<Listed> {
  const { sort = "worst", descending } = filter;
  const byJob = groupBy(groups, ({ jobId }) => jobId);
  const keys = sort === "job" ? await keysOf([...byJob.keys()]) : null;
  const jobs = [...byJob.values()].map((own) => {
    const { jobId, state, rank, since } = own.reduce((a, b) => ((b.rank - a.rank || b.since - a.since) < 0 ? b : a));
    // Between two jobs, the start of a period's ID settles its order.
    const id = periodId({ id: jobId }, "");
    return { jobId, state, rank, since, id, key: keys?.get(jobId) ?? "", stops: sumStops(own) };
  });
  const columns = [...ORDERS[sort], "id"] as const;
  jobs.sort((a, b) => {
    const column = columns.find((each) => a[each] !== b[each]) ?? "id";
    return a[column] < b[column] === !descending ? -1 : 1;
  });
  const shown = jobs.slice(offsetOf(filter, jobs.length)).slice(0, PAGE_SIZE);
  const worst = driver().rowSource(
    "Period",
    ["jobId", "rank", "since"],
    shown.map(({ jobId, rank, since }) => ({ jobId, rank, since: new Date(since) })),
  );
  const { sql, parameters } = where(stops, `(p."jobId", p."rank", p."since") IN (${worst.select})`, worst.json);
  const found = await query<{ jobId: number; id: string }>(
    `SELECT p."jobId", MIN(p."id") AS "id" ${sql} GROUP BY p."jobId"`,
    ...parameters,
  );
  const ids = new Map(found.map(({ jobId, id }) => [jobId, id]));
  const leaders = shown.flatMap(({ jobId, stops }) => (ids.has(jobId) ? { id: mustGet(ids, jobId), stops } : []));
  return { leaders, total: jobs.length };
}

/** One page. `groups` are those of `matching`, which the filter's states have yet to narrow. */
export async function stopRows(
  matching: Stops,
  groups: StopGroup[],
  filter: TriageFilter,
  scope: TagScope | null,
  now: Date,
): Promise<Pick<Triage, "rows" | "total">> {
  const { states = [] } = filter;
  const chosen = groups.filter(({ state }) => states.length === 0 || states.includes(state));
  if (chosen.length === 0) return { rows: [], total: 0 };
  const { leaders, total } = await (filter.job ? eachStop : worstOfEachJob)(inStates(matching, states), chosen, filter);
  const records = await findRows(
    "Period",
    "id",
    leaders.map(({ id }) => id),
  );
  const jobs = await jobsById(records.map(({ jobId }) => jobId));
  await judgeOutdatedRows(jobs, records);
  const periods = leaders.flatMap(({ id, stops }) => {
    const row = records.find((record) => record.id === id);
    return row
      ? { job: mustGet(jobs, row.jobId), row, folded: stops ? Math.max(0, stops - (row.spanCount ?? 1)) : 0 }
      : [];
  });
  const unwatched = await unwatchedOf(periods);
  const missed = await missedPeriods([...jobs.keys()]);
  const handoffs = await handedOff(records);
  const rows: TriageRow[] = [];
  const pace = pacer();
  for (const [at, { job, row, folded }] of periods.entries()) {
    const inChain = job.chain !== null;
    const stops = inChain && folded > 0 ? await holdingStops(job) : [row];
    rows.push(
      Object.assign(periodRow(job, row), {
        unwatched: unwatched[at] ?? undefined,
        folded,
        waitingJobs: inChain ? await waitingJobs(job, stops, now) : [],
        holding: { from: stops[0]?.name ?? row.name, to: stops.at(-1)?.name ?? row.name },
        missed: (missed.get(job.id)?.count ?? 0) > 1 ? missed.get(job.id) : undefined,
        returned: !!job.archive?.returned,
        breaches: summaryOf(row).breaches,
        handedOff: handoffs.get(row.id),
        holds: scope?.blocking.get(row.id)?.holds,
      }),
    );
    missed.delete(job.id);
    if (inChain) await pace();
  }
  const atWork = [...(await batchesAtWork()).values()].filter(({ jobId }) => jobs.has(jobId));
  for (const running of await periodRows(atWork)) {
    const first = rows.find(({ job }) => job === running.job);
    if (first) first.atWork = running;
  }
  return { rows, total };
}
