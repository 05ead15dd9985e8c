import { jobKey, tagKey } from "@/lib/base/fields";
import type { LiveChannel } from "@/lib/features/channels/read-channels";
import type { Locale } from "@/lib/i18n/locales";
import type { Audience, Message, MessageEvent, ChannelRules } from "@/lib/protocol/channels";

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
  words(
    locale: Locale,
    timeZone: string,
  ): Pick<Message, "title" | "lines" | "runbook"> & { link: { path: string; label: string } };
}

/** Gives the test of whether a channel with these rules hears of a job. */
export function jobFilter(rules: Pick<ChannelRules, "jobs" | "tags">): (job: string, tags: string[]) => boolean {
  const [jobs, wanted] = [new Set(rules.jobs.map(jobKey)), new Set(rules.tags.map(tagKey))];
  return (job, tags) =>
    jobs.size + wanted.size === 0 || jobs.has(jobKey(job)) || tags.some((tag) => wanted.has(tagKey(tag)));
}

interface Router {
  /** Its audience's channels for the job. Where there is none, the other audience's: someone must hear. */
  channelsFor(notice: Notice): LiveChannel[];
  /** The e-mail channel through which to tell its person. */
  mailerFor(notice: Notice): LiveChannel | undefined;
}

export function router(channels: LiveChannel[]): Router {
  const tests = channels.map((channel) => ({ channel, hears: jobFilter(channel.rules) }));
  const ofJob = ({ about, tags }: Notice): LiveChannel[] =>
    tests.filter(({ hears }) => hears(about.job, tags)).map(({ channel }) => channel);
  return {
    channelsFor(notice) {
      const all = ofJob(notice);
      const own = all.filter(({ rules }) => rules.audience === notice.audience);
      return own.length > 0 ? own : all;
    },
    mailerFor: (notice) => [...ofJob(notice), ...channels].find(({ kind }) => kind === "email"),
  };
}
