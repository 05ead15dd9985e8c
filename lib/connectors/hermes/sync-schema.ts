import { z } from "zod";
import { identifier, instant, label, storable } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import {
  MOST_ATTEMPTS_AT_ONCE,
  MOST_FINDINGS,
  MOST_INCIDENTS,
  MOST_NOTEPAD_KEYS,
  MOST_OUTPUT_LENGTH,
  MOST_TEXT_LENGTH,
  type HermesSync,
} from "@/lib/protocol/hermes/views";
import { isTimeZone } from "@/lib/rules/schedule/zones";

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
  listed: z.boolean(),
  schedule: schedule.nullable(),
  paused: z.boolean(),
  pausedReason: text(500).nullable(),
  deliver: text(500).nullable(),
  nextRunAt: time,
  pendingRetry: z.object({ of: identifier, at: instant }).optional(),
  notepad: z
    .array(z.object({ key: text(200), value: text(), updatedAt: time }))
    .max(MOST_NOTEPAD_KEYS)
    .nullable(),
  incidents: z
    .array(z.object({ id: text(200), state: text(50), error: text(), firstSeenAt: time, lastSeenAt: time }))
    .max(MOST_INCIDENTS),
  findings: z.array(text(500)).max(MOST_FINDINGS).nullable(),
});

const attempt = z.object({
  id: identifier,
  jobId: identifier,
  status: text(50),
  source: text(50).nullable(),
  pid: z.int().nullable(),
  alive: z.boolean().nullable(),
  claimedAt: instant,
  startedAt: time,
  finishedAt: time,
  scheduledAt: time,
  error: text().nullable(),
  deliveryOutcome: text(50).nullable(),
  deliveryError: text().nullable(),
  deliveryUnverified: z.boolean().optional(),
  reachedNoModel: z.boolean().optional(),
  retryOf: identifier.optional(),
  output: z
    .object({ file: text(500), text: text(MOST_OUTPUT_LENGTH), cut: z.boolean(), silent: z.boolean() })
    .nullable(),
});

export const syncInput = z
  .object({
    source: label(200),
    host: label(255),
    profile: text(255),
    timeZone: label(100).refine(isTimeZone, "This is not a known time zone."),
    readAt: instant,
    watching: z.boolean(),
    jobs: z.array(job).min(1, "A profile with no jobs is a fault: report it as one.").max(MOST_JOBS),
    attempts: z.array(attempt).max(MOST_ATTEMPTS_AT_ONCE),
    more: z.boolean(),
    faults: z.array(text()).max(10),
  })
  .refine(({ jobs, attempts }) => attempts.every(({ jobId }) => jobs.some(({ id }) => id === jobId)), {
    path: ["attempts"],
    error: "An attempt is of a job that is not in jobs.",
  })
  .meta({ id: "HermesSync" }) satisfies z.ZodType<HermesSync>;

export const faultInput = z.object({ source: label(200), fault: text().min(1), ifKnown: z.boolean().default(false) });
