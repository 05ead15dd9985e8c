import { chunks, mustGet } from "@/lib/base/collections";
import { badInput, fieldError } from "@/lib/base/errors";
import { jobKey } from "@/lib/base/fields";
import { PERIODS_PER_SLICE } from "@/lib/base/slices";
import { bytesOnHeap, checkMemory, inBatches, pause } from "@/lib/connectors/sheet/pacing";
import type { Job } from "@/lib/core/jobs/job";
import { findJobs, unconfirmedJob } from "@/lib/core/jobs/load-jobs";
import { ORIGIN, type TracedRecord } from "@/lib/core/records/origin";
import { placeRecords } from "@/lib/core/records/place-records";
import { read } from "@/lib/platform/database/database";
import { isCron } from "@/lib/rules/schedule/types";
import { say } from "./say";

/** All that a file says about one period, in the file's order. It is stored whole or not at all. */
export interface PeriodRows {
  job: Job;
  period: string;
  records: TracedRecord[];
  /** About what its records take of the heap. */
  bytes: number;
}

const ROWS_AT_ONCE = 500;
/** A period is judged as a whole at each change. So many runs mean that the wrong column was taken for the period. */
const MOST_RUNS_IN_A_PERIOD = 1000;
const BYTES_OF_A_PLAIN_ROW = 8 * 1024;
/** While a period is stored, its records are also held masked, as JSON, and folded into their runs. */
const COPIES_IN_A_COMMIT = 4;

/** Its rows, with a large one counted as several. */
export const weightOf = ({ records, bytes }: PeriodRows): number =>
  Math.max(records.length, bytes / BYTES_OF_A_PLAIN_ROW);

/** Whole groups, about `size` rows at a time. */
export function* batchesOf<Group>(
  groups: Iterable<Group>,
  rowsOf: (group: Group) => number,
  size: number,
): Generator<Group[]> {
  let batch: Group[] = [];
  let rows = 0;
  for (const group of groups) {
    batch.push(group);
    rows += rowsOf(group);
    if (rows < size) continue;
    yield batch;
    [batch, rows] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** A former name gives the same object as the present one. A new job has a stand-in, with an ID that no stored row has. */
async function jobsByKey(keys: string[], now: Date): Promise<Map<string, Job>> {
  const jobs = new Map<string, Job>();
  const byId = new Map<number, Job>();
  for (const some of chunks(keys, ROWS_AT_ONCE)) {
    const found = await findJobs(some);
    for (const key of some) {
      const job = found.get(key) ?? { ...unconfirmedJob(key, "by_hand", now), id: -1 - jobs.size };
      if (!byId.has(job.id)) byId.set(job.id, job);
      jobs.set(key, mustGet(byId, job.id));
    }
    await pause();
  }
  return jobs;
}

export const isStandIn = (job: Job): boolean => job.id < 0;

/** As `groupBy`, for all the rows of a file. */
async function groupRows<Key>(
  records: TracedRecord[],
  keyOf: (record: TracedRecord) => Key,
): Promise<Map<Key, TracedRecord[]>> {
  const groups = new Map<Key, TracedRecord[]>();
  for (const some of chunks(records, 10 * ROWS_AT_ONCE)) {
    for (const record of some) {
      const key = keyOf(record);
      if (!groups.get(key)?.push(record)) groups.set(key, [record]);
    }
    await pause();
  }
  return groups;
}

/** The periods of the rows that name none. */
async function inferPeriods(job: Job, records: TracedRecord[], now: Date): Promise<Map<TracedRecord, string>> {
  const periods = new Map<TracedRecord, string>();
  if (records.every(({ period }) => period)) return periods;
  const runs = [...(await groupRows(records, ({ runId }) => runId)).values()].filter((run) =>
    run.some(({ period }) => !period),
  );
  for (const batch of batchesOf(runs, (run) => run.length, PERIODS_PER_SLICE)) {
    const items = batch.flat().map((record) => ({ job, record }));
    for (const { record, period } of await placeRecords(read(), items, now)) periods.set(record, period);
    await pause();
  }
  return periods;
}

/** Where a success covers earlier periods, it must not close one whose own rows are still to come. */
async function oldestFirst(job: Job, groups: PeriodRows[]): Promise<PeriodRows[]> {
  const timeOf = ({ records: [first] }: PeriodRows): number =>
    isCron(job.definition.schedule) ? 0 : Date.parse(first?.startedAt ?? first?.lastSeenAt ?? "") || 0;
  const timed: { group: PeriodRows; time: number }[] = [];
  for await (const batch of inBatches(groups)) timed.push(...batch.map((group) => ({ group, time: timeOf(group) })));
  return timed.sort((a, b) => a.time - b.time || (a.group.period < b.group.period ? -1 : 1)).map(({ group }) => group);
}

function checkRuns({ job, period, records }: PeriodRows): void {
  if (records.length <= MOST_RUNS_IN_A_PERIOD) return;
  const runs = new Set(records.map((record) => (record[ORIGIN]?.hasDerivedId ? record : record.runId)));
  if (runs.size > MOST_RUNS_IN_A_PERIOD)
    throw badInput(fieldError("period", say("tooManyRuns", { period, job: job.name, most: MOST_RUNS_IN_A_PERIOD })));
}

function* weighed(job: Job, byPeriod: Map<string, TracedRecord[]>): Generator<PeriodRows> {
  for (const [period, records] of byPeriod) yield { job, period, records, bytes: bytesOnHeap(records) };
}

/** Job by job, so that one commit locks few of them. */
export async function groupPeriods(records: TracedRecord[], now: Date): Promise<PeriodRows[]> {
  const keys = new Map([...new Set(records.map(({ job }) => job))].map((name) => [name, jobKey(name)]));
  const jobs = await jobsByKey([...new Set(keys.values())], now);
  const all: PeriodRows[][] = [];
  for (const [job, own] of await groupRows(records, (record) => mustGet(jobs, mustGet(keys, record.job)))) {
    for (const record of own) if (keys.get(record.job) !== job.key) record.job = job.name;
    if (isStandIn(job)) Object.assign(job.definition, own[0]?.[ORIGIN]?.exported?.jobRules);
    const inferred = await inferPeriods(job, own, now);
    const byPeriod = await groupRows(own, (record) => record.period ?? mustGet(inferred, record));
    const groups: PeriodRows[] = [];
    for await (const batch of inBatches(weighed(job, byPeriod))) groups.push(...batch);
    groups.forEach(checkRuns);
    all.push(await oldestFirst(job, groups));
    await pause();
  }
  const groups = all.flat();
  checkMemory(groups.reduce((most, { bytes }) => Math.max(most, bytes), 0) * COPIES_IN_A_COMMIT);
  return groups;
}
