import { mustGet } from "@/lib/collections";
import type { Period as PeriodRecord } from "@/lib/db/driver";
import type { Reason, State } from "@/lib/decision/types";
import { jobsById } from "@/lib/jobs/find-job";
import { type Job, timeZoneOf } from "@/lib/jobs/job";
import type { Summary } from "./cache-columns";
import { unwatchedOf } from "./unwatched";
import type { PeriodRow } from "./views";

export function periodRow(job: Job, row: PeriodRecord): PeriodRow {
  const { stages, external, owner, stopReason, durationSeconds } = JSON.parse(row.summary) as Summary;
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
    durationSeconds,
    owner: row.owner ?? owner,
    taken: row.ownerId !== null,
  };
}

export async function periodRows(rows: PeriodRecord[]): Promise<PeriodRow[]> {
  const jobs = await jobsById(rows.map((row) => row.jobId));
  const periods = rows.map((row) => ({ job: mustGet(jobs, row.jobId), row }));
  const spans = await unwatchedOf(periods);
  return periods.map(({ job, row }, index) => ({ ...periodRow(job, row), unwatched: spans[index] ?? undefined }));
}
