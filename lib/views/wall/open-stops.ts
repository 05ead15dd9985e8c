import { WAITING_RANK } from "@/lib/core/periods/cache-columns";
import { stopsIn } from "@/lib/core/periods/stops-matching";
import type { TagScope } from "@/lib/core/periods/tag-scope";
import { query } from "@/lib/platform/database/sql";
import { ownNameOf } from "@/lib/protocol/state-names";
import type { WallStop } from "@/lib/protocol/wall";
import { STOPPED_STATES, type Reason, type StoppedState } from "@/lib/rules/decision/types";

export type StoppedJob = Omit<WallStop, "since" | "items" | "atWork"> & {
  periodId: string;
  ownerId: string | null;
  since: Date;
};

export interface OpenStops {
  counts: Record<StoppedState, number>;
  unowned: number;
  oldestSince: Date | null;
  /** Each stopped job with its worst stop, by name, in Triage's order. */
  jobs: Map<string, StoppedJob>;
  /** The jobs that have no stop but one that waits, for another job or for its turn in a plan. */
  waiting: Set<string>;
}

/** From one read, so that the counts and the list always agree. */
export async function readOpenStops(scope: TagScope | null = null): Promise<OpenStops> {
  const { sql, parameters } = stopsIn(scope);
  const rows = await query<Omit<StoppedJob, "stops"> & { reason: Reason; rank: number; spanCount: number | null }>(
    `SELECT (SELECT j."name" FROM "Job" j WHERE j."id" = p."jobId") AS "job", p."id" AS "periodId", p."name" AS "period",
       p."state", p."reason", p."since", p."owner", p."ownerId", p."rank", p."spanCount"
     ${sql} ORDER BY p."rank", p."since", p."id"`,
    ...parameters,
  );
  const counts = Object.fromEntries(STOPPED_STATES.map((state) => [state, 0])) as OpenStops["counts"];
  const open: OpenStops = { counts, unowned: 0, oldestSince: null, jobs: new Map(), waiting: new Set() };
  // Here and not in SQL, where a window takes twice as long.
  for (const { job, periodId, period, state, reason, since, owner, ownerId, rank, spanCount } of rows) {
    if (rank === WAITING_RANK) {
      if (!open.jobs.has(job)) open.waiting.add(job);
      continue;
    }
    const stops = spanCount ?? 1;
    counts[state] += stops;
    if (owner === null) open.unowned += stops;
    if (since.getTime() < (open.oldestSince?.getTime() ?? Infinity)) open.oldestSince = since;
    const worst = open.jobs.get(job);
    if (worst) worst.stops += stops;
    else open.jobs.set(job, { job, periodId, period, state, since, owner, ownerId, stops, look: ownNameOf(reason) });
  }
  return open;
}
