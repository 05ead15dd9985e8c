import type { Statement } from "@/lib/base/statement";
import type { Poll, PolledRecord } from "@/lib/core/sources/connector";
import { read } from "@/lib/platform/database/database";
import { previousSlot } from "@/lib/rules/schedule/slots";
import type { CronSchedule } from "@/lib/rules/schedule/types";
import { NotFound, type Api } from "./api";
import { createdAt, findRun, isWatched, lastScheduledRuns, newestRuns, type WorkflowAddress } from "./find-runs";
import { fileAt } from "./find-workflows";
import { LOOK_BACK_MS, placeScheduledRun } from "./place-run";
import { readAttempt, runIdOf, vanishedAttempt, type Evidence } from "./read-attempt";
import { jobReply, runReply, type Run, type RunJob, type Workflow } from "./replies";
import { RERUN_WINDOW_MS } from "./reruns";
import { say } from "./say";
import { scheduleOf } from "./schedule-of";
import { isOver } from "./stage-states";
import type { WorkflowFile } from "./workflow-file";

const HISTORY_RUNS = 3;
const MOST_RECENT = 600;
/** A running job's steps change all the time, and each look at them would count against the rate limit. */
const RUNNING_JOBS_FRESH_MS = 120_000;

/** Where a run belongs. With none of the first three, it is a period of its own. */
interface Place {
  slot?: number;
  /** The scheduled run whose period it has, where there is no schedule to name one. */
  joins?: string;
  orderId?: string;
  rival?: number;
}

interface RecentRun extends Place {
  id: number;
  createdAt: number;
  isScheduled: boolean;
  hasSucceeded: boolean;
}

/** What is kept of a workflow's runs from one reading to the next. */
export interface RunsSeen {
  since: number;
  /** The workflow's state and cron lines, and since when they have been so. No run is for a time before that. */
  firing: { as: string; since: number };
  /** The ID of the newest run of any event, or 0. */
  newest: number;
  /** Every run that was made from then on is in `recent`. */
  recentFrom: number;
  recent: RecentRun[];
  /** The attempts that have not ended. */
  open: [run: number, attempt: number][];
}

export interface WorkflowReading {
  api: Api;
  address: WorkflowAddress;
  workflow: Workflow;
  defaultBranch: string;
  /** As it is on the default branch. */
  file: WorkflowFile;
  stored: (runIds: string[]) => ReturnType<Poll<unknown, unknown>["stored"]>;
  now: number;
}

const ownPeriod = ({ run_number }: Run): string => `#${run_number}`;

/** A run that we started shows its resume request in its title. */
async function requestIn({ display_title }: Run): Promise<string | undefined> {
  const ids = display_title.match(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g);
  return ids ? (await read().order.findFirst({ where: { id: { in: ids } }, select: { id: true } }))?.id : undefined;
}

/** A run by hand makes up for the latest scheduled time while that has no success. Otherwise it is extra work. */
function placeByHand(run: Run, schedule: CronSchedule | null, { recent, since }: RunsSeen): Place {
  const slot = (schedule && previousSlot(schedule, createdAt(run))) ?? undefined;
  const joins = schedule ? undefined : recent.findLast(({ isScheduled }) => isScheduled)?.joins;
  const there = recent.filter((each) => (slot ?? joins) && each.slot === slot && each.joins === joins);
  const isExpected = there.length > 0 || (slot ?? 0) >= since;
  return isExpected && !there.some(({ hasSucceeded }) => hasSucceeded) ? { slot, joins } : {};
}

async function placeOf(run: Run, file: WorkflowFile, seen: RunsSeen, now: number): Promise<Place> {
  const { schedule } = scheduleOf(file.crons, now);
  if (run.event !== "schedule") {
    const orderId = await requestIn(run);
    return orderId ? { orderId } : createdAt(run) < seen.recentFrom ? {} : placeByHand(run, schedule, seen);
  }
  // Only a scheduled run takes a time up: after one by hand, it is a real second start.
  const others = createdAt(run) < seen.recentFrom ? [] : seen.recent.filter(({ isScheduled }) => isScheduled);
  const taken = new Set(others.flatMap(({ slot }) => slot ?? []));
  const notBefore = createdAt(run) < seen.firing.since ? 0 : seen.firing.since;
  return (schedule && placeScheduledRun(schedule, createdAt(run), taken, notBefore)) ?? { joins: ownPeriod(run) };
}

function doubtAbout(
  run: Run,
  { slot, joins }: Place,
  file: WorkflowFile | null,
  branch: string,
): Statement | undefined {
  if (run.event === "schedule" || !(slot ?? joins)) return undefined;
  if (run.head_branch !== branch) return say("otherBranch", { branch: run.head_branch ?? "" });
  return file?.variesByHand === false ? undefined : say("mayDifferByHand");
}

/** A run that GitHub could not start may have no list at all. Without jobs it is never taken for a success. */
function jobsOf(api: Api, attemptPath: string, run: Run): Promise<RunJob[]> {
  const freshMs = isOver(run) ? 0 : RUNNING_JOBS_FRESH_MS;
  return api.list(`${attemptPath}/jobs`, "jobs", jobReply, freshMs).catch((error: unknown) => {
    if (error instanceof NotFound) return [];
    throw error;
  });
}

