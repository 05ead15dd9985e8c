import { chunks, groupBy } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import { SourceFault, type Poll, type PolledJob, type Reading } from "@/lib/core/sources/connector";
import { MINUTE } from "@/lib/rules/schedule/wall-clock";
import { AUDIT_LOG, Unreadable, dagPath, find, pageOf, read, readChanges, readList, runPath, type Access } from "./api";
import { deletedRecord, recordOf, recordsOf, runIdOf, type AttemptRecord, type RunEvidence } from "./attempt-records";
import { jobOf, keyOfDag } from "./job-of-dag";
import { withMarks } from "./marks";
import { readDag, readHealth, type DagShape, type Health } from "./read-dag";
import { readSnapshot } from "./read-run";
import { auditReply, dagReply, runKeyReply, runReply, type Dag, type DagRun } from "./replies";
import { say } from "./say";
import type { AirflowSettings } from "./settings";

interface KnownDag {
  id: string;
  /** None until it has been read once. */
  shape?: DagShape;
  /** Of what the shape rests on, as far as the list and the settings tell. */
  mark?: string;
  readAt: number;
  /** DAG runs that have not ended, or could not be read. */
  open: string[];
  /** The latest that have stopped. No list tells when one is deleted. */
  stopped: string[];
}

export interface Cursor {
  /** When the last reading began, by Airflow's clock. */
  readAt: number;
  dags: KnownDag[];
}

type Call = Poll<AirflowSettings, Cursor>;

/** A change is stamped before it is committed, and by the clock of whichever host made it. */
const OVERLAP_MS = 2 * MINUTE;
const FIRST_RUNS = 5;
const MOST_STOPPED = 10;
/** No list tells when a DAG's tasks have changed, so a few DAGs are read again each time. */
const SHAPE_LASTS_MS = 10 * MINUTE;
const SHAPES_PER_READING = 20;
const DAGS_AT_ONCE = 3;
const ATTEMPTS_AT_ONCE = 8;

const ALL_RUNS = { path: "dags/~/dagRuns", field: "dag_runs", item: runReply };
const ALL_INSTANCES = { path: "dags/~/dagRuns/~/taskInstances", field: "task_instances", item: runKeyReply };

async function listDags(access: Access): Promise<Dag[]> {
  const list = { path: "dags", field: "dags", item: dagReply, query: { exclude_stale: "false" } };
  const dags = await readList(access, list, ({ dag_id }) => dag_id);
  // A user who may see no DAG gets empty lists, which would read as "nothing ran".
  if (dags.length === 0) throw new SourceFault(say("noDags"));
  return dags;
}

export async function check(settings: AirflowSettings): Promise<void> {
  await readHealth(settings);
  await listDags(settings);
  for (const { path, field } of [ALL_RUNS, ALL_INSTANCES])
    await read(settings, path, pageOf(field, runKeyReply), { limit: 1 });
  await read(settings, AUDIT_LOG, pageOf("event_logs", auditReply.pick({ event_log_id: true })), { limit: 1 });
}

/** What the lists say of one DAG's runs. */
interface News {
  /** By ID, those that have changed or have not ended. */
  listed: Map<string, DagRun>;
  changed: Set<string>;
}

async function readNews(access: Access, since: number): Promise<(dagId: string) => News> {
  const unfinished = await readList(
    access,
    { ...ALL_RUNS, query: { state: ["queued", "running"] } },
    ({ dag_id, dag_run_id }) => `${dag_id} ${dag_run_id}`,
  );
  // Marking a task changes no DAG run.
  const instances = await readChanges(access, ALL_INSTANCES, since);
  const runs = await readChanges(access, ALL_RUNS, since);
  const listed = groupBy([...unfinished, ...runs], ({ dag_id }) => dag_id);
  const changed = groupBy([...runs, ...instances], ({ dag_id }) => dag_id);
  return (dagId) => ({
    listed: new Map(listed.get(dagId)?.map((run) => [run.dag_run_id, run])),
    changed: new Set(changed.get(dagId)?.map(({ dag_run_id }) => dag_run_id)),
  });
}

async function lastAttempt({ stored }: Call, dagId: string, dagRunId: string): Promise<RunEvidence | undefined> {
  let last: RunEvidence | undefined;
  for (let from = 1; ; from += ATTEMPTS_AT_ONCE) {
    const runIds = Array.from({ length: ATTEMPTS_AT_ONCE }, (_, at) => runIdOf(dagRunId, from + at));
    const found = await stored(keyOfDag(dagId), runIds);
    last = (found.get(runIds.findLast((id) => found.has(id)) ?? "") as RunEvidence | undefined) ?? last;
    if (found.size < runIds.length) return last;
  }
}

