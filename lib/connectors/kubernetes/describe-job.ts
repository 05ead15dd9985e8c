// What a CronJob says of itself, as a job's definition and evidence.
import type { Statement } from "@/lib/base/statement";
import type { PolledJob } from "@/lib/core/sources/connector";
import type { JobEvidence } from "@/lib/protocol/attempts";
import { previousSlot } from "@/lib/rules/schedule/slots";
import { isCron, type Schedule } from "@/lib/rules/schedule/types";
import { RUN } from "./attempt-record";
import type { HeldStarts } from "./held-starts";
import { linkTo } from "./links";
import { keyOf } from "./origin";
import type { CronJob } from "./replies";
import { say } from "./say";
import { ownZone } from "./schedule";
import type { Settings } from "./settings";

export interface CronJobRef {
  namespace: string;
  name: string;
  cronJobId: string;
}

const DEFAULT_BACKOFF_LIMIT = 6;
/** Two readings fit in this. */
const SAFE_TTL_SECONDS = 120;
const OWN_RUNNER = /(^|[\s/])resumegate(\.\w+)?\s+(wrap|run)\b/;

function retryAdvice({ spec }: CronJob): Statement | undefined {
  const { backoffLimit, backoffLimitPerIndex, podFailurePolicy, template } = spec.jobTemplate.spec;
  const count = backoffLimitPerIndex ?? backoffLimit ?? DEFAULT_BACKOFF_LIMIT;
  if (template.spec.restartPolicy === "OnFailure") return say("retriesOnFailure");
  if (count > 0)
    return say("retries", { field: backoffLimitPerIndex ? "backoffLimitPerIndex" : "backoffLimit", count });
  return podFailurePolicy?.rules.some(({ action }) => action === "Ignore") ? say("retriesIgnored") : undefined;
}

function warningsOf(cronJob: CronJob, schedule: Schedule | null): Statement[] {
  const {
    spec,
    status: { lastScheduleTime: last },
  } = cronJob;
  const { ttlSecondsAfterFinished: ttl = Infinity, template } = spec.jobTemplate.spec;
  const isOffSchedule =
    isCron(schedule) && !ownZone(spec) && last !== undefined && previousSlot(schedule, last) !== last;
  const reportsItself = template.spec.containers.some(({ command, args }) =>
    OWN_RUNNER.test([...command, ...args].join(" ")),
  );
  return [
    !schedule && say("scheduleNotRead", { schedule: spec.schedule }),
    isOffSchedule && say("offSchedule", { zone: schedule.timeZone }),
    (ttl < SAFE_TTL_SECONDS || spec.failedJobsHistoryLimit === 0 || spec.successfulJobsHistoryLimit === 0) &&
      say("removedAtOnce"),
    reportsItself && say("reportsItself"),
  ].filter((warning) => warning !== false);
}

export function describeJob(
  settings: Settings,
  cronJob: CronJob,
  { schedule, mayCreate, starts }: { schedule: Schedule | null; mayCreate: boolean; starts: HeldStarts },
): Omit<PolledJob, "records"> {
  const {
    metadata: { namespace, name, uid },
    spec,
  } = cronJob;
  const advice = retryAdvice(cronJob);
  const evidence: JobEvidence<CronJobRef> = {
    url: linkTo(settings, "cronjob", namespace, name),
    warnings: [...starts.warnings, ...warningsOf(cronJob, schedule)],
    retries: advice && { stages: [RUN.name], advice },
    notStarting: starts.notStarting,
    cannotResume: mayCreate ? (spec.suspend ? say("resumeSuspended") : undefined) : say("readOnly", { namespace }),
    owesFrom: starts.owesFrom,
    start: starts.isOwed ? undefined : {},
    ref: { namespace, name, cronJobId: uid },
  };
  const key = keyOf(cronJob);
  return { key, name: key, way: "kubernetes", definition: { schedule, stages: [RUN], paused: spec.suspend }, evidence };
}
