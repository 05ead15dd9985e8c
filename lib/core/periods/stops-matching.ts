import { jobKey, storable } from "@/lib/base/fields";
import { containing, placesFor } from "@/lib/platform/database/sql";
import type { StoppedState } from "@/lib/rules/decision/types";
import { FIRST_QUIET_RANK, WAITING_RANK } from "./cache-columns";

export interface StopFilter {
  search?: string;
  states?: StoppedState[];
  /** Only what stopped at or after this time. */
  from?: Date;
  to?: Date;
  job?: string;
}

interface Stops {
  sql: string;
  parameters: unknown[];
}

/** Triage and "Skip many" both read through this, so that the second covers exactly what the first shows. */
export function stopsMatching({ search, from, to, job, states }: StopFilter): Stops {
  // Whoever asks for a job by name wants to see it, even if it only waits.
  const conditions = [`p."rank" < ${job || search?.trim() ? FIRST_QUIET_RANK : WAITING_RANK}`];
  const parameters: unknown[] = [];
  const add = (condition: string, ...values: unknown[]): void => {
    conditions.push(condition);
    parameters.push(...values);
  };
  if (search?.trim()) {
    const like = ['j."key"', 'p."name"', 'p."owner"'].map((column) => `lower(${column}) LIKE lower(?) ESCAPE '!'`);
    add(`(${like.join(" OR ")})`, ...like.map(() => containing(jobKey(storable(search)))));
  }
  if (from) add(`p."since" >= ?`, from);
  if (to) add(`p."since" <= ?`, to);
  if (job) add(`j."key" = ?`, jobKey(storable(job)));
  if (states?.length) add(`p."state" IN (${placesFor(states)})`, ...states);
  return { sql: `FROM "Period" p JOIN "Job" j ON j."id" = p."jobId" WHERE ${conditions.join(" AND ")}`, parameters };
}
