import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { mustGet } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { jobKey } from "@/lib/base/fields";
import { checkNeeds } from "@/lib/core/jobs/chains";
import { goesBy, jobView, openPause, withoutAddress, type Job } from "@/lib/core/jobs/job";
import { lifeError } from "@/lib/core/jobs/life-error";
import { lockOrCreateJobs, saveJobs, withPresentNames } from "@/lib/core/jobs/load-jobs";
import { followPauseTimes, setPause } from "@/lib/core/jobs/pauses";
import { jobError } from "@/lib/i18n/en/job-errors";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { driver, write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { defaultDefinition, type JobDefinition, type JobInput } from "@/lib/protocol/job-definition";
import type { JobView } from "@/lib/protocol/jobs";
import { isOwnWay, type ResumeWay } from "@/lib/protocol/orders";
import { applyDefinition, checkSchedule, requireLeadToLoosen } from "./apply-definition";
import {
  hostChange,
  onlyFields,
  startingNow,
  waitingPart,
  withChanges,
  setFieldOwner,
  changedFields,
  givenFields,
  personFieldsOf,
} from "./host-change";
import { withAddress } from "./webhook-settings";

/**
 * `runner` says that the definition is a host's own, `apply` that a person asked for it to be sent, and `create` that
 * it must not replace a job.
 */
export const definitionQuery = z.object({
  runner: z.enum(["wrapped", "stages"]).optional(),
  apply: z.stringbool().optional(),
  create: z.stringbool().optional(),
});

export function nameIsTaken(name: string, holder: Job): Problem {
  const key = holder.key !== jobKey(name) ? "nameWasTaken" : holder.archivedAt ? "nameArchived" : "nameTaken";
  return new Problem(
    "conflict",
    lifeError(key, { name: key === "nameWasTaken" ? name : holder.name, job: holder.name }),
  );
}

/** A definition lifts only a pause that a definition set, and a token's never lifts a person's. */
function mayLiftPause(job: Job, actor: Actor): boolean {
  const origin = openPause(job)?.origin ?? "token";
  return origin === "token" || (origin === "person_definition" && actor.kind === "person");
}

function requireWayOfSource(job: Job, via: ResumeWay): void {
  if (isOwnWay(via) || via === job.sourceWay || via === job.definition.resume.via) return;
  throw badInput(fieldError("resume.via", jobError("notOfSource", { via })));
}

/** Keeps what waits as the job's pending change, but for what a person has rejected. Gives what the sender is told. */
async function propose(
  tx: Tx,
  job: Job,
  actor: Actor,
  sent: JobInput,
  waiting: JobInput,
  now: Date,
): Promise<string[]> {
  const { pendingChange, rejectedChange } = job;
  const isRejected = (field: keyof JobInput): boolean => isDeepStrictEqual(waiting[field], rejectedChange[field]);
  const change = onlyFields(waiting, (field) => !isRejected(field));
  const id = digest(JSON.stringify(change));
  // Once the host has let go of a value, it would be news again.
  job.rejectedChange = onlyFields(rejectedChange, (field) => !(field in sent) || isRejected(field));
  if (Object.keys(change).length === 0) {
    // The job has gone back to what it had, so there is nothing left to decide.
    if (Object.keys(pendingChange?.change ?? {}).every((field) => field in sent)) job.pendingChange = null;
  } else if (id !== pendingChange?.id) {
    checkSchedule(withChanges(job.definition, change), now);
    await checkNeeds(tx, job, change.needs ?? []);
    job.pendingChange = { id, by: actor.name, at: now.toISOString(), change };
    await audit(tx, { actor, action: "job.change_proposed", at: now, job: job.name, detail: { change } });
  }
  if (job.pendingChange !== pendingChange || !isDeepStrictEqual(job.rejectedChange, rejectedChange))
    await saveJobs(tx, job);

  const [asked, rejected] = [change, onlyFields(waiting, isRejected)].map((part) => Object.keys(part).join(", "));
  return [
    ...(asked ? [`The change to ${asked} waits for a person to accept it.`] : []),
    ...(rejected ? [`A person has rejected the change to ${rejected}, so the job keeps what it has.`] : []),
  ];
}

/** Where a person has given the job the values that its host asked for, nothing is left to decide. */
function dropGranted(job: Job, next: JobDefinition): void {
  if (!job.pendingChange) return;
  const { change: asked } = job.pendingChange;
  const change = onlyFields(asked, (field) => field === "paused" || !isDeepStrictEqual(asked[field], next[field]));
  job.pendingChange =
    Object.keys(change).length > 0 ? { ...job.pendingChange, id: digest(JSON.stringify(change)), change } : null;
}

/**
 * A person's definition replaces the job's and confirms it. A host's changes only the fields that it gives, and undoes
 * no person's edit, unless a person sends it with `apply`.
 */
export async function defineJob(
  actor: Actor,
  name: string,
  { name: sentName, ...sent }: JobInput & { name?: string },
  now: Date,
  { runner, apply, create }: z.infer<typeof definitionQuery> = {},
): Promise<JobView & { warnings: string[] }> {
  requireJobAccess(actor, name);
  return write(async (tx) => {
    // A job that is not there yet has no row to lock.
    if (create) await driver().lockName(tx, `job ${jobKey(name)}`);
    const { jobs, created } = await lockOrCreateJobs(tx, [name], now);
    const job = mustGet(jobs, jobKey(name));
    const isNew = created.size > 0;
    if (sentName !== undefined && !goesBy(job, sentName))
      throw badInput(fieldError("name", lifeError("nameInAddress", { name })));
    if (create && !isNew) throw nameIsTaken(name, job);
    if (sent.needs) sent.needs = await withPresentNames(sent.needs);
    await followPauseTimes(tx, job, now);
    if (runner && !job.runner) await saveJobs(tx, Object.assign(job, { runner: { kind: runner } }));
    const current = job.definition;
    const isPerson = actor.kind === "person";
    const isEdit = isPerson && !runner;
    const warnings: string[] = [];

    if (sent.resume) requireWayOfSource(job, sent.resume.via);
    const input = { ...sent, resume: sent.resume && withAddress(actor, current, sent.resume) };
    if (input.paused === false && !mayLiftPause(job, actor)) {
      delete input.paused;
      warnings.push("The job stays paused: a person paused it, so a person has to unpause it.");
    }
    const change = isEdit ? input : hostChange(job, input);
    const overrides = isEdit || (isPerson && apply);
    const waiting = overrides ? {} : waitingPart(job, change, await personFieldsOf(tx, job), !isPerson);
    const direct = onlyFields(change, (field) => !(field in waiting));
    const base = isEdit ? { ...defaultDefinition(now), since: current.since } : current;
    const next = withChanges(base, startingNow(current, direct, now));
    checkSchedule(next, now);
    if (isPerson && job.confirmed) requireLeadToLoosen(actor, current, next);

    if (direct.paused !== undefined) {
      // A job that is created paused was never meant to run, from its very first slot.
      const from = isNew ? Math.min(Date.parse(next.since), now.getTime()) : now.getTime();
      await setPause(
        tx,
        job,
        actor,
        direct.paused ? { from, reason: null, origin: isPerson ? "person_definition" : "token" } : null,
        now,
      );
    }
    const isChanged = !isDeepStrictEqual(current, next);
    // A host that says nothing new confirms nothing, whoever's token it has.
    if (isNew || isChanged || (overrides && !job.confirmed)) {
      const fields = isNew ? givenFields(sent) : changedFields(current, withChanges(base, direct));
      await setFieldOwner(tx, job, fields, isEdit ? "person" : "host");
      if (isEdit) dropGranted(job, next);
      await applyDefinition(tx, job, next, now, { confirm: isPerson });
      await audit(tx, {
        actor,
        action: "job.defined",
        at: now,
        job: job.name,
        detail: { definition: withoutAddress(next) },
      });
    }
    // `apply` asks again for what was rejected.
    if (apply) job.rejectedChange = {};
    if (!isEdit) warnings.push(...(await propose(tx, job, actor, sent, waiting, now)));
    return { ...jobView(job, actor, now), warnings };
  });
}
