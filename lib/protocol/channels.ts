import { z } from "zod";
import type { Cause } from "@/lib/base/cause";
import { jobName, label } from "@/lib/base/fields";
import { invalid, saying } from "@/lib/base/invalid";
import type { Statement } from "@/lib/base/statement";
import type { en } from "@/lib/i18n/en";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { LOCALES } from "@/lib/i18n/locales";
import type { ItemCounts } from "@/lib/rules/decision/judge-items";
import { isTimeZone } from "@/lib/rules/schedule/zones";

/** A kind needs a name in the messages, and a line in the registry of channels. */
export type ChannelKind = keyof (typeof en)["channels"]["kind"];

export const MAIL_SECURITY = ["starttls", "tls", "none"] as const;
export type MailSecurity = (typeof MAIL_SECURITY)[number];

export const AUDIENCES = ["on_call", "lead"] as const;
export type Audience = (typeof AUDIENCES)[number];

const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, saying(invalid("notTime")));

export const channelRules = z.strictObject({
  audience: z.enum(AUDIENCES).default("on_call"),
  /** With neither jobs nor tags, it hears of every job. */
  jobs: z.array(jobName).max(1000).default([]),
  tags: z.array(label(50)).max(100).default([]),
  locale: z.enum(LOCALES).default("en"),
  timeZone: label(100)
    .refine(isTimeZone, saying(scheduleError("notZone")))
    .default("UTC"),
  quietHours: z
    .strictObject({ from: timeOfDay, to: timeOfDay })
    .refine(({ from, to }) => from !== to, saying(channelError("quietHoursEmpty")))
    .nullable()
    .default(null),
  /** When it gets the daily summary. Null for never. */
  summaryAt: timeOfDay.nullable().default("09:00"),
});

export type ChannelRules = z.output<typeof channelRules>;

export const MESSAGE_EVENTS = [
  "opened",
  "reminder",
  "escalated",
  "taken",
  "recovered",
  "burst",
  "summary",
  "handoff",
  "test",
] as const;
export type MessageEvent = (typeof MESSAGE_EVENTS)[number];

export interface MessageLink {
  url: string;
  label: string;
}

/** Plain text throughout. Each channel escapes it in its own way, and cuts it to its own limits. */
export interface Message {
  /** The same on each attempt, so that a receiver can drop a repeat. */
  id: string;
  /** The same for all messages about one alert, so that its recovery can close it. */
  key: string;
  event: MessageEvent;
  at: Date;
  urgent: boolean;
  title: string;
  /** The most important first, because the end is what gets cut. */
  lines: string[];
  link: MessageLink | null;
  /** The job's, where it has one. */
  runbook?: MessageLink;
  /** For programs. */
  about: {
    job: string;
    period: string | null;
    state: string | null;
    reason: string | null;
    /** Only where the period has items. */
    items?: ItemCounts[];
  } | null;
  /** A person's own e-mail address. An e-mail channel sends to it instead of its list. */
  to: string | null;
  /** It must page, though the incident that its key has opened may be acknowledged. */
  pagesAgain?: boolean;
}

/** A cause never holds an address or a secret: people other than admins read it. */
export type SendOutcome =
  | { outcome: "sent" }
  /** Trying again may help. */
  | ({ outcome: "failed"; retryAfterSeconds?: number } & Cause)
  /** It will not, until the channel's settings are fixed. `final`: some have it already, so it is never sent again. */
  | ({ outcome: "refused"; final?: true } & Cause);

type SettingName =
  | "url"
  | "secret"
  | "baseUrl"
  | "token"
  | "roomId"
  | "topic"
  | "routingKey"
  | "host"
  | "port"
  | "security"
  | "user"
  | "password"
  | "from"
  | "to";

export interface SettingField {
  name: SettingName;
  /** A secret is stored and never shown again. */
  type: "text" | "secret" | "number" | "list" | "choice";
  optional?: true;
  choices?: readonly MailSecurity[];
  /** What a new channel starts with. */
  preset?: string;
}

export type FieldsByKind = Record<ChannelKind, SettingField[]>;

export interface ChannelView {
  id: string;
  name: string;
  kind: ChannelKind;
  rules: ChannelRules;
  createdAt: string;
  /** Null where the settings were sealed with another data folder's secret, and must be given again. */
  host: string | null;
  /** All but the secrets. */
  settings: Record<string, unknown>;
  /** The names of the secrets that are stored. */
  secrets: SettingName[];
}

/** `secret` is a signing secret that the server made. This is the only time that it is given out. */
export type SavedChannel = ChannelView & { secret?: string };

/**
 * `held`: by quiet hours. `retrying`: an attempt has failed, and another follows. `failed`: a test that failed, or a
 * message that a working channel keeps refusing. `cancelled`: the channel was removed first, or a reminder was outdated.
 */
export type DeliveryStatus = "waiting" | "held" | "retrying" | "sent" | "failed" | "cancelled";

export interface DeliveryView {
  id: string;
  event: MessageEvent;
  /** In the channel's language. */
  title: string;
  job: string | null;
  period: string | null;
  /** A person's own address, where it did not go to the channel's list. */
  to: string | null;
  status: DeliveryStatus;
  /** It went, or will go, as part of one message about many jobs. */
  folded: boolean;
  attempts: number;
  /** Why the last attempt failed. With `sent`, why only a title and a link went. */
  cause: string | null;
  statement?: Statement;
  at: string;
  sentAt: string | null;
  /** For `held` and `retrying`. */
  nextAttemptAt: string | null;
}

export interface NoticeView {
  id: number;
  key: string;
  event: MessageEvent;
  job: string;
  period: string | null;
  at: string;
  /** How many channels it was routed to. */
  channels: number;
}
