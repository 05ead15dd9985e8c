import { memoize } from "@/lib/base/collections";
import { timeZoneOf, type Job } from "@/lib/core/jobs/job";
import { summaryOf, type Summary } from "@/lib/core/periods/stored-summary";
import type { Notice } from "@/lib/features/outbox/routing";
import type { Locale } from "@/lib/i18n/locales";
import { translator, type Translator } from "@/lib/i18n/translator";
import { wordStage } from "@/lib/i18n/word-statement";
import type { Alert } from "@/lib/platform/database/driver";
import { decisionPath } from "@/lib/protocol/links";
import { ownNameOf, sentenceOf, stateNameOf } from "@/lib/protocol/state-names";
import { wordBreach } from "@/lib/protocol/word-measures";
import type { RefusalCause } from "@/lib/rules/decision/report";
import { sentenceStage } from "@/lib/rules/decision/stage-marks";
import type { Reason, StoppedState } from "@/lib/rules/decision/types";
import type { DueNotice } from "./next-step";
import { aboutPeriod, itemLines } from "./notice-items";
import type { OpenStop } from "./open-stop";

type Cause = NonNullable<Summary["cause"]>;

/** Causes that are not about the period that the schedule expected. */
const NOT_OF_THE_PERIOD: RefusalCause[] = [
  "other_period_running",
  "earlier_effect_unknown",
  "notepad_restored",
  "upstream_stopped",
  "upstream_skipped",
  "upstream_not_done",
  "needs_rejected",
];

