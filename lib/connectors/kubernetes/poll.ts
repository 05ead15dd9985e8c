import { groupBy } from "@/lib/base/collections";
import { pacer } from "@/lib/base/slices";
import type { Phrase } from "@/lib/base/statement";
import { SourceFault, type Poll, type PolledJob, type Reading } from "@/lib/core/sources/connector";
import { Cluster, Forbidden } from "./cluster";
import type { Cursor } from "./cursor";
import { describeJob } from "./describe-job";
import { heldStarts } from "./held-starts";
import { cronJobKeyOf, keyOf } from "./origin";
import { isSettled, readRuns } from "./read-runs";
import { ANNOTATIONS, type CronJob, type Job, type Pod } from "./replies";
import { say } from "./say";
import { scheduleOf } from "./schedule";
import { namespacesIn, type Settings } from "./settings";

const RIGHTS_ASKED_AGAIN = 10;
/** For how long a CronJob that has gone is remembered, in case it is made again. */
const REMEMBERED_MS = 7 * 86_400_000;

/** What a job starts with, and a person may change. A resume whose Job never shows is unknown after this long. */
const FIRST_SETTINGS = { silenceSeconds: 600 };

interface Found {
  cronJob: CronJob;
  jobs: Job[];
  /** By their Job's UID. */
  pods: Map<string | undefined, Pod[]>;
}

const namespaceOf = ({ metadata }: CronJob | Job): string => metadata.namespace;

/** The empty name stands for all namespaces. */
const scopesOf = ({ namespaces }: Settings): string[] => (namespaces ? namespacesIn(namespaces) : [""]);

/** CronJobs, then Jobs, then Pods: so whatever one of them tells of is in the next list, unless it has been removed. */
async function readScope(cluster: Cluster, scope: string, cursor: Cursor | null): Promise<Found[]> {
  const cronJobs = (await cluster.cronJobs(scope)).filter(
    ({ metadata }) => metadata.annotations[ANNOTATIONS.ignore] !== "true",
  );
  if (cronJobs.length === 0) return [];
  const jobs = groupBy(await cluster.jobs(scope), cronJobKeyOf);
  const unsettled = cronJobs
    .map(keyOf)
    .flatMap((key) => jobs.get(key)?.filter((job) => !isSettled(job, cursor?.cronJobs[key])) ?? []);
  const listed: Pod[][] = [];
  for (const [namespace, some] of groupBy(unsettled, namespaceOf))
    listed.push(
      await cluster.podsOf(
        namespace,
        some.map(({ metadata }) => metadata.name),
      ),
    );
  const pods = groupBy(
    listed.flat(),
    ({ metadata }) => metadata.ownerReferences.find(({ kind }) => kind === "Job")?.uid,
  );
  return cronJobs.map((cronJob) => ({ cronJob, jobs: jobs.get(keyOf(cronJob)) ?? [], pods }));
}

/** A cluster can have hundreds of namespaces, so each reading asks again about only a few. */
async function readRights(cluster: Cluster, namespaces: string[], known: Cursor["rights"]): Promise<Cursor["rights"]> {
  const kept = known.filter(([namespace]) => namespaces.includes(namespace)).slice(RIGHTS_ASKED_AGAIN);
  const answers = [...kept];
  for (const namespace of namespaces.filter((each) => !kept.some(([name]) => name === each)))
    answers.push([namespace, await cluster.mayCreateJobs(namespace)]);
  return answers;
}

export async function check(settings: Settings): Promise<void> {
  const cluster = new Cluster(settings);
  let count = 0;
  for (const scope of scopesOf(settings)) {
    const cronJobs = await cluster.cronJobs(scope);
    const [first] = cronJobs;
    count += cronJobs.length;
    await cluster.jobs(scope);
    if (first) await cluster.podsOf(namespaceOf(first), [first.metadata.name]);
  }
  // A namespace that does not exist gives an empty list, and no error.
  if (count === 0) throw new SourceFault(say("noCronJob"));
}

export async function poll({ settings, cursor, signal, stored }: Poll<Settings, Cursor>): Promise<Reading<Cursor>> {
  const [cluster, now] = [new Cluster(settings, signal), Date.now()];
  const scopes: Found[][] = [];
  let fault: Phrase | undefined;
  for (const scope of scopesOf(settings)) {
    try {
      scopes.push(await readScope(cluster, scope, cursor));
    } catch (error) {
      // A namespace takes its rights with it when it is deleted, and the others are still to be watched.
      if (!(error instanceof Forbidden)) throw error;
      fault ??= error.phrase;
    }
  }
  const found = scopes.flat();
  if (found.length === 0) throw new SourceFault(fault ?? say("noCronJob"));

  const namespaces = [...new Set(found.map(({ cronJob }) => namespaceOf(cronJob)))];
  const rights = await readRights(cluster, namespaces, cursor?.rights ?? []);
  const remembered = Object.entries(cursor?.cronJobs ?? {}).filter(([, { readAt }]) => now - readAt < REMEMBERED_MS);
  const cronJobs = Object.fromEntries(remembered);
  const [polled, mayCreateIn, pace] = [[] as PolledJob[], new Map(rights), pacer()];
  for (const { cronJob, jobs, pods } of found) {
    await pace();
    const [key, schedule] = [keyOf(cronJob), scheduleOf(cronJob.spec, settings.timeZone, now)];
    const { records, seen } = await readRuns({
      settings,
      cronJob,
      schedule,
      jobs,
      podsOf: ({ metadata }) => pods.get(metadata.uid) ?? [],
      seen: cursor?.cronJobs[key],
      stored: (runIds) => stored(key, runIds),
      now,
    });
    const starts = heldStarts(cronJob, schedule, cursor?.cronJobs[key], now);
    cronJobs[key] = { ...seen, held: starts.held, skipped: starts.skipped };
    const mayCreate = mayCreateIn.get(namespaceOf(cronJob)) ?? false;
    const job = describeJob(settings, cronJob, { schedule, mayCreate, starts });
    const definition = { ...(!cursor?.cronJobs[key] && FIRST_SETTINGS), ...job.definition };
    polled.push({ ...job, definition, records });
  }
  return { jobs: polled, cursor: { cronJobs, rights }, fault };
}
