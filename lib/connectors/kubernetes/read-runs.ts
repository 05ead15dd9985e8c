// One CronJob's new and changed runs, from its Jobs and from what was stored of them.
import type { PolledRecord } from "@/lib/core/sources/connector";
import type { AttemptEvidence } from "@/lib/protocol/attempts";
import { previousSlot } from "@/lib/rules/schedule/slots";
import { isCron, type Schedule } from "@/lib/rules/schedule/types";
import { attemptRecord, runIdOf, storedAttempt, type Attempt, type JobFacts } from "./attempt-record";
import type { Seen } from "./cursor";
import { isOpen, jobAttempts, removedJobAttempts } from "./job-attempts";
import { originOf, scheduledName, stemOf, type Origin } from "./origin";
import { inItsWords } from "./pod-starts";
import { lastSeenSuccess, unseenSuccess, unseenTimes } from "./removed-jobs";
import { conditionOf, hasEnded, type CronJob, type Job, type Pod } from "./replies";
import type { Settings } from "./settings";

const ASKED_AT_ONCE = 10;
/** How long a CronJob's status may still list a Job that has just been removed. */
const STATUS_LAG_MS = 120_000;

export interface Sight {
  settings: Settings;
  cronJob: CronJob;
  schedule: Schedule | null;
  jobs: Job[];
  /** Given for each Job that is not settled. */
  podsOf(job: Job): Pod[];
  seen: Seen | undefined;
  stored(runIds: string[]): Promise<Map<string, AttemptEvidence>>;
  now: number;
}

export function isSettled(job: Job, seen: Seen | undefined): boolean {
  const known = seen?.jobs[stemOf(job)];
  return known?.uid === job.metadata.uid && known.settled;
}

async function storedUnder({ stored }: Sight, stem: string): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (let from = 0; attempts.length === from; from += ASKED_AT_ONCE) {
    const runIds = Array.from({ length: ASKED_AT_ONCE }, (_, at) => runIdOf(stem, from + at));
    const found = await stored(runIds);
    attempts.push(...runIds.flatMap((runId) => found.get(runId) ?? []).map(storedAttempt));
  }
  return attempts;
}

const isUnfinished = ({ job, start }: Attempt): boolean => job.isActive || isOpen(start) || !!start.mayStartAgain;

/** Ends the attempts of a Job that has gone. `unseen` is for one of which nothing is stored. */
function afterRemoval(attempts: Attempt[], now: number, succeededAt?: number, unseen?: JobFacts): Attempt[] {
  const last = attempts.at(-1);
  const facts = last?.job ?? unseen;
  if (!facts || (last && !attempts.some(isUnfinished))) return attempts;
  const first = last ? attempts.findIndex(({ job }) => job.jobId === facts.jobId) : 0;
  const beganAt = last?.start.endedAt ?? facts.origin.scheduledAt ?? succeededAt ?? now;
  const starts = attempts.slice(first).map(({ start }) => start);
  const job = { ...facts, isActive: false, isRemoved: true };
  return [
    ...attempts.slice(0, first),
    ...removedJobAttempts(starts, beganAt, succeededAt, now).map((start) => ({ job, start })),
  ];
}

/** Its container works on the time at which it was made. With no cron schedule, it is a rerun only after a failure. */
function madeByHand(schedule: Schedule | null, at: number, stoppedRun: string | undefined): Origin {
  return isCron(schedule)
    ? { by: "hand", scheduledAt: previousSlot(schedule, at) ?? at }
    : { by: "hand", follows: stoppedRun };
}

function afterSight(sight: Sight, stored: Attempt[], found: Job, stoppedRun: string | undefined): Attempt[] {
  const { namespace, name, uid, creationTimestamp, deletionTimestamp } = found.metadata;
  // A Job that was deleted and made again under its name comes after the attempts of the first.
  const isOwn = ({ job }: Attempt): boolean => job.jobId === uid;
  const [own, others] = [
    stored.filter(isOwn),
    afterRemoval(
      stored.filter((each) => !isOwn(each)),
      sight.now,
    ),
  ];
  const said = originOf(found);
  const origin =
    own[0]?.job.origin ??
    (said.period || said.scheduledAt ? said : madeByHand(sight.schedule, creationTimestamp, stoppedRun));
  const failure = conditionOf(found, "Failed");
  const isActive = !hasEnded(found) && deletionTimestamp === undefined;
  const job = { namespace, name, jobId: uid, origin, isActive, failure: failure && inItsWords(failure) };
  const starts = jobAttempts(
    own.map(({ start }) => start),
    found,
    sight.podsOf(found),
    sight.now,
  );
  return [...others, ...starts.map((start) => ({ job, start }))];
}

