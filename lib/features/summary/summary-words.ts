import type { Content } from "@/lib/features/outbox/delivery";
import { translator } from "@/lib/i18n/translator";
import type { ChannelRules } from "@/lib/protocol/channel-rules";
import type { PartHealth } from "@/lib/protocol/health";
import type { StoppedJob, SummaryFacts } from "./read-facts";

const MOST_LISTED = 10;

/** Every count comes before any list, because a channel cuts a long message at its end. */
export function summaryWords(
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

  const stop = ({ job, period, state, reason, since, owner, stops }: StoppedJob): string =>
    t("digests.summary.stop", {
      job,
      period,
      state: t(`states.state.${reason === "failed" ? reason : state}`),
      reason: reason === "failed" ? t("states.safeToRunAgain") : t(`states.reason.${reason}`),
      since: time(since),
      owner: owner ?? t("triage.noOwner"),
      others: stops - 1,
    });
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
      ["parts", facts.parts.map(part)],
      ["unwatched", facts.unwatched.map(span)],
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