/** A record for each of the run's attempts that is not stored as ended. */
async function recordsOf(
  reading: WorkflowReading,
  run: Run,
  placeBy: (file: WorkflowFile) => Promise<Place>,
): Promise<(PolledRecord & { evidence: Evidence })[]> {
  const { api, address, now } = reading;
  const attempts = Array.from({ length: run.run_attempt }, (_, at) => at + 1);
  const stored = await reading.stored(attempts.map((attempt) => runIdOf(run.id, attempt)));
  const unread = attempts.filter((each) => !(stored.get(runIdOf(run.id, each)) as Evidence | undefined)?.ref.hasEnded);
  if (unread.length === 0) return [];

  const file = await fileAt(api, address.repository, reading.workflow.path, run.head_sha);
  const place = await placeBy(file?.jobs ? file : reading.file);
  const { slot, joins, orderId, rival } = place;
  const inUtc = (time: number): string => new Date(time).toISOString().slice(0, 16).replace("T", " ");
  const records = [];
  for (const attempt of unread) {
    const path = `/repos/${address.repository}/actions/runs/${run.id}/attempts/${attempt}`;
    const { created_at, html_url } = run;
    const own = attempt === run.run_attempt ? run : { ...(await api.get(path, runReply)), created_at, html_url };
    const record = readAttempt(
      {
        run: own,
        jobs: await jobsOf(api, path, own),
        stages: file?.jobs ?? null,
        doubt: doubtAbout(run, place, file, reading.defaultBranch),
        notes: rival && attempt === 1 ? [say("mayBeForOther", { time: inUtc(rival) })] : [],
      },
      now,
    );
    const scheduledAt = slot ? new Date(slot).toISOString() : undefined;
    const first = orderId ? { orderId } : { scheduledAt, period: joins ?? ownPeriod(run) };
    records.push({ ...record, ...(attempt === 1 ? first : { follows: runIdOf(run.id, attempt - 1) }) });
  }
  return records;
}

/** Keeps what placing the next runs can depend on. */
function trimmed(seen: RunsSeen): RunsSeen {
  const from = (seen.recent.findLast(({ isScheduled }) => isScheduled)?.createdAt ?? 0) - LOOK_BACK_MS;
  const recent = seen.recent.filter((each) => each.createdAt >= from).slice(-MOST_RECENT);
  const dropped = seen.recent.filter((each) => !recent.includes(each));
  return { ...seen, recent, recentFrom: Math.max(seen.recentFrom, ...dropped.map((each) => each.createdAt + 1)) };
}

/**
 * The records of what has changed since `before`, among the newest runs and the `older` ones that a search has found.
 * `needsSearch` says that some runs which can be rerun are not among the newest.
 */
export async function readRuns(
  reading: WorkflowReading,
  before: RunsSeen | undefined,
  older: Run[],
): Promise<{ records: PolledRecord[]; seen: RunsSeen; needsSearch: boolean }> {
  const { api, address, now } = reading;
  const { runs: newest, hasMore } = await newestRuns(api, address, before?.newest);
  const listedFrom = hasMore ? Math.min(...newest.map(createdAt)) : 0;
  const firingAs = JSON.stringify([reading.workflow.state, reading.file.crons]);
  const hasFired = hasMore || newest.some(({ event }) => event === "schedule");
  const firing =
    before?.firing.as === firingAs ? before.firing : { as: firingAs, since: !before && hasFired ? 0 : now };
  const start = { since: now, newest: 0, recentFrom: listedFrom, recent: [], open: [] };
  const seen: RunsSeen = { ...(structuredClone(before) ?? start), firing };
  const isCrowdedOut = !before && hasMore && !newest.some(({ event }) => event === "schedule");
  const found = isCrowdedOut ? await lastScheduledRuns(api, address, HISTORY_RUNS) : [];
  const runs = new Map([...older, ...found, ...newest].filter(isWatched).map((run) => [run.id, run]));

  const records: PolledRecord[] = [];
  const wasOpen = new Map(seen.open);
  for (const [id, attempt] of seen.open.splice(0)) {
    const run = newest.find((each) => each.id === id) ?? (await findRun(api, address.repository, id));
    if (run) runs.set(id, run);
    else {
      const [last] = (await reading.stored([runIdOf(id, attempt)])).values();
      if (last) records.push(vanishedAttempt(last as Evidence));
      runs.delete(id);
    }
  }

  const inOrder = [...runs.values()].sort((a, b) => createdAt(a) - createdAt(b) || a.id - b.id);
  const history = inOrder.filter((run) => createdAt(run) > now - RERUN_WINDOW_MS).slice(-HISTORY_RUNS);
  for (const run of inOrder) {
    let known = seen.recent.find(({ id }) => id === run.id);
    const isNew = !known && createdAt(run) >= seen.recentFrom;
    const placeBy = async (file: WorkflowFile): Promise<Place> => {
      if (known) return known;
      const facts = { id: run.id, createdAt: createdAt(run), isScheduled: run.event === "schedule" };
      known = { ...facts, hasSucceeded: false, ...(await placeOf(run, file, seen, now)) };
      if (isNew) seen.recent.push(known);
      return known;
    };
    const isRerun = run.run_attempt > 1 && Date.parse(run.run_started_at) >= seen.since - 1000;
    if (!isOver(run) || wasOpen.has(run.id) || isRerun || (before ? isNew : history.includes(run))) {
      const read = await recordsOf(reading, run, placeBy);
      records.push(...read);
      if (read.some(({ evidence }) => !evidence.ref.hasEnded)) seen.open.push([run.id, run.run_attempt]);
    }
    if (isNew) await placeBy(reading.file);
    if (known) known.hasSucceeded = run.conclusion === "success";
  }
  seen.newest = Math.max(0, ...newest.map(({ id }) => id));
  return { records, seen: trimmed(seen), needsSearch: listedFrom > now - RERUN_WINDOW_MS };
}
