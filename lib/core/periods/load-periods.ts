import { groupBy, mustGet } from "@/lib/base/collections";
import { Problem } from "@/lib/base/errors";
import { storable, jobKey, type PeriodKey } from "@/lib/base/fields";
import type { Job } from "@/lib/core/jobs/job";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import type { Act as ActRow, Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";
import { findRows, placesFor, query } from "@/lib/platform/database/sql";
import { batchesOf } from "@/lib/protocol/batches";
import type { Act, ActDetail } from "@/lib/rules/decision/types";
import { NOT_OK } from "./by-rank";
import { quietRank } from "./cache-columns";
import { summaryOf } from "./stored-summary";
import { followEditions } from "./editions";
import { nothingUnsaved, periodId, type Period } from "./period";
import { findStored, rowOfPart, type Span } from "./spans";
import { loadRuns } from "./stored-runs";

type Briefs = Map<string, Pick<Period, "runs" | "resting">>;

function actFromRow({ detail, at, version, byId, byName }: ActRow): Act {
  return { ...(JSON.parse(detail) as ActDetail), at: at.getTime(), version, by: { id: byId, name: byName } };
}

/**
 * Any number of periods in a fixed number of queries. `jobs` must hold the job of each, and `briefs` has the runs of
 * those that are loaded in brief, by ID.
 */
export async function withFacts(jobs: Iterable<Job>, rows: PeriodRecord[], briefs?: Briefs): Promise<Period[]> {
  if (rows.length === 0) return [];
  const jobById = new Map([...jobs].map((job) => [job.id, job]));
  const byPeriod = <Row extends { periodId: string }>(found: Row[]): Map<string, Row[]> =>
    groupBy(found, (row) => row.periodId);

  const all = rows.map((row) => row.id).filter((id) => !briefs?.has(id));
  const handled = rows.filter((row) => row.handled).map((row) => row.id);
  const runs = byPeriod(await loadRuns("periodId", all));
  const acts = byPeriod(await findRows("Act", "periodId", handled));
  const orders = byPeriod(await findRows("Order", "periodId", handled));
  const periods = rows.map((row) => ({
    job: mustGet(jobById, row.jobId),
    row,
    runs: briefs?.get(row.id)?.runs ?? runs.get(row.id) ?? [],
    resting: briefs?.get(row.id)?.resting,
    acts: (acts.get(row.id) ?? []).sort((a, b) => a.id - b.id).map(actFromRow),
    orders: (orders.get(row.id) ?? []).sort((a, b) => a.number - b.number),
    unsaved: nothingUnsaved(),
  }));
  return followEditions(periods);
}

/** For work on what is stored under these IDs: a span comes whole. */
export async function loadRows(jobs: Iterable<Job>, ids: string[]): Promise<Period[]> {
  return withFacts(jobs, await findRows("Period", "id", ids));
}

/** Some of a span's times as a period of their own, with all that was done to the span. `settle` stores the split. */
export function partOf({ job, row: whole, acts, unsaved }: Period, part: Span): Period {
  const row = rowOfPart(whole, part);
  const toSave = { row: true, acts: row.id === whole.id ? [] : [...acts], partOf: unsaved.partOf ?? { ...whole } };
  return { job, row, runs: [], orders: [], acts: [...acts], unsaved: { ...nothingUnsaved(), ...toSave } };
}

/** Those that exist, by ID. One that is kept in a span comes by itself. */
export async function loadPeriods(
  jobs: Iterable<Job>,
  ids: string[],
  briefsOf?: (rows: PeriodRecord[]) => Promise<Briefs>,
): Promise<Map<string, Period>> {
  const found = groupBy(await findStored(ids), ({ stored }) => stored);
  const rows = [...found.keys()];
  const periods = (await withFacts(jobs, rows, await briefsOf?.(rows))).flatMap((period, at) =>
    mustGet(found, rows[at] as PeriodRecord).map(({ part }) => (part ? partOf(period, part) : period)),
  );
  return new Map(periods.map((period) => [period.row.id, period]));
}

export async function loadPeriod(job: Job, name: string): Promise<Period> {
  const [period] = (await loadPeriods([job], [periodId(job, storable(name))])).values();
  if (!period) throw new Problem("not_found", decisionError("noPeriod", { job: job.name, period: name }));
  return period;
}

interface LockedPeriods {
  all: Period[];
  find: (key: PeriodKey) => Period | undefined;
}

/**
 * For a verb on the periods of many jobs. Those that do not exist are left out. With `wholeSpan`, a key also takes in
 * the other times of the span that is named after it.
 */
export async function lockPeriods(tx: Tx, keys: (PeriodKey & { wholeSpan?: boolean })[]): Promise<LockedPeriods> {
  const jobs = await lockJobs(
    tx,
    keys.map(({ job }) => job),
  );
  const idOf = (key: PeriodKey): string => periodId(jobs.get(jobKey(key.job)) ?? { id: 0 }, key.period);
  const whole = await loadRows(jobs.values(), keys.filter(({ wholeSpan }) => wholeSpan).map(idOf));
  const periods = new Map(whole.map((period) => [period.row.id, period]));
  const others = keys.map(idOf).filter((id) => !periods.has(id));
  for (const [id, period] of await loadPeriods(jobs.values(), others)) {
    const { partOf: span } = period.unsaved;
    periods.set(id, (span && whole.find(({ row }) => row.id === span.id)) ?? period);
  }
  return { all: [...new Set(periods.values())], find: (key) => periods.get(idOf(key)) };
}

/** Each job's latest period, by job ID, with one index seek for each. */
export async function latestPeriods(jobIds: number[]): Promise<Map<number, PeriodRecord>> {
  if (jobIds.length === 0) return new Map();
  const latest = await query<{ id: string | null }>(
    `SELECT (SELECT p."id" FROM "Period" p WHERE p."jobId" = j."id" AND p."reason" <> 'no_runs' ORDER BY p."sortAt" DESC LIMIT 1) AS "id"
     FROM "Job" j WHERE j."id" IN (${placesFor(jobIds)})`,
    ...jobIds,
  );
  const rows = await findRows(
    "Period",
    "id",
    latest.flatMap(({ id }) => id ?? []),
  );
  return new Map(rows.map((row) => [row.jobId, row]));
}

/** For each job that is working through items now, by its name, the period that began to do so last. */
export async function batchesAtWork(): Promise<Map<string, PeriodRecord>> {
  const rows = await query<PeriodRecord & { job: string }>(
    // The text only narrows the search.
    `SELECT p.*, (SELECT j."name" FROM "Job" j WHERE j."id" = p."jobId") AS "job" FROM "Period" p
     WHERE p.${NOT_OK} AND p."rank" IN (${quietRank("resuming")}, ${quietRank("running")}) AND p."summary" LIKE '%"items":%'
     ORDER BY p."since", p."id"`,
  );
  return new Map(rows.filter((row) => batchesOf(summaryOf(row)).length > 0).map((row) => [row.job, row]));
}
