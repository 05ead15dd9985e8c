import { fromLocalInput } from "@/components/ui/local-time";
import type { JobDefinition, JobInput } from "@/lib/protocol/job-definition";
import type { ResumeWay } from "@/lib/protocol/orders";
import type { CustomCheck } from "@/lib/rules/decision/types";
import { isCron, type PeriodRule, type Schedule } from "@/lib/rules/schedule/types";
import { stageDrafts, stagesOf, type StageDraft } from "./stage-drafts";

export const TIME_LIMITS = ["graceSeconds", "silenceSeconds", "maxDurationSeconds", "answerTtlSeconds"] as const;
export const CAPS = ["resumes", "durationSeconds", "costUsd"] as const;
export const RETRY_CAPS = ["retryCount", "retrySeconds", "retryCostUsd"] as const;

export type NumberField =
  | (typeof TIME_LIMITS)[number]
  | (typeof CAPS)[number]
  | (typeof RETRY_CAPS)[number]
  | "everySeconds"
  | "alertAfter"
  | "lateSeconds"
  | "waitSeconds"
  | "offset"
  | "timeoutSeconds";

/** A definition as the form holds it: flat, and with numbers as they are being typed. */
export interface Draft extends Record<NumberField, string> {
  description: string;
  owner: string;
  runbook: string;
  scheduleKind: "cron" | "interval" | "none";
  cron: string;
  timeZone: string;
  /** Blank for none. */
  calendar: string;
  unit: PeriodRule["unit"];
  /** Blank leaves it as it is. */
  since: string;
  stages: StageDraft[];
  needs: string[];
  checks: CustomCheck[];
  catchUp: JobDefinition["catchUp"];
  needsApproval: boolean;
  urgent: boolean;
  worksOnPeriod: boolean;
  restSafe: boolean;
  tags: string[];
  /** Beside `tags`, so that one with a comma in it is kept until the field is edited. */
  typedTags?: string;
  alerts: JobDefinition["alerts"];
  via: JobDefinition["resume"]["via"];
  /** Blank for those who may not see it, which keeps it as it is. */
  webhookUrl: string;
  retries: boolean;
  overlap: JobDefinition["overlap"];
  notepadReview: JobDefinition["notepadReview"];
}

export interface DraftProps {
  draft: Draft;
  edit: (change: Partial<Draft>) => void;
}

export function draftOf(job: JobDefinition & { resumeWay?: ResumeWay }, ownZone: string): Draft {
  const { schedule, caps, retry, resume } = job;
  return {
    description: job.description ?? "",
    owner: job.owner ?? "",
    runbook: job.runbook ?? "",
    scheduleKind: !schedule ? "none" : isCron(schedule) ? "cron" : "interval",
    cron: isCron(schedule) ? schedule.cron : "0 9 * * *",
    timeZone: isCron(schedule) ? schedule.timeZone : ownZone,
    calendar: (isCron(schedule) && schedule.calendar) || "",
    everySeconds: String(schedule && !isCron(schedule) ? schedule.everySeconds : 3600),
    unit: job.period.unit,
    offset: String(job.period.offset),
    since: "",
    graceSeconds: String(job.graceSeconds),
    silenceSeconds: String(job.silenceSeconds),
    maxDurationSeconds: String(job.maxDurationSeconds),
    answerTtlSeconds: String(job.answerTtlSeconds),
    resumes: String(caps.resumes ?? ""),
    durationSeconds: String(caps.durationSeconds ?? ""),
    costUsd: String(caps.costUsd ?? ""),
    stages: stageDrafts(job.stages),
    needs: job.needs,
    waitSeconds: String(job.waitSeconds),
    checks: job.checks,
    catchUp: job.catchUp,
    needsApproval: job.needsApproval,
    urgent: job.urgent,
    worksOnPeriod: job.worksOnPeriod,
    restSafe: job.restSafe,
    tags: job.tags,
    alerts: job.alerts,
    alertAfter: String(job.alertAfter),
    lateSeconds: String(job.lateSeconds),
    via: job.resumeWay ?? resume.via,
    webhookUrl: resume.url ?? "",
    timeoutSeconds: String(resume.timeoutSeconds ?? ""),
    retries: retry !== null,
    retryCount: String(retry?.count ?? ""),
    retrySeconds: String(retry?.seconds ?? ""),
    retryCostUsd: String(retry?.costUsd ?? ""),
    overlap: job.overlap,
    notepadReview: job.notepadReview,
  };
}

function scheduleOf({ scheduleKind, cron, timeZone, calendar, everySeconds }: Draft): Schedule | null {
  if (scheduleKind === "none") return null;
  return scheduleKind === "cron"
    ? { cron, timeZone, ...(calendar && { calendar }) }
    : { everySeconds: Number(everySeconds) };
}

function resumeOf({ via, webhookUrl, timeoutSeconds }: Draft): JobInput["resume"] {
  if (via !== "webhook") return { via };
  return {
    via,
    url: webhookUrl || undefined,
    timeoutSeconds: timeoutSeconds === "" ? undefined : Number(timeoutSeconds),
  };
}

function retryOf({ retries, retryCount, retrySeconds, retryCostUsd }: Draft): JobInput["retry"] {
  return retries ? { count: Number(retryCount), seconds: Number(retrySeconds), costUsd: Number(retryCostUsd) } : null;
}

export type HostFields = Pick<JobDefinition, "schedule" | "period" | "stages" | "needs" | "waitSeconds">;

export function hostFieldsOf(draft: Draft): HostFields {
  return {
    schedule: scheduleOf(draft),
    period: { unit: draft.unit, offset: Number(draft.offset) },
    stages: stagesOf(draft.stages),
    needs: draft.needs.map((name) => name.trim()).filter(Boolean),
    waitSeconds: Number(draft.waitSeconds),
  };
}

/** Every field is sent, because saving replaces the definition. */
export function inputOf(draft: Draft, currentSince?: string): JobInput {
  return {
    description: draft.description.trim() || null,
    owner: draft.owner.trim() || null,
    runbook: draft.runbook.trim() || null,
    ...hostFieldsOf(draft),
    since: fromLocalInput(draft.since) ?? currentSince,
    ...Object.fromEntries(TIME_LIMITS.map((limit) => [limit, Number(draft[limit])])),
    caps: Object.fromEntries(CAPS.map((cap) => [cap, draft[cap] === "" ? null : Number(draft[cap])])),
    checks: draft.checks.map((check) => ({ ...check, howToCheck: check.howToCheck?.trim() || undefined })),
    catchUp: draft.catchUp,
    needsApproval: draft.needsApproval,
    urgent: draft.urgent,
    worksOnPeriod: draft.worksOnPeriod,
    restSafe: draft.restSafe,
    tags: draft.tags,
    alerts: draft.alerts,
    alertAfter: Number(draft.alertAfter),
    lateSeconds: Number(draft.lateSeconds),
    resume: resumeOf(draft),
    retry: retryOf(draft),
    overlap: draft.overlap,
    notepadReview: draft.notepadReview,
  };
}
