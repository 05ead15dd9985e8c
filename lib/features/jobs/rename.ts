import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { jobKey, jobName } from "@/lib/base/fields";
import { nameIsTaken } from "@/lib/core/definitions/define-job";
import { jobsThatNeed } from "@/lib/core/jobs/chains";
import { jobView } from "@/lib/core/jobs/job";
import { lifeError } from "@/lib/core/jobs/life-error";
import { findJobs, lockJob, requireNoSecretIn, saveJobs, withPresentNames } from "@/lib/core/jobs/load-jobs";
import { followRenames } from "@/lib/features/channels/save-channel";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import { write } from "@/lib/platform/database/database";
import { isDuplicate } from "@/lib/platform/database/errors";
import { saveRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import { namesOf } from "@/lib/protocol/job-names";
import type { JobView } from "@/lib/protocol/jobs";

export const renameInput = z.object({ name: jobName });

/** A run gets all of its job's names in one variable. */
const MOST_FORMER_NAMES = 50;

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
    await saveJobs(tx, job).catch((error: unknown) => {
      // On PostgreSQL, another job can have got the name since the look.
      throw isDuplicate(error) ? new Problem("conflict", lifeError("nameTaken", { name })) : error;
    });
    for (const { definition } of dependants) definition.needs = await withPresentNames(definition.needs);
    await saveJobs(tx, ...dependants);
    await followRenames();
    await audit(tx, { actor, action: "job.renamed", at: now, job: name, detail: { from } });
    announce("job", from);
    announce("access");
    return jobView(job, actor, now);
  });
}
