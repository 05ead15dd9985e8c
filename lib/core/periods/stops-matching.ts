import { jobKey, storable } from "@/lib/base/fields";
import { currentKeys } from "@/lib/core/jobs/load-jobs";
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

/** The `FROM` and `WHERE` of a statement, in which `p` is the period and `j` its job. */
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

/** Every open stop in the scope, also those that only wait. */
export function stopsIn(scope: TagScope | null): Stops {
  // The sums keep SQLite from starting at the jobs, which would walk every period there is.
  const sql = `FROM "Period" p JOIN "Job" j ON j."id" = p."jobId" + 0 WHERE p."rank" < ${FIRST_QUIET_RANK}`;
  if (!scope) return { sql, parameters: [] };
  const [jobs, blocking] = [idList("Job", [...scope.jobs.keys()]), idList("Period", [...scope.blocking.keys()])];
  const condition = `(p."jobId" + 0 IN (${jobs.select}) OR p."id" IN (${blocking.select}))`;
  return where({ sql, parameters: [] }, condition, jobs.json, blocking.json);
}

/** Triage and "Skip many" both read through this, so that the second covers exactly what the first shows. */
export async function stopsMatching(filter: StopFilter, scope: TagScope | null): Promise<Stops> {
  const { from, to, job, states } = filter;
  const search = filter.search?.trim();
  let stops = stopsIn(scope);
  // Whoever asks for a job by name wants to see it, even if it only waits.
  if (!job && !search) stops = where(stops, `p."rank" < ${WAITING_RANK}`);
  if (search) {
    const found = idList("Period", await searchStops(search));
    stops = where(stops, `p."id" IN (${found.select})`, found.json);
  }
  if (from) stops = where(stops, `p."since" >= ?`, from);
  if (to) stops = where(stops, `p."since" <= ?`, to);
  if (job) stops = where(stops, `j."key" = ?`, (await currentKeys([storable(job)])).get(jobKey(storable(job))));
  return inStates(stops, states);
}

export async function countStops({ sql, parameters }: Stops): Promise<number> {
  const [counted] = await query<{ stops: bigint }>(`SELECT COUNT(*) AS "stops" ${sql}`, ...parameters);
  return Number(counted?.stops);
}
