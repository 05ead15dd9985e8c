import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { identifier } from "@/lib/base/fields";
import { jobView, openPause, withoutAddress } from "@/lib/core/jobs/job";
import { lockJob, saveJobs } from "@/lib/core/jobs/load-jobs";
import { setPause } from "@/lib/core/jobs/pauses";
import { jobError } from "@/lib/i18n/en/job-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { JobView } from "@/lib/protocol/jobs";
import { applyDefinition, checkSchedule, requireLeadToLoosen } from "./apply-definition";
import { startingNow, withChanges, withPersonsMarks, setFieldOwner, changedFields } from "./host-change";

export const pendingChangeInput = z.object({ id: identifier, accept: z.boolean() });

export async function confirmJob(actor: Actor, name: string, now: Date): Promise<JobView> {
  requireRole(actor, "responder");
  return write(async (tx) => {
    const job = await lockJob(tx, name);
    if (!job.confirmed) {
      await applyDefinition(tx, job, job.definition, now, { confirm: true });
      await audit(tx, {
        actor,
        action: "job.confirmed",
        at: now,
        job: job.name,
        detail: { definition: withoutAddress(job.definition) },
      });
    }
    return jobView(job, actor, now);
  });
}

/** `id` names the change that the person read, so a token cannot swap it for another before they press the button. */
export async function decidePendingChange(
  actor: Actor,
  name: string,
  { id, accept }: z.infer<typeof pendingChangeInput>,
  now: Date,
): Promise<JobView> {
  requireRole(actor, "responder");
  return write(async (tx) => {
    const job = await lockJob(tx, name);
    if (job.pendingChange?.id !== id) throw new Problem("out_of_date", jobError("changeReplaced"));
    const { change } = job.pendingChange;
    if (!accept) job.rejectedChange = { ...job.rejectedChange, ...change };
    await saveJobs(tx, Object.assign(job, { pendingChange: null }));
    if (accept) {
      // The marks are read afresh: a person may have removed one while the change waited.
      const stages =
        change.stages &&
        withPersonsMarks(
          job.definition.stages,
          change.stages.map(({ name, kind, needs }) => ({ name, kind, needs })),
        );
      const next = withChanges(job.definition, startingNow(job.definition, { ...change, stages }, now));
      checkSchedule(next, now);
      requireLeadToLoosen(actor, job.definition, next);
      await setFieldOwner(tx, job, changedFields(job.definition, next), "host");
      await applyDefinition(tx, job, next, now);
      if (change.paused) await setPause(tx, job, actor, { from: now.getTime(), reason: null, origin: "token" }, now);
      else if (change.paused === false && openPause(job)?.origin === "token") await setPause(tx, job, actor, null, now);
    }
    await audit(tx, {
      actor,
      action: accept ? "job.change_accepted" : "job.change_rejected",
      at: now,
      job: job.name,
      detail: { change },
    });
    return jobView(job, actor, now);
  });
}