const FIELDS = { weekday: "long", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" } as const;
const english = memoize(100, (timeZone: string) => new Intl.DateTimeFormat("en-GB", { ...FIELDS, timeZone }));
const japanese = memoize(100, (timeZone: string) => new Intl.DateTimeFormat("ja", { ...FIELDS, timeZone }));

/** With its weekday, because a wrong day is the usual mismatch between a host and a schedule. */
function dayAndTime(at: number, locale: Locale, timeZone: string): string {
  return locale === "ja"
    ? japanese(timeZone).format(at)
    : english(timeZone)
        .format(at)
        .replace(/,| at\b/g, "");
}

function refusalLine({ refusal, beganAt }: Cause, locale: Locale, zone: string): string | null {
  if (!refusal) return null;
  const t = translator(locale);
  const started = dayAndTime(beganAt, locale, zone);
  const causeOf = (period: string): string => t(`alerts.message.refused.cause.${refusal.cause}`, { period });
  if (!refusal.expectedAt || NOT_OF_THE_PERIOD.includes(refusal.cause)) {
    const cause = causeOf(t("alerts.message.refused.period", { period: refusal.period }));
    return t("alerts.message.refused.started", { started, zone, cause });
  }
  const expected = dayAndTime(Date.parse(refusal.expectedAt), locale, zone);
  const cause = causeOf(t("alerts.message.refused.thatPeriod"));
  return t("alerts.message.refused.unexpected", { started, zone, expected, cause });
}

/** Why a start was refused, or how a run ended, and on which host. */
function causeLines(cause: Cause, locale: Locale, timeZone: string): string[] {
  const t = translator(locale);
  const ending = [
    cause.exitCode ? t("alerts.message.exitCode", { code: String(cause.exitCode) }) : null,
    cause.host && t("alerts.message.host", { host: cause.host }),
  ];
  return [refusalLine(cause, locale, timeZone), ending.filter(Boolean).join(" ")].flatMap((line) => line || []);
}

const EVENTS: Record<DueNotice["why"], Notice["event"]> = {
  stopped: "opened",
  worse: "opened",
  resumeStopped: "opened",
  released: "opened",
  reminder: "reminder",
  untaken: "escalated",
  stale: "escalated",
  taken: "taken",
};

/** Swedish writes the year first, which both languages read. Making a formatter costs more than the rest of a notice. */
const formatIn = memoize(
  100,
  (timeZone: string) => new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" }),
);

function timeIn(timeZone: string, at: Date): string {
  return `${formatIn(timeZone).format(at)} (${timeZone})`;
}

const OWN_CAUTIONS: Partial<Record<Reason, "start_refused" | "written_earlier" | "failed" | "stale_input">> = {
  start_refused: "start_refused",
  upstream_stopped: "start_refused",
  upstream_skipped: "start_refused",
  upstream_late: "start_refused",
  upstream_done: "start_refused",
  requested: "start_refused",
  written_earlier: "written_earlier",
  failed: "failed",
  stale_input: "stale_input",
};

/** What happened, then what not to do. Never the job's own words: they may come from its log. */
function facts(t: Translator, stop: OpenStop, locale: Locale, timeZone: string): { headline: string; lines: string[] } {
  if (stop.alertPhase === "double_start") {
    const lines = [t("alerts.message.doubleStart.sentence"), t("alerts.message.doubleStart.caution")];
    return { headline: t("alerts.message.doubleStart.headline"), lines };
  }
  const [state, reason] = [stop.state as StoppedState, stop.reason as Reason];
  const { stages, cause, breaches } = summaryOf(stop);
  const own = OWN_CAUTIONS[reason];
  const caution = own ? t(`alerts.message.cautionFor.${own}`) : t(`alerts.message.caution.${state}`);
  return {
    // "Stopped at input" would misname a stop after the input, and "Outcome unknown" would not say why.
    headline:
      state === "saved_not_notified" || ownNameOf(reason)
        ? t(`states.state.${stateNameOf({ state, reason })}`)
        : t(`states.reason.${reason}`),
    lines: [
      t(sentenceOf(reason, stages), { stage: wordStage(t, sentenceStage(state, stages)?.name ?? "") }),
      ...(breaches ? [...breaches.map((breach) => wordBreach(t, breach)), t("ranges.alertCaution")] : [caution]),
      ...itemLines(t, stop),
      ...(cause ? causeLines(cause, locale, timeZone) : []),
    ],
  };
}

const MOST_JOBS_NAMED = 5;

export function stopNotice(
  { why, stop, alert, job }: DueNotice & { alert: Alert; job: Job },
  others: number,
  waiting: string[],
): Notice {
  const event = EVENTS[why];
  // A job that nobody has confirmed could put any link before the team.
  const runbook = job.confirmed ? job.definition.runbook : null;
  const jobs = [...waiting.slice(0, MOST_JOBS_NAMED), ...(waiting.length > MOST_JOBS_NAMED ? ["…"] : [])].join(", ");
  return {
    key: alert.id,
    event,
    audience: event === "escalated" ? "lead" : "on_call",
    urgent: job.definition.urgent,
    about: aboutPeriod(job.name, stop),
    tags: job.definition.tags,
    words(locale, timeZone) {
      const t = translator(locale);
      const { headline, lines } = facts(t, stop, locale, timeZoneOf(job) ?? timeZone);
      const owner = stop.owner ?? "";
      return {
        title: t(`alerts.message.title.${why}`, { job: job.name, headline, owner }),
        lines: [
          ...(why === "taken" ? [t("alerts.message.stillOpen"), ...lines.slice(1)] : lines),
          ...(waiting.length > 0 ? [t("alerts.message.waiting", { count: waiting.length, jobs })] : []),
          t("alerts.message.period", { period: stop.name, time: timeIn(timeZone, stop.since) }),
          ...(stop.ownedAt && why !== "taken"
            ? [t("alerts.message.owner", { owner, time: timeIn(timeZone, stop.ownedAt) })]
            : []),
          ...(others > 0 ? [t("alerts.message.others", { count: others })] : []),
          ...(job.definition.owner ? [t("ownership.alertOwner", { owner: job.definition.owner })] : []),
        ],
        link: { path: decisionPath(job.name, stop.name), label: t("alerts.message.link") },
        ...(runbook && { runbook: { url: runbook, label: t("ownership.runbook") } }),
      };
    },
  };
}