async function readRun(call: Call, dagId: string, shape: DagShape, id: string, news: News): Promise<AttemptRecord[]> {
  const access = { ...call.settings, signal: call.signal };
  const last = await lastAttempt(call, dagId, id);
  const listed = news.listed.get(id);
  // A backfill can queue thousands.
  const onlyWaits = listed?.state === "queued" && !news.changed.has(id);
  if (onlyWaits && last?.ref.attempt.status === "running" && last.parts?.length) return [recordOf(last)];
  const run = listed ?? (await find(access, runPath({ dag_id: dagId, dag_run_id: id }), runReply));
  if (!last && run?.state === "queued" && run.run_after > Date.now()) return [];
  const snapshot = run && (await readSnapshot(access, shape, run, last?.ref.attempt.tries ?? []));
  if (snapshot) return recordsOf(call.settings, await withMarks(access, snapshot), last);
  return last ? [deletedRecord(last)] : [];
}

function markOf(dag: Dag, { url, timeZone }: AirflowSettings): string {
  return digest(
    JSON.stringify([url, timeZone, dag.timetable_summary, dag.next_dagrun_data_interval_end, dag.is_stale]),
  );
}

interface DagReading {
  known: KnownDag;
  job?: PolledJob;
  fault?: SourceFault["phrase"];
}

async function readJob(call: Call, dag: Dag, known: KnownDag, news: News, health: Health): Promise<DagReading> {
  const [access, dagId] = [{ ...call.settings, signal: call.signal }, dag.dag_id];
  const mark = markOf(dag, call.settings);
  const kept = known.mark === mark && news.changed.size === 0 ? known.shape : undefined;
  const shape = kept ?? (await readDag(access, dagId, known.mark ? known.shape : undefined)).shape;
  if (!known.shape) {
    const query = { order_by: "-run_after", limit: FIRST_RUNS };
    const { items } = await read(access, `${dagPath(dagId)}/dagRuns`, pageOf("dag_runs", runReply), query);
    for (const run of items.toReversed()) news.listed.set(run.dag_run_id, run);
  }
  const isSame = known.mark === mark && JSON.stringify(shape) === JSON.stringify(known.shape);
  const ids = new Set([...(isSame ? [] : known.stopped), ...known.open, ...news.listed.keys(), ...news.changed]);
  const [records, open, stopped] = [[] as AttemptRecord[], [] as string[], known.stopped.filter((id) => !ids.has(id))];
  for (const id of ids) {
    const ofRun = await readRun(call, dagId, shape, id, news);
    records.push(...ofRun);
    const latest = ofRun.at(-1);
    if (latest?.status === "running") open.push(id);
    else if (latest?.evidence.url && latest.status !== "succeeded") stopped.push(id);
  }
  const readAt = kept ? known.readAt : Date.now();
  return {
    known: { id: dagId, shape, mark, readAt, open, stopped: stopped.slice(-MOST_STOPPED) },
    job: { ...jobOf(call.settings, dag, shape, health), records },
  };
}

/** One DAG that cannot be read holds up no other. Its changes wait for the next reading. */
function setAside(error: unknown, known: KnownDag, { changed }: News): DagReading {
  if (!(error instanceof Unreadable)) throw error;
  const fault = say("dagUnreadable", { dag: known.id, cause: error.phrase });
  return { known: { ...known, mark: undefined, open: [...new Set([...known.open, ...changed])] }, fault };
}

/** Without its mark, a DAG is read in full. */
function withOldestDue(dags: KnownDag[]): Map<string, KnownDag> {
  const old = dags.filter(({ readAt }) => Math.abs(Date.now() - readAt) > SHAPE_LASTS_MS);
  const due = old.sort((a, b) => a.readAt - b.readAt).slice(0, SHAPES_PER_READING);
  return new Map([...dags, ...due.map((dag) => ({ ...dag, mark: undefined }))].map((dag) => [dag.id, dag]));
}

export async function poll(call: Call): Promise<Reading<Cursor>> {
  const { settings, signal, cursor } = call;
  const access = { ...settings, signal };
  const health = await readHealth(access);
  const knownDags = withOldestDue(cursor?.dags ?? []);
  // Airflow keeps a DAG whose file is long gone. One with an import error is only broken.
  const dags = (await listDags(access)).filter(
    ({ dag_id, is_stale, has_import_errors }) => !is_stale || has_import_errors || knownDags.has(dag_id),
  );
  const since = Math.min(cursor?.readAt ?? Infinity, health.at);
  const newsOf = await readNews(access, since - OVERLAP_MS);

  const readings: DagReading[] = [];
  for (const some of chunks(dags, DAGS_AT_ONCE)) {
    const reading = some.map((dag) => {
      const known = knownDags.get(dag.dag_id) ?? { id: dag.dag_id, readAt: 0, open: [], stopped: [] };
      const news = newsOf(dag.dag_id);
      return readJob(call, dag, known, news, health).catch((error: unknown) => setAside(error, known, news));
    });
    readings.push(...(await Promise.all(reading)));
  }
  return {
    jobs: readings.flatMap(({ job }) => job ?? []),
    cursor: { readAt: health.at, dags: readings.map(({ known }) => known) },
    fault: health.isScheduling ? readings.find(({ fault }) => fault)?.fault : say("schedulerStopped"),
  };
}