export async function readRuns(sight: Sight): Promise<{ records: PolledRecord[]; seen: Seen }> {
  const { settings, cronJob, schedule, jobs, seen, now } = sight;
  const { namespace, name } = cronJob.metadata;
  const { active, lastScheduleTime, lastSuccessfulTime = 0 } = cronJob.status;
  const records: PolledRecord[] = [];
  const { times, backlog } = unseenTimes(cronJob, jobs, schedule, seen, now);
  const next: Seen = {
    ...seen,
    backlog,
    readAt: now,
    jobs: {},
    startedFor: Math.max(seen?.startedFor ?? 0, lastScheduleTime ?? 0),
    succeededAt: Math.max(lastSeenSuccess(jobs, seen), lastSuccessfulTime),
  };
  function tell(stem: string, attempts: Attempt[]): void {
    for (const [at, attempt] of attempts.entries())
      records.push(attemptRecord(settings, attempt, runIdOf(stem, at), at > 0 ? runIdOf(stem, at - 1) : undefined));
    const last = records.at(-1);
    next.stoppedRun = last?.status === "succeeded" ? undefined : last?.runId;
  }

  const present = new Map(jobs.map((job) => [stemOf(job), job]));
  // How such a Job ended is about to show in the CronJob's status.
  const isStillListed = (stem: string): boolean => active.some((job) => job.name === stem);
  const removed: { stem: string; stored: Attempt[]; unseen?: JobFacts }[] = [];
  const addRemoved = async (stem: string, origin?: Origin): Promise<void> => {
    if (removed.some((each) => each.stem === stem)) return;
    const unseen = origin && { namespace, name: stem, origin, isActive: false };
    removed.push({ stem, stored: await storedUnder(sight, stem), unseen });
  };
  for (const [stem, known] of Object.entries(seen?.jobs ?? {})) {
    if (known.settled || present.has(stem)) continue;
    if (isStillListed(stem)) next.jobs[stem] = known;
    else await addRemoved(stem);
  }
  for (const scheduledAt of times) {
    const stem = scheduledName(name, scheduledAt);
    if (isStillListed(stem) && now - scheduledAt < STATUS_LAG_MS) next.startedFor = seen?.startedFor;
    else if (!(stem in next.jobs)) await addRemoved(stem, { by: "schedule", scheduledAt });
  }

  const succeededAt = unseenSuccess(cronJob, jobs, seen);
  const candidates = removed.filter(({ stored, unseen }) => {
    const { by, scheduledAt = 0 } = stored[0]?.job.origin ?? unseen?.origin ?? { by: "hand" };
    return by !== "resume" && scheduledAt <= (succeededAt ?? 0);
  });
  if (seen && succeededAt && candidates.length === 0) {
    await addRemoved(`${name}.${succeededAt / 1000}`, madeByHand(schedule, succeededAt, seen.stoppedRun));
    candidates.push(...removed.slice(-1));
  }
  for (const each of removed) {
    // Where several have gone, nothing shows which of them succeeded.
    const isTheSuccess = candidates.length === 1 && candidates[0] === each;
    tell(each.stem, afterRemoval(each.stored, now, isTheSuccess ? succeededAt : undefined, each.unseen));
  }

  for (const job of jobs.toSorted((a, b) => a.metadata.creationTimestamp - b.metadata.creationTimestamp)) {
    const stem = stemOf(job);
    const attempts = isSettled(job, seen)
      ? []
      : afterSight(sight, await storedUnder(sight, stem), job, next.stoppedRun);
    if (attempts.length > 0) tell(stem, attempts);
    next.jobs[stem] = { uid: job.metadata.uid, settled: hasEnded(job) && !attempts.some(isUnfinished) };
  }
  return { records, seen: next };
}
