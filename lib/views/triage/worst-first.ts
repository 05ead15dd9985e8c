import { groupBy } from "@/lib/base/collections";
import { NOT_OK } from "@/lib/core/periods/by-rank";
import { FIRST_QUIET_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { findRows, idList, query } from "@/lib/platform/database/sql";
import { isStopped, type State } from "@/lib/rules/decision/types";

/** A period's place in the order. */
export type Position = [rank: number, time: number, id: string];

const OK = quietRank("ok");

/** A period that is `ok` is only in the index of its job's history, so its time is the one that it has there. */
export function positionOf({ rank, since, sortAt, id }: PeriodRecord): Position {
  return [rank, (rank === OK ? sortAt : since).getTime(), id];
}

type Ranks = [first: number, last: number];

/** One index gives a job's periods of each of these in their order. */
function partsFor({ state, onlyStops }: Wanted): Ranks[] {
  if (state ? isStopped(state) : onlyStops) return [[0, FIRST_QUIET_RANK - 1]];
  if (state) return [[quietRank(state), quietRank(state)]];
  return [
    [0, OK - 1],
    [OK, OK],
    [OK + 1, quietRank("closed")],
  ];
}

/** Of the period `p`. */
interface Search {
  condition: string;
  parameters: unknown[];
  order: string;
  /** Set where the index gives only this start of the order. */
  indexed?: string;
}

function searchFor([first, last]: Ranks, state: State | undefined, after: Position | undefined): Search {
  const [rank = -1, time = 0, id] = after ?? [];
  const goesOn = rank >= first;
  if (first === OK) {
    return {
      // The sum keeps PostgreSQL from reading all that have the rank, and sorting them.
      condition: `p."rank" + 0 = ${OK} ${goesOn ? `AND (p."sortAt", p."id") > (?, ?)` : ""}`,
      parameters: goesOn ? [new Date(time), id] : [],
      order: `p."sortAt", p."id"`,
      indexed: `p."sortAt"`,
    };
  }
  const order = `p."rank", p."since", p."id"`;
  const ofStops = state && isStopped(state);
  const upTo = ofStops ? `p."rank" < ${FIRST_QUIET_RANK} AND p."state" = ?` : `p.${NOT_OK} AND p."rank" <= ${last}`;
  return {
    condition: `${upTo} AND ${goesOn ? `(${order}) > (?, ?, ?)` : `p."rank" >= ${first}`}`,
    parameters: [...(ofStops ? [state] : []), ...(goesOn ? [rank, new Date(time), id] : [])],
    order,
  };
}

/** The IDs of each job's first periods, with one index seek for a job however long its history is. */
async function firstOfEach(jobIds: number[], search: Search, take: number): Promise<string[]> {
  const { condition, parameters, order, indexed } = search;
  const jobs = idList("Job", jobIds);
  const own = `FROM "Period" p WHERE p."jobId" = j."id" AND ${condition}`;
  // Without an end, PostgreSQL may read the job's whole history to sort it.
  const end = `AND ${indexed} <= (SELECT MAX(e."at") FROM (SELECT ${indexed} AS "at" ${own} ORDER BY 1 LIMIT ${take}) e)`;
  // No name holds a line break.
  const found = await query<{ ids: string | null }>(
    `SELECT (
       SELECT string_agg(r."id", '\n') FROM (SELECT p."id" ${own} ${indexed ? end : ""} ORDER BY ${order} LIMIT ${take}) r
     ) AS "ids" FROM "Job" j WHERE j."id" IN (${jobs.select})`,
    ...parameters,
    ...(indexed ? parameters : []),
    jobs.json,
  );
  return found.flatMap(({ ids }) => ids?.split("\n") ?? []);
}

type Found = Pick<PeriodRecord, "id" | "jobId">;

async function firstAmong(ids: string[], { condition, parameters, order }: Search, take: number): Promise<Found[]> {
  if (ids.length === 0) return [];
  const periods = idList("Period", ids);
  // By their keys: to find them in the order's index would be to walk it.
  return query(
    `WITH p AS MATERIALIZED (SELECT "id", "jobId", "state", "rank", "since", "sortAt" FROM "Period" WHERE "id" IN (${periods.select}))
     SELECT p."id", p."jobId" FROM p WHERE ${condition} ORDER BY ${order} LIMIT ${take}`,
    periods.json,
    ...parameters,
  );
}

interface Wanted {
  jobIds: number[];
  /** Of other jobs. */
  periodIds: string[];
  state?: State;
  /** In any stopped state, where no state is given. */
  onlyStops?: boolean;
}

const GROWTH = 4;

/** Merges the jobs' lists. It takes an equal share of each, and then more of those whose whole share got in. */
async function merged({ jobIds, periodIds }: Wanted, search: Search, take: number): Promise<string[]> {
  let [jobs, ids] = [jobIds, periodIds];
  // One more than equal, so that jobs which run in step need no second round.
  const firstShare = Math.min(take, Math.ceil(take / Math.max(1, jobs.length)) + 1);
  for (let share = firstShare; ; share = Math.min(take, share * GROWTH)) {
    const first = await firstAmong([...ids, ...(await firstOfEach(jobs, search, share))], search, take);
    const byJob = groupBy(first, ({ jobId }) => jobId);
    ids = first.map(({ id }) => id);
    jobs = jobs.filter((id) => (byJob.get(id)?.length ?? 0) >= share);
    if (share === take || jobs.length === 0) return ids;
  }
}

/** The first of these periods that come after a position: by rank, then oldest first. */
export async function worstFirst(wanted: Wanted, after: Position | undefined, take: number): Promise<PeriodRecord[]> {
  const rows = new Map<string, PeriodRecord>();
  for (const ranks of partsFor(wanted)) {
    if (after && after[0] > ranks[1]) continue;
    const ids = await merged(wanted, searchFor(ranks, wanted.state, after), take - rows.size);
    const found = new Map((await findRows("Period", "id", ids)).map((row) => [row.id, row]));
    for (const row of ids.flatMap((id) => found.get(id) ?? [])) rows.set(row.id, row);
    if (rows.size === take) break;
  }
  return [...rows.values()];
}
