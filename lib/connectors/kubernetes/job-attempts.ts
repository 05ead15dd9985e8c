// Kubernetes forgets Pods and restarts, so a Job's attempts are those that were stored, brought up to date by what it
// shows now. An attempt keeps its place in the list, which is its run ID, and none is ever taken out.
import { MOST_UNSEEN, inItsWords, podStarts, type Start } from "./pod-starts";
import { conditionOf, hasEnded, type Job, type Pod } from "./replies";
import { say } from "./say";
import { sharedStarts, sharesWork } from "./shared-starts";

/** As long as a start may be late by default. A Pod that waits for longer is a stop, and does not show as running. */
const WAIT_MINUTES = 5;
/** The `restart` of the attempt that stands for such a wait. If the Pod starts after all, that is another attempt. */
const LONG_WAIT = -1;

export const isOpen = ({ state }: Start): boolean => state === "waiting" || state === "running";

const unseen = (startedAt: number): Start => ({ restart: 0, state: "waiting", startedAt, logs: [], parts: [] });

function lost(start: Start, reason: Start["reason"]): Start {
  const parts = start.parts.map((part) =>
    part.tone === "running" ? { ...part, state: "Unknown", tone: "idle" as const } : part,
  );
  return { ...start, state: "unknown", inDoubt: true, mayStartAgain: undefined, reason, parts };
}

function update(known: Start, seen: Start): Start {
  // What has ended stays as it was told, unless it had only gone out of sight.
  if (!isOpen(known) && !(known.inDoubt && !seen.inDoubt)) return { ...known, mayStartAgain: seen.mayStartAgain };
  const hadBegun = known.state === "running" && (seen.state === "waiting" || seen.state === "not_started");
  const state = hadBegun ? (isOpen(seen) ? "running" : "failed") : seen.state;
  return { ...seen, state, startedAt: known.startedAt };
}

function take(attempts: Start[], seen: Start, now: number): void {
  const find = (restart: number): number =>
    attempts.findIndex((each) => each.podId === seen.podId && each.restart === restart);
  const [same, wait] = [find(seen.restart), find(LONG_WAIT)];
  const waited = attempts[wait];
  if (waited && same < 0) {
    attempts[wait] = { ...waited, mayStartAgain: seen.state === "waiting" || undefined };
    if (seen.state === "waiting" || seen.state === "not_started") return;
  }
  // The Job's first attempt is there before its first Pod.
  const at = same >= 0 ? same : attempts.findIndex(({ podId, state }) => !podId && state === "waiting");
  const known = attempts[at];
  let next = known ? update(known, seen) : seen;
  if (next.state === "waiting" && now - seen.startedAt > WAIT_MINUTES * 60_000) {
    const reason = say("waitsTooLong", { minutes: WAIT_MINUTES, cause: next.reason ?? say("noPodYet") });
    next = { ...next, restart: LONG_WAIT, state: "not_started", mayStartAgain: true, reason };
  }
  attempts[known ? at : attempts.length] = next;
}

/** A Pod that was to start again may have done so before it was removed. */
function loseRemovedPods(attempts: Start[], isThere: (podId?: string) => boolean, now: number): void {
  for (const [at, known] of [...attempts.entries()]) {
    if (isThere(known.podId)) continue;
    if (isOpen(known)) attempts[at] = lost(known, say("podRemoved"));
    else if (known.mayStartAgain) {
      attempts[at] = { ...known, mayStartAgain: undefined };
      const { podId, node, restart } = known;
      attempts.push(lost({ ...unseen(now), podId, node, restart: restart + 1 }, say("podRemovedWaiting")));
    }
  }
}

/** The Job counts its Pods, also those that came and went between two readings. */
function addUncounted(attempts: Start[], job: Job, starts: Start[]): void {
  const nameless = attempts.filter(({ podId, inDoubt }) => !podId && inDoubt).length;
  const named = new Set([...attempts, ...starts].flatMap(({ podId }) => podId ?? []));
  const missing = Math.min(job.status.failed + job.status.succeeded - named.size, MOST_UNSEEN) - nameless;
  for (let added = 0; added < missing; added++) {
    const first = attempts.findIndex(({ podId, state }) => !podId && state === "waiting");
    const start = attempts[first] ?? unseen(job.metadata.creationTimestamp);
    attempts[first < 0 ? attempts.length : first] = lost({ ...start, restart: nameless + added }, say("podNeverSeen"));
  }
}

