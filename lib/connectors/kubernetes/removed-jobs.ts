// A history limit, a TTL or a person can remove a Job between two readings. Its CronJob's status still tells of it.
import { previousSlot } from "@/lib/rules/schedule/slots";
import { isCron, type Schedule } from "@/lib/rules/schedule/types";
import type { Seen } from "./cursor";
import { originOf } from "./origin";
import { conditionOf, type CronJob, type Job } from "./replies";

/** For one CronJob in one reading, as after a long outage of ours. The next readings take the rest. */
const MOST_TIMES = 1000;

function mayHaveBeenRemoved({ spec }: CronJob, jobs: Job[], slot: number, now: number): boolean {
  const newer = (ending: string): number =>
    jobs.filter((job) => job.metadata.creationTimestamp > slot && conditionOf(job, ending)).length;
  return (
    spec.concurrencyPolicy === "Replace" ||
    slot + (spec.jobTemplate.spec.ttlSecondsAfterFinished ?? Infinity) * 1000 <= now ||
    newer("Complete") >= spec.successfulJobsHistoryLimit ||
    newer("Failed") >= spec.failedJobsHistoryLimit
  );
}

/**
 * The scheduled times that have no Job, and for which Kubernetes started one or may have, oldest first. Its status names
 * only the last. A time that the last reading saw pass for good was really missed, and is left out.
 */
export function unseenTimes(
  cronJob: CronJob,
  jobs: Job[],
  schedule: Schedule | null,
  seen: Seen | undefined,
  now: number,
): { times: number[]; backlog: Seen["backlog"] } {
  const { lastScheduleTime: last = 0 } = cronJob.status;
  const isNew = last > (seen?.startedFor ?? 0);
  const times = isNew ? [last] : [];
  const backlog: Seen["backlog"] = [];
  if (seen && isCron(schedule)) {
    const walk = ([from, to]: [number, number], mayHaveRun: (slot: number) => boolean): void => {
      for (
        let slot = previousSlot(schedule, to);
        slot !== null && slot >= from;
        slot = previousSlot(schedule, slot - 1)
      ) {
        if (times.length >= MOST_TIMES) return void backlog.push([from, slot]);
        if (mayHaveRun(slot)) times.push(slot);
      }
    };
    const deadlineMs = (cronJob.spec.startingDeadlineSeconds ?? Infinity) * 1000;
    const from = Math.max(
      (seen.startedFor ?? 0) + 1,
      previousSlot(schedule, seen.readAt) ?? 0,
      seen.readAt - deadlineMs,
      cronJob.metadata.creationTimestamp,
    );
    if (isNew) walk([from, last - 1], (slot) => slot > seen.readAt || mayHaveBeenRemoved(cronJob, jobs, slot, now));
    for (const range of seen.backlog ?? []) walk(range, () => true);
  }
  const present = new Set(
    jobs.map(originOf).flatMap(({ by, scheduledAt }) => (by === "schedule" ? [scheduledAt] : [])),
  );
  return {
    times: times.filter((time) => !present.has(time)).reverse(),
    backlog: backlog.length > 0 ? backlog : undefined,
  };
}

/** When the last success that has been seen was. The CronJob does not count a resume's Job. */
export function lastSeenSuccess(jobs: Job[], seen: Seen | undefined): number {
  const counted = jobs.filter((job) => originOf(job).by !== "resume");
  return counted.reduce((last, { status }) => Math.max(last, status.completionTime ?? 0), seen?.succeededAt ?? 0);
}

/** When a Job succeeded that is no longer there, if one has. */
export function unseenSuccess({ status }: CronJob, jobs: Job[], seen: Seen | undefined): number | undefined {
  return (status.lastSuccessfulTime ?? 0) > lastSeenSuccess(jobs, seen) ? status.lastSuccessfulTime : undefined;
}
