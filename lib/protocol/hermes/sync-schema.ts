import { z } from "zod";
import { identifier, instant, label, storable } from "@/lib/base/fields";
import { saying } from "@/lib/base/invalid";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { isTimeZone } from "@/lib/rules/schedule/zones";

// What Hermes' host sends, and what it is answered.

export const MOST_OUTPUT_LENGTH = 32_000;
export const MOST_TEXT_LENGTH = 4000;
export const MOST_NOTEPAD_KEYS = 200;
export const MOST_INCIDENTS = 20;
export const MOST_FINDINGS = 20;
export const MOST_ATTEMPTS_AT_ONCE = 500;
const MOST_JOBS = 2000;

/** Hermes' own words are cut and cleaned, never refused: one odd job must not hide all the others. */
function text(length = MOST_TEXT_LENGTH): z.ZodString {
  return z.string().overwrite((value) => storable(maskSecrets(value.slice(0, 2 * length)).slice(0, length)));
}

const time = instant.nullable();

const schedule = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("cron"), expr: text(200) }),
  z.object({ kind: z.literal("interval"), minutes: z.number().positive() }),
  z.object({ kind: z.literal("once"), runAt: instant }),
  z.object({ kind: z.literal("other"), text: text(200) }),
]);

const job = z.object({
  id: identifier,
  name: text(200),
  /** False for one that only the ledger knows: it was removed, or was a one-off that has finished. */
  listed: z.boolean(),
  /** Null where no further start is planned. */
  schedule: schedule.nullable(),
  paused: z.boolean(),
  pausedReason: text(500).nullable(),
  deliver: text(500).nullable(),
  nextRunAt: time,
  /** A rerun that Hermes has planned by itself, off the job's schedule. `of` is the attempt that failed. */
  pendingRetry: z.object({ of: identifier, at: instant }).optional(),
  /** Null where it could not be read. */
  notepad: z
    .array(z.object({ key: text(200), value: text(), updatedAt: time }))
    .max(MOST_NOTEPAD_KEYS)
    .nullable(),
  incidents: z
    .array(z.object({ id: text(200), state: text(50), error: text(), firstSeenAt: time, lastSeenAt: time }))
    .max(MOST_INCIDENTS),
  /** What `hermes cron doctor` says of it. Null where the doctor gave no answer. */
  findings: z.array(text(500)).max(MOST_FINDINGS).nullable(),
});

const attempt = z.object({
  id: identifier,
  jobId: identifier,
  /** As the ledger has it, because a later Hermes may know more than five. */
  status: text(50),
  /** What started it. */
  source: text(50).nullable(),
  pid: z.int().nullable(),
  /** Whether its process lives. Null for one that has ended. */
  alive: z.boolean().nullable(),
  claimedAt: instant,
  startedAt: time,
  finishedAt: time,
  scheduledAt: time,
  error: text().nullable(),
  deliveryOutcome: text(50).nullable(),
  deliveryError: text().nullable(),
  /** A target took the message, and gave no receipt for it. */
  deliveryUnverified: z.boolean().optional(),
  /** It failed before it reached a model, so the agent did nothing. */
  reachedNoModel: z.boolean().optional(),
  /** The failed attempt that Hermes reran with this one. */
  retryOf: identifier.optional(),
  /** `text` is what Hermes would deliver: `file` without its heading and prompt. With `silent`, it had nothing to report. */
  output: z
    .object({ file: text(500), text: text(MOST_OUTPUT_LENGTH), cut: z.boolean(), silent: z.boolean() })
    .nullable(),
});

/** One profile, or with `more` a part of one. */
export const syncInput = z
  .object({
    source: label(200),
    host: label(255),
    profile: text(255),
    timeZone: label(100).refine(isTimeZone, saying(scheduleError("notZone"))),
    /** By the host's clock, just before the ledger was read. */
    readAt: instant,
    /** The sender stays, and carries out resumes. */
    watching: z.boolean(),
    jobs: z
      .array(job)
      .min(1, saying(sourceError("hermesNoJobs")))
      .max(MOST_JOBS),
    attempts: z.array(attempt).max(MOST_ATTEMPTS_AT_ONCE),
    more: z.boolean(),
    /** What is wrong although the ledger was read, such as a stopped ticker. */
    faults: z.array(text()).max(10),
  })
  .refine(({ jobs, attempts }) => attempts.every(({ jobId }) => jobs.some(({ id }) => id === jobId)), {
    path: ["attempts"],
    ...saying(sourceError("hermesStrayAttempt")),
  })
  .meta({ id: "HermesSync" });

export const faultInput = z.object({ source: label(200), fault: text().min(1), ifKnown: z.boolean().default(false) });

export type HermesSync = z.output<typeof syncInput>;
export type HermesSchedule = z.output<typeof schedule>;
export type HermesJob = z.output<typeof job>;
export type PendingRetry = NonNullable<HermesJob["pendingRetry"]>;
export type NotepadEntry = NonNullable<HermesJob["notepad"]>[number];
export type Incident = HermesJob["incidents"][number];
export type HermesAttempt = z.output<typeof attempt>;
export type HermesOutput = NonNullable<HermesAttempt["output"]>;

export interface HermesOrder {
  id: string;
  job: string;
  period: string;
  hermesJobId: string;
}

export interface SyncReceipt {
  newJobs: number;
  records: number;
  warnings: string[];
  orders: HermesOrder[];
}
