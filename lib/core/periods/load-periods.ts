import { groupBy, mustGet } from "@/lib/base/collections";
import { Problem } from "@/lib/base/errors";
import { storable, jobKey, type PeriodKey } from "@/lib/base/fields";
import type { Job } from "@/lib/core/jobs/job";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { read } from "@/lib/platform/database/database";
import type { Act as ActRow, Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";
import { findRows, placesFor, query } from "@/lib/platform/database/sql";
import { batchesOf } from "@/lib/protocol/batches";
import type { Act, ActDetail } from "@/lib/rules/decision/types";
import { quietRank, type Summary } from "./cache-columns";
import { nothingUnsaved, periodId, type Period } from "./period";
import { loadRuns } from "./stored-runs";

function actFromRow({ detail, at, version, byId, byName }: ActRow): Act {
  return { ...(JSON.parse(detail) as ActDetail), at: at.getTime(), version, by: { id: byId, name: byName } };
}

/** Any number of periods in a fixed number of queries. `jobs` must hold the job of each. */
export async function withFacts(jobs: Iterable<Job>, rows: PeriodRecord[]): Promise<Period[]> {
  if (rows.length === 0) return [];
  const jobById = new Map([...jobs].map((job) => [job.id, job]));
  const byPeriod = <Row extends { periodId: string }>(found: Row[]): Map<string, Row[]> =>
    groupBy(found, (row) => row.periodId);

  const all = rows.map((row) => row.id);
  const handled = rows.filter((row) => row.handled).map((row) => row.id);
  const runs = byPeriod(await loadRuns("periodId", all));
  const acts = byPeriod(await findRows("Act", "periodId", handled));
  const orders = byPeriod(await findRows("Order", "periodId", handled));
  return rows.map((row) => ({
    job: mustGet(jobById, row.jobId),
    row,
    runs: runs.get(row.id) ?? [],
    acts: (acts.get(row.id) ?? []).sort((a, b) => a.id - b.id).map(actFromRow),
    orders: (orders.get(row.id) ?? []).sort((a, b) => a.number - b.number),
    unsaved: nothingUnsaved(),
  }));
}

/** Those that exist, by ID. */
export async function loadPeriods(jobs: Iterable<Job>, ids: string[]): Promise<Map<string, Period>> {
  const rows = await findRows("Period", "id", ids);
  return new Map((await withFacts(jobs, rows)).map((period) => [period.row.id, period]));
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

/** For a verb on the periods of many jobs. Those that do not exist are left out. */
export async function lockPeriods(tx: Tx, keys: PeriodKey[]): Promise<LockedPeriods> {
  const jobs = await lockJobs(
    tx,
    keys.map(({ job }) => job),
  );
  const idOf = (key: PeriodKey): string => periodId(jobs.get(jobKey(key.job)) ?? { id: 0 }, key.period);
  const periods = await loadPeriods(jobs.values(), keys.map(idOf));
  return { all: [...periods.values()], find: (key) => periods.get(idOf(key)) };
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
  const rows = await read().period.findMany({
    // The text only narrows the search.
    where: { rank: { in: [quietRank("resuming"), quietRank("running")] }, summary: { contains: '"items":' } },
    include: { job: { select: { name: true } } },
    orderBy: [{ since: "asc" }, { id: "asc" }],
  });
  const batches = rows.filter((row) => batchesOf(JSON.parse(row.summary) as Summary).length > 0);
  return new Map(batches.map((row) => [row.job.name, row]));
}

/** The latest period whose run has looked at the job's work and found it done. A start that a guard ended has not. */
export function lastSuccess(tx: Tx, job: Job): Promise<PeriodRecord | null> {
  return tx.period.findFirst({ where: { jobId: job.id, state: "ok", idle: false }, orderBy: { sortAt: "desc" } });
}
