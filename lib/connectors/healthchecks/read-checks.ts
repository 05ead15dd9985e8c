import { createHash } from "node:crypto";
import { z } from "zod";
import { badInput, fieldError } from "@/lib/base/errors";
import { cutTo, jobName, label, storable } from "@/lib/base/fields";
import { invalid, saying } from "@/lib/base/invalid";
import { MASK, maskPingAddresses } from "@/lib/base/mask-secrets";
import { statements } from "@/lib/base/statement";
import { importErrors } from "@/lib/i18n/en/import-errors";
import type { JobInput } from "@/lib/protocol/job-definition";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import type { Schedule } from "@/lib/rules/schedule/types";
import { pingedDefinition } from "./checks";
import { SLUG, UUID, type Keywords } from "./read-ping";
import type { CheckNote } from "./views";

const say = statements("importErrors.healthchecks", importErrors.healthchecks);

const MOST_CHECKS = 10_000;
const MOST_TAGS = 20;
const DESCRIPTION_LENGTH = 500;

const text = z
  .string()
  .nullish()
  .transform((value) => storable(value ?? "").trim());
const keywordList = text
  .refine((list) => list.length <= 1000, saying(invalid("tooLong", { most: 1000 })))
  .transform((list) => list.split(",").flatMap((word) => word.trim() || []));
const seconds = z
  .int(saying(say("notSeconds")))
  .min(0)
  .max(100 * 365 * 86_400);

const checkSchema = z.object({
  name: text,
  slug: text.refine((slug) => !slug || SLUG.test(slug), saying(say("badSlug"))),
  tags: text,
  desc: text,
  grace: seconds,
  timeout: seconds.min(1).nullish(),
  schedule: text,
  tz: text,
  status: text,
  methods: text,
  uuid: text.refine((uuid) => !uuid || UUID.test(uuid), saying(say("badUuid"))),
  ping_url: text,
  unique_key: text.refine((key) => /^([0-9a-f]{40})?$/.test(key), saying(say("badKey"))),
  filter_http_body: z.boolean().nullish(),
  filter_default_fail: z.boolean().nullish(),
  failure_kw: keywordList,
  success_kw: keywordList,
  start_kw: keywordList,
  filter_subject: z.boolean().nullish(),
  filter_body: z.boolean().nullish(),
});
type Sent = z.output<typeof checkSchema>;

export const checksReply = z.object({
  checks: z
    .array(checkSchema, saying(say("notTheList")))
    .max(MOST_CHECKS, saying(say("tooMany", { most: MOST_CHECKS }))),
});

export interface Check {
  /** The same in a read-only key's reply and in a full one. */
  uniqueKey: string;
  uuid: string | null;
  name: string;
  slug: string | null;
  postOnly: boolean;
  keywords: Keywords | null;
  definition: JobInput;
  notes: CheckNote[];
}

/** Healthchecks' own rule: the SHA-1 of the UUID's first half. */
function uniqueKeyOf(uuid: string): string {
  return createHash("sha1").update(uuid.replaceAll("-", "").slice(0, 16)).digest("hex");
}

function keywordsOf(sent: Sent): Keywords | null {
  const { failure_kw: failure, success_kw: success, start_kw: start } = sent;
  return sent.filter_http_body ? { failure, success, start, failByDefault: sent.filter_default_fail ?? false } : null;
}

function scheduleOf({ schedule: cron, tz, timeout }: Sent, now: Date): Schedule | CheckNote {
  if (!cron) return timeout ? { everySeconds: timeout } : "unreadable_schedule";
  // The reply does not name the kind. This is how Healthchecks tells them apart.
  if (cron.includes("\n") || cron.split(/\s+/).length !== 5) return "on_calendar";
  const schedule = { cron: cron.replace(/\s+/g, " "), timeZone: tz || "UTC" };
  const errors = scheduleErrors(schedule, { unit: "slot", offset: 0 }, now.getTime());
  return errors.length > 0 ? "unreadable_schedule" : schedule;
}

function readCheck(sent: Sent, at: number, now: Date): Check {
  // Older versions give the UUID only as the end of the address.
  const uuid = [sent.uuid, sent.ping_url.slice(-36)].find((value) => UUID.test(value))?.toLowerCase() ?? null;
  const uniqueKey = uuid ? uniqueKeyOf(uuid) : sent.unique_key;
  if (!uniqueKey) throw badInput(fieldError(`checks.${at}`, say("noId")));
  const forViewers = (words: string): string => maskPingAddresses(uuid ? words.replaceAll(uuid, MASK) : words);

  const schedule = scheduleOf(sent, now);
  const sentTags = [...new Set(forViewers(sent.tags).split(/\s+/).filter(Boolean))];
  const tags = sentTags.filter((tag) => label(50).safeParse(tag).success).slice(0, MOST_TAGS);
  const description = forViewers(sent.desc);
  const names = [cutTo(forViewers(sent.name).replace(/[\s\p{Cc}]+/gu, " "), 150).trim(), sent.slug];
  const notes: (CheckNote | false | null | undefined)[] = [
    !uuid && "no_uuid",
    typeof schedule === "string" && schedule,
    sent.filter_http_body && "keywords",
    (sent.filter_subject || sent.filter_body) && "email",
    tags.length < sentTags.length && "tags",
    description.length > DESCRIPTION_LENGTH && "description",
    sent.status === "paused" && "paused",
    sent.status === "down" && "down",
    sent.status === "new" && "never_pinged",
  ];
  return {
    uniqueKey,
    uuid,
    name: names.find((name) => jobName.safeParse(name).success) ?? `check-${uniqueKey.slice(0, 8)}`,
    slug: sent.slug || null,
    postOnly: sent.methods === "POST",
    keywords: keywordsOf(sent),
    definition: {
      ...pingedDefinition(sent.grace),
      schedule: typeof schedule === "string" ? null : schedule,
      description: cutTo(description, DESCRIPTION_LENGTH) || null,
      tags,
      ...(sent.status === "paused" && { paused: true }),
    },
    notes: notes.filter((note) => typeof note === "string"),
  };
}

/** Reads the reply of Healthchecks' management API, in any of its three versions. */
export function readChecks(reply: z.output<typeof checksReply>, now: Date): Check[] {
  return reply.checks.map((sent, at) => readCheck(sent, at, now));
}
