import { mustGet } from "@/lib/base/collections";
import { timeZoneOf, type Job } from "@/lib/core/jobs/job";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import type { PeriodRow } from "@/lib/protocol/periods";
import type { Reason, State } from "@/lib/rules/decision/types";
import { summaryOf } from "./stored-summary";
import { judgeOutdatedRows } from "./judge-again";
import { spanView } from "./spans";
import { unwatchedOf } from "./unwatched";

export function periodRow(job: Job, row: PeriodRecord): PeriodRow {
  const { stages, external, owner, stopReason, stopStatement, durationSeconds, items = [] } = summaryOf(row);
  return {
    job: job.name,
    period: row.name,
    state: row.state as State,
    reason: row.reason as Reason,
    version: row.version,
    timeZone: timeZoneOf(job),
    jobConfirmed: job.confirmed,
    urgent: job.definition.urgent,
    at: row.sortAt.toISOString(),
    since: row.since.toISOString(),
    mayHaveWritten: row.mayHaveWritten,
    stages,
    external,
    stopReason,
    stopStatement,
    durationSeconds,
    items,
    owner: row.owner ?? owner,
    taken: row.ownerId !== null,
    span: spanView(row),
  };
}

export async function periodRows(rows: PeriodRecord[]): Promise<PeriodRow[]> {
  const jobs = await jobsById(rows.map((row) => row.jobId));
  await judgeOutdatedRows(jobs, rows);
  const periods = rows.map((row) => ({ job: mustGet(jobs, row.jobId), row }));
  const spans = await unwatchedOf(periods);
  return periods.map(({ job, row }, index) => ({ ...periodRow(job, row), unwatched: spans[index] ?? undefined }));
}
