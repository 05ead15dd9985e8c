import { z } from "zod";
import { instant, jobKey, jobName, label, prose, stageName } from "@/lib/base/fields";
import { invalid, issueOf, saying } from "@/lib/base/invalid";
import { jobError } from "@/lib/i18n/en/job-errors";
import {
  DEFAULT_STAGES,
  MOST_STAGES,
  REPEAT_SAFE_GROUNDS,
  STAGE_KINDS,
  isWriting,
  stageKey,
} from "@/lib/rules/decision/stages";
import { DEFAULT_WAIT_SECONDS, LONGEST_WAIT_SECONDS, type JobRules } from "@/lib/rules/decision/types";
import { PERIOD_UNITS, type PeriodRule, type Schedule } from "@/lib/rules/schedule/types";
import { JOB_MEANINGS, described } from "./field-meanings";
import { OWN_WAYS, type ResumeWay } from "./orders";
import { checkStageGraph, stageNeeds } from "./stage-lists";

/** A job needs no notepad only if all five hold. */
export const NOTEPAD_QUESTIONS = ["read_only", "same_result", "content_keyed", "idempotency_key", "queryable"] as const;

/** A job must not be able to unlock or silence itself, so its token's change to one of these waits for a person. */
export const GUARDED_FIELDS = [
  "stages",
  "checks",
  "period",
  "caps",
  "catchUp",
  "needsApproval",
  "paused",
  "answerTtlSeconds",
  "overlap",
  "retry",
  "resume",
  "tags",
  "runbook",
  "alerts",
  "alertAfter",
  "lateSeconds",
  "needs",
  "waitSeconds",
];

export interface JobDefinition extends Omit<JobRules, "sourceTimes" | "ranges"> {
  description: string | null;
  /** The team or person to ask about it. */
  owner: string | null;
  /** The address of its runbook. */
  runbook: string | null;
  schedule: Schedule | null;
  period: PeriodRule;
  since: string;
  catchUp: "each" | "latest";
  /** Its stops stand first in triage. */
  urgent: boolean;
  /** Channels can be routed by them. */
  tags: string[];
  /** Whether a stop pages someone at once, or waits for the daily summary. */
  alerts: "page" | "summary";
  /** How many stops in a row it takes to alert. It applies only to stops that the next success would close. */
  alertAfter: number;
  /** How late its records come by design, as from a laptop or a sheet. */
  lateSeconds: number;
  /** `url` and `timeoutSeconds` are a webhook's. An address can hold a secret, so only admins see it: others get null. */
  resume: { via: ResumeWay; url?: string | null; timeoutSeconds?: number };
  /** Whether a period may start while another is running. */
  overlap: "hold" | "allow";
  /** For `input` and `compute` stages only. Each cap is for one run as a whole. */
  retry: { count: number; seconds: number; costUsd: number } | null;
  notepadReview: Record<(typeof NOTEPAD_QUESTIONS)[number], boolean> | null;
  /** A person says that its command works on the period that it is given, and not on today. */
  worksOnPeriod: boolean;
  restSafe: boolean;
  /** The jobs whose period has to be done before this job's may start. */
  needs: string[];
  waitSeconds: number;
}

export function defaultDefinition(now: Date): JobDefinition {
  return {
    description: null,
    owner: null,
    runbook: null,
    schedule: null,
    period: { unit: "slot", offset: 0 },
    since: now.toISOString(),
    graceSeconds: 300,
    silenceSeconds: 3600,
    maxDurationSeconds: 86_400,
    answerTtlSeconds: 7200,
    stages: DEFAULT_STAGES,
    checks: [],
    caps: { resumes: 3, durationSeconds: null, costUsd: null },
    catchUp: "each",
    needsApproval: false,
    urgent: false,
    tags: [],
    alerts: "page",
    alertAfter: 1,
    lateSeconds: 0,
    resume: { via: "manual" },
    overlap: "hold",
    retry: null,
    notepadReview: null,
    worksOnPeriod: false,
    restSafe: false,
    needs: [],
    waitSeconds: DEFAULT_WAIT_SECONDS,
  };
}

const CENTURY_SECONDS = 36_525 * 86_400;
const seconds = (least: number): z.ZodNumber => z.int().min(least).max(CENTURY_SECONDS);

function distinct<Item>(keyOf: (item: Item) => string): (items: Item[]) => boolean {
  return (items) => new Set(items.map(keyOf)).size === items.length;
}

