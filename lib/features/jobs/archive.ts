import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { prose } from "@/lib/base/fields";
import { jobsThatNeed } from "@/lib/core/jobs/chains";
import { jobView, type Job } from "@/lib/core/jobs/job";
import { lifeError } from "@/lib/core/jobs/life-error";
import { lockJob, saveJobs } from "@/lib/core/jobs/load-jobs";
import { unarchive } from "@/lib/core/jobs/unarchive";
import { ranked } from "@/lib/core/periods/by-rank";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { catchUp } from "@/lib/core/periods/expect-starts";
import { withFacts } from "@/lib/core/periods/load-periods";
import { changeRow } from "@/lib/core/periods/period";
import { settle } from "@/lib/core/periods/settle";
import { countStops, stopsIn, where } from "@/lib/core/periods/stops-matching";
import { LIVE_PLAN, OPEN_STEP } from "@/lib/features/plans/plan";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { JobView } from "@/lib/protocol/jobs";

export const archiveInput = z.object({ reason: prose() });

async function requireNothingOpen(tx: Tx, job: Job): Promise<void> {
  const jobId = job.id;
  const count = await countStops(where(stopsIn(null), `p."jobId" = ?`, jobId));
  if (count > 0) throw new Problem("conflict", lifeError("hasStops", { count }));
  const atWork = await tx.period.findFirst({
    where: { jobId, ...ranked({ in: [quietRank("resuming"), quietRank("running")] }) },
  });
  if (atWork) throw new Problem("conflict", lifeError("isRunning", { period: atWork.name }));
  const step = await tx.planStep.findFirst({ where: { jobId, ...OPEN_STEP, plan: LIVE_PLAN } });
  if (step) throw new Problem("conflict", lifeError("isInPlan"));
  // They would wait for it every night.
  const jobs = (await jobsThatNeed(job)).filter(({ archivedAt }) => !archivedAt).map(({ name }) => name);
  if (jobs.length > 0) throw new Problem("conflict", lifeError("isNeeded", { jobs: jobs.join(", ") }));
}

/** A start that is due would be missed a moment later, and bring the job back. Closing its period would block a real one. */
async function expectNoMore(tx: Tx, job: Job, now: Date): Promise<void> {
  const isDue = { jobId: job.id, ...ranked({ equals: quietRank("due") }) };
  const due = await withFacts([job], await tx.period.findMany({ where: isDue }));
  const waiting = due.find(({ runs }) => runs.length > 0);
  if (waiting) throw new Problem("conflict", lifeError("isRunning", { period: waiting.row.name }));
  for (const period of due) changeRow(period, { dueAt: null });
  await settle(tx, due, now);
}

export async function archiveJob(
  actor: Actor,
  name: string,
  { reason }: z.infer<typeof archiveInput>,
  now: Date,
): Promise<JobView> {
  requireRole(actor, "responder");
  return write(async (tx) => {
    const job = await lockJob(tx, name);
    if (job.archivedAt) return jobView(job, actor, now);
    await catchUp(tx, job, now);
    await requireNothingOpen(tx, job);
    await expectNoMore(tx, job, now);
    const archive = { at: now.toISOString(), by: actor.name, reason };
    await saveJobs(tx, Object.assign(job, { archivedAt: now, archive, nextLookAt: null }));
    await audit(tx, { actor, action: "job.archived", at: now, job: job.name, detail: { reason } });
    return jobView(job, actor, now);
  });
}

export async function unarchiveJob(actor: Actor, name: string, now: Date): Promise<JobView> {
  requireRole(actor, "responder");
  return write(async (tx) => {
    const job = await lockJob(tx, name);
    await unarchive(tx, job, actor, now);
    await catchUp(tx, job, now);
    return jobView(job, actor, now);
  });
}
