import { Problem, badInput } from "@/lib/base/errors";
import { jobKey, storable } from "@/lib/base/fields";
import { maskName } from "@/lib/base/mask-secrets";
import { announce } from "@/lib/platform/database/changes";
import { read, driver } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { findRows, insertMissingRows, saveRows } from "@/lib/platform/database/sql";
import { defaultDefinition } from "@/lib/protocol/job-definition";
import type { ResumeWay } from "@/lib/protocol/orders";
import { jobFromRow, rowFromJob, type Job } from "./job";

export async function findJob(name: string): Promise<Job> {
  const row = await read().job.findUnique({ where: { key: jobKey(storable(name)) } });
  if (!row) throw new Problem("not_found", `There is no job named "${name}".`);
  return jobFromRow(row);
}

export async function jobsById(ids: number[]): Promise<Map<number, Job>> {
  const rows = await findRows("Job", "id", ids);
  return new Map(rows.map((row) => [row.id, jobFromRow(row)]));
}

// A job's lock covers its periods too: a record may create a period, and a success may close earlier ones.
// It covers its chain as well, because a change to a period reaches the periods that need it.

export async function lockJob(tx: Tx, name: string): Promise<Job> {
  await driver().lockJobs(tx, [jobKey(name)]);
  return findJob(name);
}

/** The jobs that exist, by key. */
export async function lockJobs(tx: Tx, names: string[]): Promise<Map<string, Job>> {
  const keys = [...new Set(names.map(jobKey))];
  await driver().lockJobs(tx, keys);
  const rows = await findRows("Job", "key", keys);
  return new Map(rows.map((row) => [row.key, jobFromRow(row)]));
}

export function unconfirmedJob(name: string, via: ResumeWay, now: Date): Omit<Job, "id"> {
  // It cannot be masked like other names: tokens, links and hosts all find the job by it.
  if (maskName(name) !== name)
    throw badInput({
      path: "job",
      message: "A job's name is shown to everyone, so it cannot hold a password or a token.",
    });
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
    archivedAt: null,
    archive: null,
    plannedPause: null,
    pauseStartsAt: null,
    ranges: [],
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
  for (const [key, job] of await lockJobs(tx, [...missing.values()])) jobs.set(key, job);
  return { jobs, created: new Set(missing.keys()) };
}

export async function saveJobs(tx: Tx, ...jobs: Job[]): Promise<void> {
  await saveRows(tx, "Job", jobs.map(rowFromJob));
  for (const job of jobs) announce("job", job.name);
}
