// A try that a person has marked as success or as skipped looks like one that ended so by itself. Airflow's audit log
// tells of such a request, and its lists tell which task instances have been changed since.
import { withDownstream, withUpstream } from "@/lib/rules/decision/stage-graph";
import { AUDIT_LOG, Unreadable, readList, runPath, type Access } from "./api";
import { isoOf } from "./attempt-parts";
import { readLog } from "./last-lines";
import { TEARDOWN_RULE } from "./left-to-do";
import { keyOf, keyOfTry, type Snapshot } from "./read-run";
import { auditReply, instanceReply, type AuditEntry } from "./replies";

type ReadTry = Snapshot["tries"][number];

const MARK_EVENTS = ["patch_task_instance", "patch_dag_run"];
/** A request is logged when it begins, and a try that it breaks off ends within this time. */
const REQUEST_MS = 60_000;
/** A worker's own report of a try's end is stored within this time, unless something holds it up. */
const REPORT_MS = 10_000;
const MOST_PROBES = 3;
const MOST_LOGS = 10;
const FAILURE_LINE = /^(Task failed with exception|Process terminated by signal)/;
const WAITING_LINE = /^Rescheduling task/;

const looksGood = ({ state }: { state?: string | null }): boolean =>
  state === "succeeded" || state === "success" || state === "skipped";

async function readRequests(access: Access, { run }: Snapshot, since: number): Promise<AuditEntry[]> {
  // Of the whole DAG, since one request can also mark its past and future runs.
  const query = { dag_id: run.dag_id, included_events: MARK_EVENTS, after: isoOf(since), order_by: "event_log_id" };
  const list = { path: AUDIT_LOG, field: "event_logs", item: auditReply, query };
  return readList(access, list, ({ event_log_id: id }) => String(id));
}

async function changedSince(access: Access, { run }: Snapshot, time: number, more = {}): Promise<Set<string>> {
  const query = { updated_at_gte: isoOf(time), ...more };
  const list = { path: `${runPath(run)}/taskInstances`, field: "task_instances", item: instanceReply, query };
  return new Set((await readList(access, list, keyOf)).map(keyOf));
}

/** Whether the request asked for a mark that reaches this try. It leaves alone one that had that state already. */
function reaches({ shape: { tasks }, run, tries }: Snapshot, request: AuditEntry, each: ReadTry): boolean {
  const { when, run_id: runId, task_id: taskId, extra: asked } = request;
  const state = asked.new_state ?? asked.state;
  if (state ? !looksGood({ state: state.toLowerCase() }) : "note" in asked) return false;
  if (runId !== run.dag_run_id && !asked.include_past && !asked.include_future) return false;
  const next = tries.find((other) => keyOfTry(other) === keyOfTry(each) && other.number > each.number);
  const endedAt = each.endedAt ?? when;
  if (when < each.beganAt || when >= (next?.beganAt ?? Infinity) || endedAt > when + REQUEST_MS) return false;
  // The mark of a whole run lets a tear-down task finish.
  if (!taskId) return endedAt < when || !tasks.some(({ name, rule }) => name === each.taskId && rule === TEARDOWN_RULE);
  if (taskId === each.taskId) return (asked.map_index ?? each.index) === each.index;
  return (
    (!!asked.include_downstream && withDownstream(tasks, [taskId]).includes(each.taskId)) ||
    (!!asked.include_upstream && withUpstream(tasks, [taskId]).includes(each.taskId))
  );
}

/** The scheduler also changes an instance when its worker exits. A task that waited for its success speaks for it. */
function hadSucceeded({ shape: { tasks }, tries }: Snapshot, each: ReadTry, before: number): boolean {
  const waiting = new Set(
    tasks.filter(({ needs, rule }) => !rule && needs.includes(each.taskId)).map(({ name }) => name),
  );
  return tries.some(
    ({ taskId, index, beganAt }) =>
      waiting.has(taskId) &&
      (each.index < 0 || index < 0 || index === each.index) &&
      beganAt >= (each.endedAt ?? Infinity) &&
      beganAt < before,
  );
}

