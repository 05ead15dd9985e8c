import { SYSTEM } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { nextSlot } from "@/lib/rules/schedule/slots";
import { isCron } from "@/lib/rules/schedule/types";
import { jobsNeededBy } from "./chains";
import type { Job } from "./job";
import { saveJobs } from "./load-jobs";

/** A start whose grace still runs is expected too. */
function nextLookFrom({ definition: { schedule, since, graceSeconds } }: Job, now: Date): Date | null {
  if (!isCron(schedule)) return schedule && now;
  const slot = nextSlot(schedule, Math.max(now.getTime() - graceSeconds * 1000, Date.parse(since) - 1));
  return slot === null ? null : new Date(slot);
}

/**
 * Watches a locked job again from now on, so the time in the archive has no missed starts. One that the system takes
 * out is marked as returned, until a person does the same.
 */
export async function unarchive(tx: Tx, job: Job, actor: Actor, now: Date): Promise<void> {
  if (!job.archive || !(job.archivedAt || job.archive.returned)) return;
  const returned = actor.kind === "system";
  if (job.archivedAt) {
    job.archive.endedAt = now.toISOString();
    job.nextLookAt = nextLookFrom(job, now);
  }
  job.archive.returned = returned;
  await saveJobs(tx, Object.assign(job, { archivedAt: null }));
  await audit(tx, { actor, action: returned ? "job.returned" : "job.unarchived", at: now, job: job.name });
  // Otherwise it would wait for a job that is on no list.
  for (const needed of await jobsNeededBy(job)) if (needed.archivedAt) await unarchive(tx, needed, SYSTEM, now);
}
