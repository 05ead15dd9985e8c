import { mustGet } from "@/lib/base/collections";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { jobKey, storable } from "@/lib/base/fields";
import { maskName } from "@/lib/base/mask-secrets";
import { announce } from "@/lib/platform/database/changes";
import { read, driver } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { findRows, insertMissingRows, saveRows } from "@/lib/platform/database/sql";
import { defaultDefinition } from "@/lib/protocol/job-definition";
import type { ResumeWay } from "@/lib/protocol/orders";
import { jobFromRow, rowFromJob, type Job } from "./job";
import { lifeError } from "./life-error";

/** For each of these keys that is a job's former name, that job's present key. */
async function renamedKeys(keys: string[]): Promise<Map<string, string>> {
  const former = await findRows("FormerName", "id", keys);
  const jobs = await jobsById(former.map(({ jobId }) => jobId));
  return new Map(former.flatMap(({ id, jobId }) => (jobs.has(jobId) ? [[id, mustGet(jobs, jobId).key]] : [])));
}

/** By the key of each name, the present key of its job. A name that no job has had stays as it is. */
export async function currentKeys(names: string[]): Promise<Map<string, string>> {
  const keys = [...new Set(names.map(jobKey))];
  return new Map([...keys.map((key): [string, string] => [key, key]), ...(await renamedKeys(keys))]);
}

/** The keys that a new job cannot have: every job's present and former names. */
export async function takenKeys(): Promise<Set<string>> {
  const jobs = await read().job.findMany({ select: { key: true } });
  const former = await read().formerName.findMany({ select: { id: true } });
  return new Set([...jobs.map(({ key }) => key), ...former.map(({ id }) => id)]);
}

/** The jobs that exist, by the key of the name that was asked for. Two names of one job give one object. */
async function jobsByName(names: string[], lock?: (keys: string[]) => Promise<string[]>): Promise<Map<string, Job>> {
  const keys = [...new Set(names.map(jobKey))];
  const locked = new Set((await lock?.(keys)) ?? keys);
  const jobs = new Map((await findRows("Job", "key", keys)).map((row) => [row.key, jobFromRow(row)]));
  // It was made, or given this name, just after the lock looked for it.
  if ([...jobs.keys()].some((key) => !locked.has(key))) return jobsByName(names, lock);
  const renamed = await renamedKeys(keys.filter((key) => !jobs.has(key)));
  if (renamed.size === 0) return jobs;
  // By the same way, because the job may be renamed again before its lock is had.
  const present = await jobsByName([...renamed.values()], lock);
  const byId = new Map([...present.values(), ...jobs.values()].map((job) => [job.id, job]));
  for (const [former, key] of renamed) {
    const job = present.get(key);
    if (job) jobs.set(former, mustGet(byId, job.id));
  }
  return jobs;
}

export function findJobs(names: string[]): Promise<Map<string, Job>> {
  return jobsByName(names);
}

/** For a list of jobs that a host or a person wrote, which may have a former name. */
export async function withPresentNames(names: string[]): Promise<string[]> {
  const jobs = await findJobs(names);
  const present = names.map((name) => {
    const job = jobs.get(jobKey(name));
    return job && job.key !== jobKey(name) ? job.name : name;
  });
  return present.filter((name, at) => present.findIndex((other) => jobKey(other) === jobKey(name)) === at);
}

function onlyJob(jobs: Map<string, Job>, name: string): Job {
  const [job] = jobs.values();
  if (!job) throw new Problem("not_found", lifeError("noSuchJob", { name }));
  return job;
}

/** By its present name or a former one, as every look-up here. */
export async function findJob(name: string): Promise<Job> {
  return onlyJob(await findJobs([storable(name)]), name);
}

export async function jobsById(ids: number[]): Promise<Map<number, Job>> {
  const rows = await findRows("Job", "id", ids);
  return new Map(rows.map((row) => [row.id, jobFromRow(row)]));
}

// A job's lock covers its periods too: a record may create a period, and a success may close earlier ones.
// It covers its chain as well, because a change to a period reaches the periods that need it.

export async function lockJob(tx: Tx, name: string): Promise<Job> {
  return onlyJob(await lockJobs(tx, [storable(name)]), name);
}

export function lockJobs(tx: Tx, names: string[]): Promise<Map<string, Job>> {
  return jobsByName(names, (keys) => driver().lockJobs(tx, keys));
}

/** It cannot be masked like other names: tokens, links and hosts all find the job by it. */
export function requireNoSecretIn(name: string, path: string): void {
  if (maskName(name) !== name) throw badInput(fieldError(path, lifeError("secretInName")));
}

export function unconfirmedJob(name: string, via: ResumeWay, now: Date): Omit<Job, "id"> {
  requireNoSecretIn(name, "job");
  return {
    key: jobKey(name),
    name,
    definition: { ...defaultDefinition(now), resume: { via } },
    confirmed: false,
    watched: false,
    paused: false,
    pauses: [],
    pauseEndsAt: null,
    formerSchedules: [],
    formerStages: [],
    personFields: [],
    rejectedChange: {},
    pendingChange: null,
    notepad: null,
    nextLookAt: null,
    webhookSecret: null,
    runner: null,
    hosts: [],
    agentName: null,
    agentSeenAt: null,
    sourceId: null,
    sourceKey: null,
    sourceWay: null,
    sourceSyncedAt: null,
    sourceStaleAt: null,
    chain: null,
    formerNames: [],
    nameOnHost: null,
    archivedAt: null,
    archive: null,
    plannedPause: null,
    pauseStartsAt: null,
    ranges: [],
    edition: null,
    backlog: null,
    createdAt: now,
  };
}

/** Like `lockJobs`, but a job that does not exist is made, unconfirmed. `created` holds those jobs' keys. */
export async function lockOrCreateJobs(
  tx: Tx,
  names: string[],
  now: Date,
  via: ResumeWay = "manual",
): Promise<{ jobs: Map<string, Job>; created: Set<string> }> {
  const jobs = await lockJobs(tx, names);
  const missing = new Map(names.toReversed().map((name) => [jobKey(name), name]));
  for (const key of jobs.keys()) missing.delete(key);
  if (missing.size === 0) return { jobs, created: new Set() };

  const rows = [...missing].sort().map(([, name]) => rowFromJob(unconfirmedJob(name, via, now)));
  await insertMissingRows(tx, "Job", rows);
  const made = await lockJobs(tx, [...missing.values()]);
  for (const [key, job] of made) jobs.set(key, job);
  // An old job may have been given the name meanwhile.
  return { jobs, created: new Set([...made].flatMap(([key, job]) => (job.formerNames.length > 0 ? [] : key))) };
}

/** Notes the name by which a host has asked, so that what is sent to the host names the job as it knows it. */
export async function noteNameOnHost(tx: Tx, job: Job, name: string): Promise<void> {
  const nameOnHost = jobKey(name) === job.key ? null : name;
  if (nameOnHost !== job.nameOnHost) await saveJobs(tx, Object.assign(job, { nameOnHost }));
}

export async function saveJobs(tx: Tx, ...jobs: Job[]): Promise<void> {
  await saveRows(tx, "Job", [...new Set(jobs)].map(rowFromJob));
  for (const job of jobs) announce("job", job.name);
}
