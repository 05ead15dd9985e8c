import type { HermesSchedule, PendingRetry } from "@/lib/protocol/hermes/sync-schema";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { inferSlot } from "@/lib/rules/schedule/periods";
import type { ListedJob } from "./read-jobs";
import type { LedgerRow } from "./read-ledger";

/** Hermes reruns an attempt that could reach no model, after each of these waits. */
const WAITS_MS = [300_000, 900_000, 1_800_000];
/** It plans the rerun just before it writes the attempt's end. */
const PLANNING_MS = 5000;
/** Its ticker moves the next start on, and only then adds the rerun's row. */
const TICK_MS = 120_000;

/** Whether the schedule may have a start of its own in so short a time, for which the minute and the hour are enough. */
function mayStartBetween(schedule: HermesSchedule, timeZone: string, from: number, to: number): boolean {
  if (schedule.kind === "interval") return schedule.minutes * 60_000 <= to - from + PLANNING_MS;
  if (schedule.kind !== "cron") return true;
  const daily = { cron: `${schedule.expr.trim().split(/\s+/, 2).join(" ")} * * *`, timeZone };
  return scheduleErrors(daily, { unit: "slot", offset: 0 }, to).length > 0 || (inferSlot(daily, to, 0) ?? 0) > from;
}

/** The ledger does not mark a rerun. It is a start that was due just one wait after a failure, and is not the schedule's. */
function markPastReruns(rows: LedgerRow[], schedule: HermesSchedule, timeZone: string): void {
  let reruns = 0;
  rows.forEach(({ attempt }, at) => {
    const before = rows[at - 1];
    const failedAt = before?.attempt.status === "failed" ? (before.finished?.at ?? NaN) : NaN;
    const dueAt = Date.parse(attempt.scheduledAt ?? "");
    const afterWait = Math.abs(dueAt - failedAt - (WAITS_MS[reruns] ?? NaN)) <= PLANNING_MS;
    if (before && afterWait && !mayStartBetween(schedule, timeZone, failedAt, dueAt)) {
      attempt.retryOf = before.attempt.id;
      before.attempt.reachedNoModel = true;
      reruns += 1;
    } else reruns = 0;
  });
}

/** Marks the reruns in one job's rows, and gives the one that is still to come. */
export function findReruns(
  { job, plannedRerun, lastRunAt }: ListedJob,
  rows: LedgerRow[],
  timeZone: string,
  now: number,
): PendingRetry | undefined {
  if (job.schedule) markPastReruns(rows, job.schedule, timeZone);
  const last = rows.at(-1);
  if (!plannedRerun || last?.attempt.status !== "failed") return undefined;
  const { at, reachedNoModel } = plannedRerun;
  // The note is of an earlier failure, or of one that came after the ledger was read.
  if (last.claimed.at >= at || (lastRunAt ?? 0) > (last.finished?.at ?? Infinity) + PLANNING_MS) return undefined;
  if (reachedNoModel) last.attempt.reachedNoModel = true;
  const stands = Date.parse(job.nextRunAt ?? "") === at || now < at + TICK_MS;
  return stands && job.schedule && !job.paused ? { of: last.attempt.id, at: new Date(at).toISOString() } : undefined;
}
