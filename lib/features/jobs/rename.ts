import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { jobKey, jobName } from "@/lib/base/fields";
import { nameIsTaken } from "@/lib/core/definitions/define-job";
import { jobsThatNeed } from "@/lib/core/jobs/chains";
import { goesBy, jobView, type Job } from "@/lib/core/jobs/job";
import { lifeError } from "@/lib/core/jobs/life-error";
import { findJobs, lockJob, requireNoSecretIn, saveJobs } from "@/lib/core/jobs/load-jobs";
import { requireRole } from "@/lib/platform/access/actor";
import { extendTokens } from "@/lib/platform/access/token-jobs";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import { driver, write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { saveRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { ChannelRules } from "@/lib/protocol/channels";
import { namesOf } from "@/lib/protocol/job-names";
import type { JobView } from "@/lib/protocol/jobs";

export const renameInput = z.object({ name: jobName });

/** A run gets all of its job's names in one variable. */
const MOST_FORMER_NAMES = 50;

function withPresentName(names: string[], job: Job): string[] {
  return [...new Set(names.map((name) => (goesBy(job, name) ? job.name : name)))];
}

/** Or a channel that is limited to this job would no longer get its alerts. */
async function renameInChannels(tx: Tx, job: Job): Promise<void> {
  for (const { id, rules: text } of await tx.channel.findMany({ where: { removedAt: null } })) {
    const rules = JSON.parse(text) as ChannelRules;
    if (!rules.jobs.some((name) => goesBy(job, name))) continue;
    const renamed = { ...rules, jobs: withPresentName(rules.jobs, job) };
    await tx.channel.update({ where: { id }, data: { rules: JSON.stringify(renamed) } });
  }
}

/** All that is stored of a job goes by its ID, so only the lists that people wrote have to follow. */
export async function renameJob(
  actor: Actor,
  oldName: string,
  { name }: z.infer<typeof renameInput>,
  now: Date,
): Promise<JobView> {
  requireRole(actor, "responder");
  requireNoSecretIn(name, "name");
  return write(async (tx) => {
    const key = jobKey(name);
    // The same lock as for making a job of this name.
    await driver().lockName(tx, `job ${key}`);
    const job = await lockJob(tx, oldName);
    if (job.name === name) return jobView(job, actor, now);
    const holder = (await findJobs([name])).get(key);
    if (holder && holder.id !== job.id) throw nameIsTaken(name, holder);
    if (job.formerNames.length >= MOST_FORMER_NAMES)
      throw new Problem("conflict", lifeError("tooManyNames", { most: MOST_FORMER_NAMES }));

    const from = job.name;
    const dependants = await jobsThatNeed(job);
    const onHost = job.nameOnHost ?? from;
    await saveRows(tx, "FormerName", [{ id: job.key, jobId: job.id }]);
    await tx.formerName.deleteMany({ where: { id: key } });
    const formerNames = [...new Set(namesOf(job))];
    Object.assign(job, { key, name, formerNames, nameOnHost: jobKey(onHost) === key ? null : onHost });
    for (const { definition } of dependants) definition.needs = withPresentName(definition.needs, job);
    await saveJobs(tx, job, ...dependants);
    await renameInChannels(tx, job);
    await extendTokens(tx, namesOf(job));
    await audit(tx, { actor, action: "job.renamed", at: now, job: name, detail: { from } });
    announce("job", from);
    return jobView(job, actor, now);
  });
}
