import { mustGet } from "@/lib/base/collections";
import { Problem } from "@/lib/base/errors";
import { jobKey } from "@/lib/base/fields";
import { defineJob } from "@/lib/core/definitions/define-job";
import { openPause, type Job } from "@/lib/core/jobs/job";
import { lockJob, lockOrCreateJobs, saveJobs } from "@/lib/core/jobs/load-jobs";
import { setPause } from "@/lib/core/jobs/pauses";
import type { SourceJob } from "@/lib/core/sources/connector";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { requireJobAccess } from "@/lib/platform/access/actor";
import type { Source, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { Stage } from "@/lib/rules/decision/stages";

/** Who a source's records and definitions are from, where no token sent them. */
export function actorOf({ id, name }: Source): Actor {
  return { kind: "job", id, name, jobs: null };
}

/** A source cannot know what a stage does, so it calls each one `save`. What a person has said of it instead stays. */
export function withPersonsKinds<Given extends Stage>({ definition }: Job, stages: Given[]): Given[] {
  const kinds = new Map(definition.stages.map(({ name, kind }) => [name, kind]));
  return stages.map((stage) => (stage.kind === "save" ? { ...stage, kind: kinds.get(stage.name) ?? "save" } : stage));
}

/** A job with runs of its own is another job, whatever its name. */
async function isFree(tx: Tx, job: Job, key: string): Promise<boolean> {
  if (job.sourceId) return false;
  return (
    job.sourceKey === key ||
    !(await tx.period.findFirst({ where: { jobId: job.id, runs: { some: {} } }, select: { id: true } }))
  );
}

/** The job that is linked, or else the one that would be, which is made if need be. It is locked. */
export async function jobFor(
  tx: Tx,
  source: Source,
  { key, name, way }: SourceJob,
  actor: Actor,
  now: Date,
): Promise<Job> {
  const linked = await tx.job.findFirst({ where: { sourceId: source.id, sourceKey: key }, select: { name: true } });
  if (linked) return lockJob(tx, linked.name);
  const qualified = (...parts: string[]): string =>
    `${[...name].slice(0, 55).join("")} (${parts.map((part) => [...part].slice(0, 20).join("")).join(" ")})`;
  for (const candidate of [name, qualified(key), qualified(source.name, key)]) {
    requireJobAccess(actor, candidate);
    const job = mustGet((await lockOrCreateJobs(tx, [candidate], now, way)).jobs, jobKey(candidate));
    if (await isFree(tx, job, key)) return job;
  }
  throw new Problem("conflict", sourceError("jobNameTaken", { name, source: source.name }));
}

/**
 * Finds or makes the job, and defines it as a job token would: once a person has confirmed it, a change to what guards
 * it waits for a person. `actor` is whoever sent the sync, and must have access to the job.
 */
export async function linkJob(tx: Tx, source: Source, found: SourceJob, actor: Actor, now: Date): Promise<Job> {
  const job = await jobFor(tx, source, found, actor, now);
  requireJobAccess(actor, job.name);
  // Where the job was made when its source could do nothing for it, `by_hand` was no person's choice.
  const resume = job.sourceWay === "by_hand" && found.way !== "by_hand" ? { resume: { via: found.way } } : {};
  if (job.sourceId !== source.id || job.sourceWay !== found.way) {
    const { id: sourceId, staleAt: sourceStaleAt } = source;
    await saveJobs(tx, Object.assign(job, { sourceId, sourceKey: found.key, sourceWay: found.way, sourceStaleAt }));
  }
  // Waiting for a person here would leave a job that runs again unwatched.
  if (found.definition.paused === false && openPause(job)?.origin === "token")
    await setPause(tx, job, actorOf(source), null, now);
  await defineJob(actorOf(source), job.name, { ...found.definition, ...resume }, now);
  return lockJob(tx, job.name);
}
