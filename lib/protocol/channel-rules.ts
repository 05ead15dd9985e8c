import { z } from "zod";
import { jobName, label } from "@/lib/base/fields";
import { LOCALES } from "@/lib/i18n/locales";
import { isTimeZone } from "@/lib/rules/schedule/zones";

export const AUDIENCES = ["on_call", "lead"] as const;
export type Audience = (typeof AUDIENCES)[number];

const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, "Give a time such as 09:00.");

export const channelRules = z.strictObject({
  audience: z.enum(AUDIENCES).default("on_call"),
  /** With neither jobs nor tags, it hears of every job. */
  jobs: z.array(jobName).max(1000).default([]),
  tags: z.array(label(50)).max(100).default([]),
  locale: z.enum(LOCALES).default("en"),
  timeZone: label(100).refine(isTimeZone, "Give an IANA time zone, such as Asia/Tokyo or UTC.").default("UTC"),
  quietHours: z
    .strictObject({ from: timeOfDay, to: timeOfDay })
    .refine(({ from, to }) => from !== to, "Quiet hours must end at another time than they begin.")
    .nullable()
    .default(null),
  /** When it gets the daily summary. Null for never. */
  summaryAt: timeOfDay.nullable().default("09:00"),
});

export type ChannelRules = z.output<typeof channelRules>;
