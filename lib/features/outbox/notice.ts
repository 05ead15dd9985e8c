import type { Locale } from "@/lib/i18n/locales";
import type { Audience } from "@/lib/protocol/channel-rules";
import type { Message, MessageEvent } from "@/lib/protocol/message";

/** Something that people should be told. The outbox decides where and when. */
export interface Notice {
  /** Notices with one key reach each channel in the order in which they were stored. */
  key: string;
  event: Extract<MessageEvent, "opened" | "reminder" | "escalated" | "taken" | "recovered" | "handoff">;
  /** With no lead's channel for the job, a notice for the lead goes to on-call's. */
  audience: Audience;
  urgent: boolean;
  about: NonNullable<Message["about"]>;
  /** The job's, for routing. */
  tags: string[];
  /** The e-mail address of a person who is told as well, through an e-mail channel. */
  person?: string;
  words(locale: Locale, timeZone: string): Pick<Message, "title" | "lines"> & { link: { path: string; label: string } };
}