const stageSchema = z
  .strictObject({
    name: stageName,
    kind: z.enum(STAGE_KINDS),
    repeatSafe: z.enum(REPEAT_SAFE_GROUNDS).optional(),
    needs: stageNeeds.optional(),
  })
  .refine((stage) => !stage.repeatSafe || isWriting(stage), {
    path: ["repeatSafe"],
    ...saying(jobError("repeatSafeNeedsWrite")),
  });

// One object with a check, not a union: a union's error would name no field.
const scheduleSchema = z
  .strictObject({
    cron: label(200).optional(),
    timeZone: label(100).optional(),
    calendar: label(100).nullish(),
    everySeconds: seconds(1).optional(),
  })
  .transform(({ cron, timeZone, calendar, everySeconds }, context): Schedule => {
    if (everySeconds && calendar) {
      context.addIssue(issueOf(jobError("calendarNeedsCron"), ["calendar"]));
      return z.NEVER;
    }
    if (everySeconds && !cron && !timeZone) return { everySeconds };
    if (cron && timeZone && !everySeconds) return { cron, timeZone, ...(calendar !== undefined && { calendar }) };
    const missing = everySeconds ? "everySeconds" : cron ? "timeZone" : "cron";
    context.addIssue(issueOf(jobError("cronOrInterval"), [missing]));
    return z.NEVER;
  });

export function resumeSchema(sourceWays: string[]): z.ZodType<JobDefinition["resume"]> {
  return z
    .strictObject({
      via: z.enum([...OWN_WAYS, ...sourceWays]),
      url: z
        .url({ protocol: /^https?$/, ...saying(invalid("notWebAddress")) })
        .max(2000)
        .nullish(),
      timeoutSeconds: z.int().min(1).max(120).optional(),
    })
    .refine(({ via, url }) => via === "webhook" || !url, { path: ["url"], ...saying(jobError("addressNeedsWebhook")) });
}

/** Strict, because a misspelt `needsApproval` that is quietly dropped leaves a job unguarded. */
export const jobInput = z
  .strictObject(
    described(JOB_MEANINGS, {
      description: prose(500).nullable(),
      owner: label(100).nullable(),
      runbook: z
        .url({ protocol: /^https?$/, ...saying(invalid("notWebAddress")) })
        .max(500)
        .nullable(),
      schedule: scheduleSchema.nullable(),
      period: z.strictObject({
        unit: z.enum(PERIOD_UNITS).default("slot"),
        offset: z.int().min(-366).max(366).default(0),
      }),
      since: instant,
      graceSeconds: seconds(0),
      silenceSeconds: seconds(1),
      maxDurationSeconds: seconds(1),
      answerTtlSeconds: seconds(1),
      stages: z
        .array(stageSchema)
        .min(1)
        .max(MOST_STAGES)
        .refine(
          distinct((stage: { name: string }) => stageKey(stage.name)),
          saying(jobError("stageTwice")),
        )
        .superRefine(checkStageGraph),
      checks: z
        .array(z.strictObject({ id: label(100), question: prose(300), howToCheck: prose().optional() }))
        .max(20)
        .refine(
          distinct((check: { id: string }) => check.id),
          saying(jobError("questionTwice")),
        ),
      caps: z
        .strictObject({
          resumes: z.int().min(0).nullable(),
          durationSeconds: seconds(1).nullable(),
          costUsd: z.number().positive().nullable(),
        })
        .partial(),
      catchUp: z.enum(["each", "latest"]),
      needsApproval: z.boolean(),
      urgent: z.boolean(),
      tags: z.array(label(50)).max(20),
      alerts: z.enum(["page", "summary"]),
      alertAfter: z.int().min(1).max(1000),
      lateSeconds: seconds(0),
      paused: z.boolean(),
      resume: resumeSchema([]),
      overlap: z.enum(["hold", "allow"]),
      retry: z
        .strictObject({ count: z.int().min(0).max(100), seconds: seconds(1), costUsd: z.number().min(0) })
        .nullable(),
      notepadReview: z.record(z.enum(NOTEPAD_QUESTIONS), z.boolean()).nullable(),
      worksOnPeriod: z.boolean(),
      restSafe: z.boolean(),
      needs: z
        .array(jobName, { ...saying(jobError("needsList")) })
        .max(50)
        .refine(distinct(jobKey), saying(jobError("jobTwice"))),
      waitSeconds: z.int().min(0).max(LONGEST_WAIT_SECONDS),
    }),
  )
  .partial()
  .meta({ id: "JobDefinition" });

export type JobInput = z.output<typeof jobInput>;
