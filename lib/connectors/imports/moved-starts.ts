import { chunks, groupBy } from "@/lib/base/collections";
import { PERIODS_PER_SLICE, givingWay } from "@/lib/base/slices";
import { isDerivedId, startInId } from "@/lib/connectors/sheet/derived-ids";
import { inBatches, pause } from "@/lib/connectors/sheet/pacing";
import type { Job } from "@/lib/core/jobs/job";
import { cleanReport } from "@/lib/core/records/clean-record";
import type { TracedRecord } from "@/lib/core/records/origin";
import { idList, query } from "@/lib/platform/database/sql";
import type { Correction } from "@/lib/protocol/imports";
import type { Report } from "@/lib/rules/decision/report";
import { periodOf } from "./find-corrections";
import { historyPages } from "./history-pages";
import { changesBetween } from "./replaces";
import { recordsInPeriods, type StoredRecord } from "./stored-records";

/** A row with no run ID. */
export interface DerivedRow {
  job: Job;
  periodId: string;
  record: TracedRecord;
  /** The ID of its run's first record, if it is stored already. IDs grow with time. */
  since: string | undefined;
}

interface MissingRun {
  periodId: string;
  runId: string;
  /** The file's rows just before and after its start. */
  neighbours: DerivedRow[];
}

const PERIODS_READ_AT_ONCE = 1000;
const TIMES = ["startedAt", "lastSeenAt"];

type RunKey = Pick<MissingRun, "periodId" | "runId">;

/** The job's runs that have a derived ID, a page of its history at a time. */
async function* derivedRuns({ id: jobId }: Job): AsyncGenerator<RunKey[]> {
  for await (const page of historyPages(jobId, PERIODS_READ_AT_ONCE)) {
    const { select, json } = idList(
      "Period",
      page.map(({ id }) => id),
    );
    const runs = await query<RunKey>(`SELECT "periodId", "runId" FROM "Run" WHERE "periodId" IN (${select})`, json);
    yield runs.filter(({ runId }) => isDerivedId(runId));
    await pause();
  }
}

/** The job's runs that were named by their start, and that the file no longer has. */
async function missingRuns(job: Job, rows: DerivedRow[]): Promise<MissingRun[]> {
  const inFile = new Set<string>();
  const timed: { row: DerivedRow; start: number }[] = [];
  for await (const batch of inBatches(rows)) {
    for (const row of batch) {
      inFile.add(`${row.periodId} ${row.record.runId}`);
      const start = Date.parse(row.record.startedAt ?? "");
      if (!Number.isNaN(start)) timed.push({ row, start });
    }
  }
  if (timed.length === 0) return [];
  timed.sort((a, b) => a.start - b.start);
  const missing: (RunKey & { start: number })[] = [];
  for await (const runs of derivedRuns(job)) {
    for (const run of runs.filter(({ periodId, runId }) => !inFile.has(`${periodId} ${runId}`))) {
      const start = startInId(run.runId);
      if (!Number.isNaN(start)) missing.push({ ...run, start });
    }
  }
  let next = 0;
  return missing
    .sort((a, b) => a.start - b.start)
    .flatMap(({ periodId, runId, start }) => {
      while ((timed[next]?.start ?? Infinity) < start) next++;
      // Before the first row is what a sheet has dropped for its age.
      if (next === 0 && timed[0]?.row.periodId !== periodId) return [];
      return { periodId, runId, neighbours: timed.slice(Math.max(0, next - 1), next + 1).map(({ row }) => row) };
    });
}

function correctionOf(old: StoredRecord, neighbours: DerivedRow[]): Correction | undefined {
  for (const { job, record, since } of neighbours) {
    if (!old.report || (since && since < old.id)) continue;
    const changes = changesBetween(JSON.parse(old.report) as Report, cleanReport(record));
    if (changes.length > 0 && changes.every(({ field }) => TIMES.includes(field)))
      return { recordId: old.id, job: job.name, period: periodOf(old), runId: old.runId, changes };
  }
  return undefined;
}

/**
 * With no run ID, a row whose start is corrected becomes another run. It is told from a second run in that the earlier row
 * has gone from the same sheet, and a newer one in its place differs only in its times.
 */
export async function findMovedStarts(
  rows: DerivedRow[],
  isSameSheet: (old: StoredRecord, job: Job) => boolean,
): Promise<Correction[]> {
  const found: Correction[] = [];
  for (const [job, own] of groupBy(rows, (row) => row.job)) {
    for (const some of chunks(await missingRuns(job, own), PERIODS_PER_SLICE)) {
      const records = await givingWay(() => recordsInPeriods(some.map(({ periodId }) => periodId)));
      const stored = groupBy(records, ({ periodId, runId }) => `${periodId} ${runId}`);
      for (const { periodId, runId, neighbours } of some) {
        const ofSheet = (stored.get(`${periodId} ${runId}`) ?? []).filter((old) => isSameSheet(old, job));
        found.push(...ofSheet.flatMap((old) => correctionOf(old, neighbours) ?? []));
      }
    }
  }
  return found;
}
