import type { Phrase } from "@/lib/base/statement";
import { slotOf } from "@/lib/core/periods/period";
import { SourceFault, notSent, type NotSent, type Resume, type ResumeCall } from "@/lib/core/sources/connector";
import { isCron } from "@/lib/rules/schedule/types";
import type { AttemptRef } from "./attempt-record";
import { Cluster } from "./cluster";
import type { Cursor } from "./cursor";
import type { CronJobRef } from "./describe-job";
import { cronJobKeyOf, keyOf, originOf } from "./origin";
import { isSettled } from "./read-runs";
import { unseenSuccess } from "./removed-jobs";
import { hasEnded, type CronJob, type Job } from "./replies";
import { resumeJob } from "./resume-job";
import { say } from "./say";
import { scheduleOf, unmetStart } from "./schedule";
import type { Settings } from "./settings";

/** What has happened in the cluster since the reading that the person's answers rest on. */
function whyNot(resume: Resume<Settings, Cursor>, cronJob: CronJob, jobs: Job[], now: number): Phrase | null {
  const { settings, cursor, job, runId, order, evidence } = resume;
  const { metadata, spec, status } = cronJob;
  if (metadata.uid !== (evidence.job?.ref as CronJobRef).cronJobId) return say("cronJobReplaced");
  if (spec.suspend) return say("resumeSuspended");

  const [seen, slot] = [cursor?.cronJobs[keyOf(cronJob)], slotOf(job, order.period)];
  const stoppedJob = (evidence.attempt?.ref as AttemptRef | undefined)?.job.name;
  const mayBeOfPeriod = (other: Job): boolean => {
    const { period, scheduledAt } = originOf(other);
    if (period !== undefined) return period === order.period;
    return other.metadata.name === stoppedJob || scheduledAt === undefined || scheduledAt === slot;
  };
  const rival = jobs.find((other) => !isSettled(other, seen) && mayBeOfPeriod(other));
  if (rival) return say("otherJob", { job: rival.metadata.name });
  // Kubernetes applies the policy only to the Jobs that it starts itself.
  const active = spec.concurrencyPolicy !== "Allow" && jobs.find((other) => !hasEnded(other));
  if (active) return say("oneAtATime", { job: active.metadata.name, policy: spec.concurrencyPolicy });

  const hasStartedSince = slot !== null && slot > (seen?.startedFor ?? 0) && slot <= (status.lastScheduleTime ?? 0);
  if (hasStartedSince || unseenSuccess(cronJob, jobs, seen)) return say("ranSince");
  const schedule = scheduleOf(spec, settings.timeZone, now);
  const unmet = unmetStart(cronJob, schedule, now);
  const isOwed = !!unmet && !unmet.isGivenUp && (isCron(schedule) ? unmet.at === slot : runId === null);
  if (isOwed) return say("startOwed");
  return (slot ?? 0) > now ? say("stillToCome") : null;
}

export async function prepare(resume: Resume<Settings, Cursor>): Promise<ResumeCall | NotSent> {
  const ref = resume.evidence.job?.ref as CronJobRef | undefined;
  if (!ref) return notSent(say("cronJobGone"));
  return async () => {
    try {
      const cluster = new Cluster(resume.settings);
      const { cronJob, template } = (await cluster.cronJob(ref.namespace, ref.name)) ?? {};
      if (!cronJob || !template || cronJob.metadata.deletionTimestamp) return notSent(say("cronJobGone"));
      const jobs = (await cluster.jobs(ref.namespace)).filter((job) => cronJobKeyOf(job) === keyOf(cronJob));
      const cause = whyNot(resume, cronJob, jobs, Date.now());
      return cause
        ? notSent(cause)
        : await cluster.createJob(ref.namespace, resumeJob(cronJob, template, resume.order));
    } catch (error) {
      // Once the Job's request has left, nothing is thrown.
      if (error instanceof SourceFault) return notSent(error.phrase);
      throw error;
    }
  };
}
