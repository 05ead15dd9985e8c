import { chunks, groupBy } from "@/lib/base/collections";
import { startInId } from "@/lib/connectors/sheet/derived-ids";
import { givingWay } from "@/lib/base/slices";
import type { Job } from "@/lib/core/jobs/job";
import { cleanReport } from "@/lib/core/records/clean-record";
import type { TracedRecord } from "@/lib/core/records/origin";
import { read } from "@/lib/platform/database/database";
import type { Correction } from "@/lib/protocol/imports";
import type { Report } from "@/lib/rules/decision/report";
import { periodOf } from "./find-corrections";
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

const PERIODS_AT_ONCE = 250;
const TIMES = ["startedAt", "lastSeenAt"];

/** The job's runs that were named by their start, and that the file no longer has. */
async function missingRuns(job: Job, rows: DerivedRow[]): Promise<MissingRun[]> {
  const inFile = new Set(rows.map(({ periodId, record }) => `${periodId} ${record.runId}`));
  const timed = rows
    .map((row) => ({ row, start: Date.parse(row.record.startedAt ?? "") }))
    .filter(({ start }) => !Number.isNaN(start))
    .sort((a, b) => a.start - b.start);
  if (timed.length === 0) return [];
  const runs = await read().run.findMany({
    where: { period: { jobId: job.id }, runId: { startsWith: "row-" } },
    select: { periodId: true, runId: true },
  });
  let next = 0;
  return runs
    .filter(({ periodId, runId }) => !inFile.has(`${periodId} ${runId}`))
    .map((run) => ({ ...run, start: startInId(run.runId) }))
    .filter(({ start }) => !Number.isNaN(start))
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
    for (const some of chunks(await givingWay(() => missingRuns(job, own)), PERIODS_AT_ONCE)) {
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
