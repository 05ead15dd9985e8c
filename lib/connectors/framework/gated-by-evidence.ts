// What the gate asks of a connector, answered from the evidence that it gave with its records. A connector declares
// `queuedWork: retryInEvidence`, and `scope: "any_stage", offers: offersInEvidence` in its `resume`.
import type { Job } from "@/lib/core/jobs/job";
import { attemptsOf, type StoredAttempt } from "@/lib/core/sources/evidence";
import { isUnlisted } from "@/lib/core/sources/read-sources";
import type { Rerun } from "@/lib/protocol/attempts";
import type { ResumeOffer } from "@/lib/rules/decision/types";

/** What the system said of a run no longer holds once it has run that one again. */
function notYetRerun(attempts: Map<string, StoredAttempt>): [string, StoredAttempt][] {
  const followed = new Set([...attempts.values()].map(({ follows }) => follows));
  return [...attempts].filter(([runId]) => !followed.has(runId));
}

export async function retryInEvidence(
  job: Job,
  runIds: string[],
  now: Date,
  dueAt: Date | null,
): Promise<"retry" | undefined> {
  const { job: evidence, attempts } = await attemptsOf(job.id, runIds);
  const isOwed = runIds.length === 0 && !!dueAt && dueAt.getTime() >= Date.parse(evidence?.owesFrom ?? "");
  const waits = isOwed || notYetRerun(attempts).some(([, { willRetry }]) => willRetry);
  // A job that was deleted there is never retried, and nothing would tell of that.
  return waits && !(await isUnlisted(job, now)) ? "retry" : undefined;
}

export async function offersInEvidence(job: Job, runIds: string[], now: Date): Promise<ResumeOffer[]> {
  const evidence = await attemptsOf(job.id, runIds);
  if (evidence.job?.cannotResume) return [];
  const byRun: [string | null, Rerun[]][] = [
    [null, evidence.job?.start ? [evidence.job.start] : []],
    ...notYetRerun(evidence.attempts).map(([runId, { reruns = [] }]): [string, Rerun[]] => [runId, reruns]),
  ];
  return byRun.flatMap(([runId, reruns]) =>
    reruns
      .filter(({ until }) => !until || Date.parse(until) > now.getTime())
      .map(({ run, including }) => ({ runId, run, including })),
  );
}
