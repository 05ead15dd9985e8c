import type { Job } from "@/lib/core/jobs/job";
import { evidenceOf } from "@/lib/core/sources/evidence";
import { isSourceDown } from "@/lib/core/sources/read-sources";
import type { AttemptEvidence, JobEvidence } from "@/lib/protocol/hermes/views";

interface PeriodOfJob {
  job: Job;
  runs: { runId: string }[];
}

/** What Hermes is going to do for a period by itself, so that a person must not do it too. */
export async function queuedAtSource({ job, runs }: PeriodOfJob, now: Date): Promise<"retry" | "delivery" | undefined> {
  if (!job.sourceId || runs.length === 0) return undefined;
  const runIds = runs.map(({ runId }) => runId);
  const evidence = await evidenceOf(job.id, runIds);
  const retry = (evidence.job as JobEvidence | null)?.pendingRetry;
  if (retry && runIds.includes(retry.of)) {
    // With nobody left to tell of its end, the wait would hold for ever.
    const outOfDate = Date.parse(retry.at) < now.getTime() && (await isSourceDown(job, now));
    if (!outOfDate) return "retry";
  }
  const attempts = Object.values(evidence.runs) as AttemptEvidence[];
  return attempts.some(({ deliveryOutcome }) => deliveryOutcome === "queued") ? "delivery" : undefined;
}
