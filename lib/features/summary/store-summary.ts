import type { LiveChannel } from "@/lib/features/channels/read-channels";
import { newDelivery, type Content } from "@/lib/features/outbox/delivery";
import { dueSummary, summaryId } from "@/lib/features/outbox/summary-times";
import { watcherHealth } from "@/lib/features/watcher/health";
import { translator } from "@/lib/i18n/translator";
import { read, write } from "@/lib/platform/database/database";
import { insertMissingRows } from "@/lib/platform/database/sql";
import { batchWords, isUnderWay } from "@/lib/protocol/batches";
import type { ChannelRules } from "@/lib/protocol/channels";
import type { PartHealth } from "@/lib/protocol/health";
import { stateNameOf } from "@/lib/protocol/state-names";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { readFacts, type StoppedJob, type SummaryFacts } from "./read-facts";

const MOST_LISTED = 10;

/** Every count comes before any list, because a channel cuts a long message at its end. */
function summaryWords(
  facts: SummaryFacts,
  day: string,
  { locale, timeZone }: Pick<ChannelRules, "locale" | "timeZone">,
): Content {
  const t = translator(locale);
  const format = new Intl.DateTimeFormat(locale, {
    timeZone,
    dateStyle: "medium",
    timeStyle: "short",
    hourCycle: "h23",
  });
  const time = (at: Date | string): string => format.format(new Date(at));

  const why = ({ state, reason, batch }: StoppedJob): string => {
    const words = reason === "failed" ? t("states.safeToRunAgain") : t(`states.reason.${reason}`);
    if (!batch) return words;
    return t("digests.summary.withCounts", {
      reason: words,
      counts: batchWords(batch, t.locale, isUnderWay({ state, reason })),
    });
  };
  const stop = (stopped: StoppedJob): string => {
    const { job, period, state, reason, since, owner, stops } = stopped;
    return t("digests.summary.stop", {
      job,
      period,
      state: t(`states.state.${stateNameOf({ state, reason })}`),
      reason: why(stopped),
      since: time(since),
      owner: owner ?? t("triage.noOwner"),
      others: stops - 1,
    });
  };
  const pause = ({ job, since, reason }: SummaryFacts["paused"][number]): string =>
    reason
      ? t("digests.summary.pauseWithReason", {
          job,
          since: time(since),
          reason: [...reason.replace(/\s+/g, " ")].slice(0, 100).join(""),
        })
      : t("digests.summary.pause", { job, since: time(since) });
  const part = ({ kind, name, status }: PartHealth): string => {
    if (kind === "channel" && name === null) return t("digests.summary.unheard");
    const what = [t(`health.kind.${kind}`), name].filter(Boolean).join(" ");
    return t(status === "error" ? "digests.summary.faulty" : "digests.summary.unknown", { part: what });
  };
  const span = ({ from, to }: SummaryFacts["unwatched"][number]): string =>
    t("digests.summary.span", { from: time(from), to: time(to) });

  const doubts = (
    [
      ["stopped", facts.stopped.map(stop)],
      ["waiting", facts.waiting],
      ["parts", facts.parts.map(part)],
      ["unwatched", facts.unwatched.map(span)],
      ["returned", facts.returned],
      ["paused", facts.paused.map(pause)],
      ["unconfirmed", facts.unconfirmed],
      ["unscheduled", facts.unscheduled],
    ] as const
  ).filter(([, items]) => items.length > 0);

  const stops = facts.stopped.reduce((sum, job) => sum + job.stops, 0);
  const inDoubt = doubts.length > 0 || facts.ended.reported > 0;
  const nothingShown = facts.jobs === 0 || facts.ended.verified === 0;
  const verdict = stops > 0 ? "stops" : inDoubt ? "doubts" : nothingShown ? "nothing" : "well";

  return {
    title: t(`digests.summary.title.${verdict}`, { day, stops }),
    lines: [
      t("digests.summary.checked", { jobs: facts.jobs, from: time(facts.from), to: time(facts.to), zone: timeZone }),
      t("digests.summary.ended", { ...facts.ended, underWay: facts.underWay }),
      ...doubts.map(([name, items]) => t(`digests.summary.count.${name}`, { count: items.length })),
      ...doubts.flatMap(([name, items]) => [
        t(`digests.summary.list.${name}`),
        ...items.slice(0, MOST_LISTED).map((text) => t("digests.item", { text })),
        ...(items.length > MOST_LISTED ? [t("digests.more", { count: items.length - MOST_LISTED })] : []),
      ]),
    ],
    link: { path: "/", label: t("digests.openTriage") },
    about: null,
  };
}

/**
 * Puts the day's summary in the outbox, if it is due and not there yet. Its ID names the channel and the day, so a
 * restart or a second server cannot add another. After days of downtime there is one, which covers them all.
 */
export async function storeSummary(channel: LiveChannel, now: Date): Promise<void> {
  const due = dueSummary(channel, now);
  // There is only one a day, so it waits for the stops that an outage has left.
  if (!due || watcherHealth(now).catchingUp) return;
  const channelId = channel.id;
  const messageId = summaryId(channel, due.day);
  if (await read().delivery.count({ where: { messageId } })) return;

  const last = await read().delivery.findFirst({ where: { channelId, event: "summary" }, orderBy: { id: "desc" } });
  const facts = await readFacts(channel, last?.createdAt ?? new Date(due.at.getTime() - DAY), now);
  const content = summaryWords(facts, due.day, channel.rules);
  const row = newDelivery({ channelId, messageId, event: "summary", content }, now);
  await write((tx) => insertMissingRows(tx, "Delivery", [row]));
}
