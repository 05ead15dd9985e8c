import { storable } from "@/lib/base/fields";
import { findJobs } from "@/lib/core/jobs/load-jobs";
import { driver } from "@/lib/platform/database/database";
import { idList, placesFor, query } from "@/lib/platform/database/sql";
import type { StoppedState } from "@/lib/rules/decision/types";
import { FIRST_QUIET_RANK, WAITING_RANK } from "./cache-columns";
import { searchStops } from "./search-stops";
import type { TagScope } from "./tag-scope";

export interface StopFilter {
  search?: string;
  states?: StoppedState[];
  /** Only what stopped at or after this time. */
  from?: Date;
  to?: Date;
  job?: string;
}

/** The `FROM` and `WHERE` of a statement, in which `p` is the period. */
export interface Stops {
  sql: string;
  parameters: unknown[];
}

export function where({ sql, parameters }: Stops, condition: string, ...values: unknown[]): Stops {
  return { sql: `${sql} AND ${condition}`, parameters: [...parameters, ...values] };
}

export function inStates(stops: Stops, states: StoppedState[] = []): Stops {
  return states.length > 0 ? where(stops, `p."state" IN (${placesFor(states)})`, ...states) : stops;
}

/** Those of these jobs, and these periods besides. */
function among(stops: Stops, jobIds: number[], periodIds: string[]): Stops {
  const [jobs, periods] = [idList("Job", jobIds), idList("Period", periodIds)];
  // The sum keeps SQLite from reading each job's periods that are not stops.
  return where(stops, `(p."jobId" + 0 IN (${jobs.select}) OR p."id" IN (${periods.select}))`, jobs.json, periods.json);
}

/** Every open stop in the scope, also those that only wait. */
export function stopsIn(scope: TagScope | null): Stops {
  const sql = `FROM "Period" p WHERE p."rank" < ${FIRST_QUIET_RANK}`;
  if (!scope) return { sql, parameters: [] };
  return among({ sql, parameters: [] }, [...scope.jobs.keys()], [...scope.blocking.keys()]);
}

/** Triage and "Skip many" both read through this, so that the second covers exactly what the first shows. */
export async function stopsMatching(filter: StopFilter, scope: TagScope | null): Promise<Stops> {
  const { from, to, job, states } = filter;
  const search = filter.search?.trim();
  let stops = stopsIn(scope);
  // Whoever asks for a job by name wants to see it, even if it only waits.
  if (!job && !search) stops = where(stops, `p."rank" < ${WAITING_RANK}`);
  if (search) {
    const { jobIds, periodIds } = await searchStops(search);
    stops = among(stops, jobIds, periodIds);
  }
  if (from) stops = where(stops, `p."since" >= ?`, from);
  if (to) stops = where(stops, `p."since" <= ?`, to);
  if (job) {
    const [found] = (await findJobs([storable(job)])).values();
    stops = found ? where(stops, `p."jobId" = ?`, found.id) : where(stops, "false");
  }
  return inStates(stops, states);
}

/** SQL for how many periods the rows `p` are: a span is one row for many. */
export const PERIOD_COUNT = `COALESCE(SUM(COALESCE(p."spanCount", 1)), 0)`;

export async function countStops({ sql, parameters }: Stops): Promise<number> {
  const [counted] = await query<{ stops: number }>(`SELECT ${PERIOD_COUNT} AS "stops" ${sql}`, ...parameters);
  return counted?.stops ?? 0;
}

/** The stops of one job that have the same state and rank. */
export interface StopGroup {
  jobId: number;
  state: StoppedState;
  rank: number;
  /** Of the oldest, in milliseconds since 1970. */
  since: number;
  stops: number;
  /** Fewer than `stops`, where some are spans. */
  rows: number;
}

/** In no order. Without a further condition, it reads only the index "Period_stops". */
export function groupStops({ sql, parameters }: Stops): Promise<StopGroup[]> {
  return query(
    `SELECT p."jobId", p."state", p."rank", ${driver().milliseconds(`MIN(p."since")`)} AS "since",
       ${PERIOD_COUNT} AS "stops", COUNT(*) AS "rows"
     ${sql} GROUP BY p."jobId", p."state", p."rank"`,
    ...parameters,
  );
}

export const sumStops = (groups: StopGroup[]): number => groups.reduce((sum, { stops }) => sum + stops, 0);

/** `waiting` are those that only wait, for another job or for their turn in a plan. They are not among `openStops`. */
export function openAndWaiting(groups: StopGroup[]): { openStops: number; waiting: number } {
  const waiting = sumStops(groups.filter(({ rank }) => rank === WAITING_RANK));
  return { openStops: sumStops(groups) - waiting, waiting };
}
