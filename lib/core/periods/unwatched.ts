import type { Job } from "@/lib/core/jobs/job";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
import type { UnwatchedSpan } from "@/lib/protocol/health";
import { spanOf } from "./spans";

/** The times when no server was watching that overlap `from` to `to`: whole, and oldest first. */
export async function unwatchedSpans(from: Date, to: Date): Promise<UnwatchedSpan[]> {
  const rows = await query<{ beganAt: Date; endedAt: Date }>(
    `SELECT "beganAt", "endedAt" FROM "UnwatchedSpan" WHERE "endedAt" >= ? AND "beganAt" <= ? ORDER BY "endedAt"`,
    from,
    to,
  );
  return rows.map(({ beganAt, endedAt }) => ({ from: beganAt.toISOString(), to: endedAt.toISOString() }));
}

interface JobsPeriod {
  job: Job;
  row: PeriodRecord;
}

/** When a record would have had to arrive: at the slot, or, for a start that is missing, by the end of its grace. */
function windowOf({ job, row }: JobsPeriod): [from: number, to: number] | null {
  // A source is read again after the gap, so none of its records was lost in it.
  if (!row.dueAt || row.state === "paused" || job.sourceId) return null;
  const slot = row.dueAt.getTime();
  return [spanOf(row)?.from ?? slot, row.state === "not_started" ? slot + job.definition.graceSeconds * 1000 : slot];
}

/** For each period, the span in which it was due with no server watching, if any. One query for all. */
export async function unwatchedOf(periods: JobsPeriod[]): Promise<(UnwatchedSpan | null)[]> {
  const windows = periods.map(windowOf);
  const times = windows.flatMap((window) => window ?? []);
  const spans =
    times.length > 0 ? await unwatchedSpans(new Date(Math.min(...times)), new Date(Math.max(...times))) : [];
  return windows.map(
    (window) =>
      (window && spans.find(({ from, to }) => Date.parse(from) < window[1] && window[0] <= Date.parse(to))) ?? null,
  );
}
