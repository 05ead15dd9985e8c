import type { Job } from "@/lib/core/jobs/job";
import { attemptsOf } from "@/lib/core/sources/evidence";
import { isUnlisted } from "@/lib/core/sources/read-sources";
import type { ResumeOffer } from "@/lib/rules/decision/types";

/** A resume is a new Job, so it rests on the CronJob as it is now, and needs nothing of the run that stopped. */
export async function offers(job: Job, runIds: string[], now: Date): Promise<ResumeOffer[]> {
  const { job: evidence } = await attemptsOf(job.id, []);
  if (!evidence || evidence.cannotResume || (await isUnlisted(job, now))) return [];
  return [...(evidence.start ? [null] : []), ...runIds].map((runId) => ({ runId }));
}