async function loggedMarks(access: Access, snapshot: Snapshot, good: ReadTry[]): Promise<ReadTry[]> {
  const since = good.reduce((earliest, { beganAt }) => Math.min(earliest, beganAt), Infinity);
  const marked = new Set<ReadTry>();
  for (const request of await readRequests(access, snapshot, since)) {
    const reached = good.filter(
      (each) => !marked.has(each) && reaches(snapshot, request, each) && !hadSucceeded(snapshot, each, request.when),
    );
    if (reached.length === 0) continue;
    const changed = await changedSince(access, snapshot, request.when);
    for (const each of reached) if (changed.has(keyOfTry(each))) marked.add(each);
  }
  return [...marked];
}

/** The ends of tries that the longest lulls follow. A failure holds its run up until someone marks it. */
function endsBeforeLulls(tries: ReadTry[]): number[] {
  const ends = tries.flatMap(({ endedAt }) => endedAt ?? []).sort((a, b) => a - b);
  return ends
    .map((end, at) => ({ end, lull: (ends[at + 1] ?? Infinity) - end }))
    .filter(({ lull }) => lull > REPORT_MS)
    .sort((a, b) => b.lull - a.lull)
    .slice(0, MOST_PROBES)
    .map(({ end }) => end);
}

async function hasCleanLog(access: Access, { run }: Snapshot, each: ReadTry): Promise<boolean> {
  const lines = await readLog(access, run, each).catch((error: unknown) => {
    if (error instanceof Unreadable) return [];
    throw error;
  });
  const last = lines.at(-1);
  return last !== undefined && !WAITING_LINE.test(last) && !lines.some((line) => FAILURE_LINE.test(line));
}

/**
 * Airflow does not log a bulk request. Its mark shows where a try never started, or was changed well after its end.
 * A worker's report that was held up is late too, and the try's own log tells the two apart.
 */
async function unloggedMarks(access: Access, snapshot: Snapshot, good: ReadTry[]): Promise<ReadTry[]> {
  // An empty operator is never scheduled, and cannot fail.
  const scheduled = snapshot.instances.filter((each) => looksGood(each) && each.scheduled_when);
  const numbers = new Map(scheduled.map((each) => [keyOf(each), each.try_number]));
  const latest = good.filter((each) => numbers.get(keyOfTry(each)) === each.number);
  const changed = new Set<string>();
  for (const end of endsBeforeLulls(latest)) {
    // Airflow's times are finer than ours.
    const ended = { end_date_lte: isoOf(end + 1) };
    for (const key of await changedSince(access, snapshot, end + REPORT_MS, ended)) changed.add(key);
  }
  const unstarted = new Set(scheduled.filter(({ start_date: start, end_date: end }) => start === end).map(keyOf));
  const marked = latest.filter((each) => unstarted.has(keyOfTry(each)));
  for (const [at, each] of latest.filter((one) => changed.has(keyOfTry(one))).entries())
    if (at >= MOST_LOGS || !(await hasCleanLog(access, snapshot, each))) marked.push(each);
  return marked;
}

/** A marked try counts as failed. A try that has ended is read once, so this costs nothing where none is new. */
export async function withMarks(access: Access, snapshot: Snapshot): Promise<Snapshot> {
  const good = snapshot.tries.filter(looksGood);
  if (good.length === 0) return snapshot;
  const marked = new Set(await loggedMarks(access, snapshot, good));
  const others = good.filter((each) => !marked.has(each));
  for (const each of await unloggedMarks(access, snapshot, others)) marked.add(each);
  const asMarked = { state: "failed", marked: true } as const;
  return { ...snapshot, tries: snapshot.tries.map((each) => (marked.has(each) ? { ...each, ...asMarked } : each)) };
}