function markSuccess(attempts: Start[], endedAt: number | undefined): void {
  const at = attempts.findLastIndex(({ inDoubt }) => inDoubt);
  const last = attempts[at];
  if (last && !attempts.some(({ state }) => state === "succeeded"))
    attempts[at] = { ...last, state: "succeeded", endedAt, reason: undefined };
}

/** Only the Job says whether the work succeeded. A Pod's exit with 0 does not. */
function applyJobsWord(attempts: Start[], job: Job): void {
  if (conditionOf(job, "Complete")) markSuccess(attempts, job.status.completionTime);
  const failure = conditionOf(job, "Failed");
  const failedPods = new Set(
    attempts.filter(({ state }) => state === "failed" || state === "unknown").map((each) => each.podId ?? each),
  );
  const areCounted = job.status.failed >= failedPods.size;
  for (const [at, attempt] of attempts.entries()) {
    const { state, podId, inDoubt } = attempt;
    const jobFailed = failure && say("jobFailed", { cause: inItsWords(failure) });
    const endedAt = attempt.endedAt ?? failure?.lastTransitionTime;
    if (jobFailed && state === "waiting" && !podId)
      attempts[at] = { ...attempt, state: "not_started", reason: jobFailed, endedAt };
    else if (jobFailed && (state === "succeeded" || (inDoubt && at === attempts.length - 1)))
      attempts[at] = { ...attempt, state: "failed", reason: jobFailed, endedAt };
    else if (state === "unknown" && inDoubt && (failure || areCounted)) attempts[at] = { ...attempt, state: "failed" };
  }
}

/** Runs are sorted by their starts, and Kubernetes gives whole seconds. */
function withTimes(attempts: Start[], now: number): Start[] {
  let earliest = 0;
  return attempts.map((attempt) => {
    const startedAt = Math.max(attempt.startedAt, earliest);
    earliest = startedAt + 1;
    return {
      ...attempt,
      startedAt,
      endedAt: isOpen(attempt) ? undefined : Math.max(startedAt, attempt.endedAt ?? now),
    };
  });
}

export function jobAttempts(stored: Start[], job: Job, pods: Pod[], now: number): Start[] {
  const attempts = [...stored];
  if (sharesWork(job)) {
    for (const start of sharedStarts(job, pods, now)) take(attempts, start, now);
    return withTimes(attempts, now);
  }
  const starts = pods
    .toSorted((a, b) => a.metadata.creationTimestamp - b.metadata.creationTimestamp)
    .flatMap((pod) => podStarts(pod, now));
  loseRemovedPods(attempts, (podId) => !podId || starts.some((start) => start.podId === podId), now);
  addUncounted(attempts, job, starts);
  for (const start of starts) take(attempts, start, now);
  if (starts.length === 0 && attempts.every(({ podId, inDoubt }) => !podId && !inDoubt)) {
    const reason = job.spec.suspend ? say("jobSuspended") : undefined;
    take(attempts, { ...unseen(job.metadata.creationTimestamp), reason }, hasEnded(job) ? 0 : now);
  }
  applyJobsWord(attempts, job);
  // A wait for the Job's first Pod is over once there is one, or the Job has ended.
  const isOver = attempts.length > 1 || hasEnded(job);
  return withTimes(
    attempts.map((each) => (!each.podId && isOver ? { ...each, mayStartAgain: undefined } : each)),
    now,
  );
}

/** For a Job that has gone before its end was read. `succeededAt` is given where its CronJob shows a success. */
export function removedJobAttempts(
  stored: Start[],
  beganAt: number,
  succeededAt: number | undefined,
  now: number,
): Start[] {
  const reason = say(stored.length > 0 ? "jobRemoved" : "jobNeverSeen");
  const attempts = stored.map((each) => (isOpen(each) ? lost(each, reason) : { ...each, mayStartAgain: undefined }));
  // It may have made another attempt meanwhile.
  if (!stored.some((each) => isOpen(each) || each.state === "succeeded")) attempts.push(lost(unseen(beganAt), reason));
  if (succeededAt !== undefined) markSuccess(attempts, succeededAt);
  return withTimes(attempts, now);
}
