import { keyText } from "@/lib/base/collections";
import {
  batchLine,
  changeWords,
  pointWords,
  questionWords,
  reviewWords,
  statusWords,
  verdictWords,
} from "@/lib/features/handoffs/words";
import type { Translator } from "@/lib/i18n/translator";
import { wordStages } from "@/lib/i18n/word-stages";
import { wordStage, wordStatement } from "@/lib/i18n/word-statement";
import type { ListedHandoff } from "@/lib/protocol/handoffs";
import { rulingWords } from "@/lib/protocol/item-rulings";
import type { OpenItem, Part, ShiftDecision, ShiftReport } from "@/lib/protocol/shifts";
import { shownCounts, type Timeline } from "@/lib/protocol/timeline";

export const SECTIONS = ["unwatched", "open", "waiting", "handoffs", "stops", "decisions"] as const;

export const COLUMNS = [
  "at",
  "until",
  "job",
  "period",
  "stoppedAs",
  "state",
  "owner",
  "what",
  "details",
  "confirmed",
  "unknown",
  "condition",
  "changes",
  "review",
] as const;
export type Column = (typeof COLUMNS)[number];
export type TextRow = Partial<Record<Column, string>>;

export interface Section {
  name: (typeof SECTIONS)[number];
  title: string;
  columns: Column[];
  rows: TextRow[];
  /** That it is empty, or cut short. */
  remark: string | null;
}

/** The report in plain words. The page, the Markdown and the CSV all show this, so they cannot disagree. */
export interface ShiftText {
  title: string;
  facts: [label: string, text: string][];
  sections: Section[];
}

type Time = (at: string) => string;

function decisionRow(t: Translator, time: Time, decision: ShiftDecision): TextRow {
  const { at, job, period, by, action, answer, items, closedAs, stage, run, selfSigned, said } = decision;
  const details = [
    answer && `${questionWords(t, answer.question)} → ${t(`checklist.answer.${answer.answer}`)}`,
    items && rulingWords(t, items),
    closedAs && t(`states.reason.${closedAs}`),
    run ? wordStages(t, run) : stage && wordStage(t, stage),
    selfSigned && t("shift.selfSigned"),
    ...said.map((phrase) => wordStatement(t, phrase)),
  ];
  const what = t("shift.did", { name: by, action: t(`history.action.${action}`) });
  return { at: time(at), job, period: period ?? "", what, details: details.filter(Boolean).join(" · ") };
}

function handoffRow(t: Translator, time: Time, handoff: ListedHandoff): TextRow {
  const { job, period, from, to, snapshot, current, review } = handoff;
  return {
    at: time(handoff.createdAt),
    job,
    period,
    what: t("handoffs.fromTo", { from: from.name, to: to.name }),
    details: statusWords(t, handoff),
    stoppedAs: verdictWords(t, snapshot),
    state: verdictWords(t, current),
    owner: current.owner ?? t("handoffs.nobody"),
    confirmed: snapshot.confirmed.map((point) => pointWords(t, point)).join("\n") || t("handoffs.noneConfirmed"),
    unknown: snapshot.unknown.map((point) => pointWords(t, point)).join("\n") || t("handoffs.noneUnknown"),
    condition: handoff.condition,
    changes: handoff.changes.map((change) => changeWords(t, change)).join("\n"),
    review: [reviewWords(t, handoff), review && time(review.at), review?.note].filter(Boolean).join(" · "),
  };
}

function signatureWords(t: Translator, time: Time, { signature }: ShiftReport): string {
  if (!signature) return t("shift.unsigned");
  const signed = t(`handoffs.review.${signature.selfSigned ? "selfSigned" : "signed_off"}`, {
    name: signature.by.name,
  });
  return [signed, time(signature.at), signature.note].filter(Boolean).join(" · ");
}

export function timelineSummary(t: Translator, timeline: Timeline): string {
  const counts = shownCounts(timeline);
  const jobs = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return t("timeline.summary", { ...counts, jobs, periods: timeline.periods });
}

/** Why a stop of a job without the view's tag is in the view. */
export function holdsWords(t: Translator, jobs: string[]): string {
  return t("triage.tag.holds", { jobs: jobs.join(t("common.listSeparator")) });
}

/** Each period is in one table only. */
export function divideStops({
  open,
  stops,
}: ShiftReport): Record<"open" | "waiting", Part<OpenItem>> & { otherStops: ShiftReport["stops"] } {
  const { items, total, waiting = 0 } = open;
  const listed = new Set(items.map(keyText));
  const others = stops.items.filter((stop) => !listed.has(keyText(stop)));
  return {
    open: { items: items.filter((item) => !item.waiting), total: total - waiting },
    waiting: { items: items.filter((item) => item.waiting), total: waiting },
    otherStops: { items: others, total: stops.total - stops.items.length + others.length },
  };
}

/** A section says what its time is the time of. */
export function headingOf(t: Translator, section: Section["name"], column: Column): string {
  return column === "at" ? t(`shift.timeOf.${section}`) : t(`shift.column.${column}`);
}

export function shiftText(report: ShiftReport, t: Translator, time: Time): ShiftText {
  function section<Item>(
    name: Section["name"],
    part: Part<Item>,
    columns: Column[],
    row: (item: Item) => TextRow,
  ): Section {
    const { items, total } = part;
    const cut = total > items.length ? t("handoffs.more", { shown: items.length, total }) : null;
    const remark = total === 0 ? t(`shift.none.${name}`) : cut;
    return { name, title: t(`shift.section.${name}`, { count: total }), columns, rows: items.map(row), remark };
  }
  const nobody = t("handoffs.nobody");
  const { unwatched, tag, timeline } = report;
  const { open, waiting, otherStops } = divideStops(report);
  const firstStops = new Map(report.stops.items.map((stop) => [keyText(stop), stop]));
  function openRow(item: OpenItem): TextRow {
    const state = verdictWords(t, item);
    const first = firstStops.get(keyText(item));
    const earlier =
      first &&
      first.stoppedAs.reason !== item.reason &&
      t("shift.firstStop", { time: time(first.at), state: verdictWords(t, first.stoppedAs) });
    return {
      at: time(item.since),
      job: item.job,
      period: item.period,
      state: [
        state,
        earlier,
        ...(item.batches ?? []).map((batch) => batchLine(t, batch)),
        item.holds && holdsWords(t, item.holds),
      ]
        .filter(Boolean)
        .join("\n"),
      owner: item.owner ?? nobody,
    };
  }
  const facts: ShiftText["facts"] = [
    [t("shift.window"), t("shift.span", { from: time(report.from), to: time(report.to) })],
    [t("shift.jobs"), tag ? t("shift.jobsWithTag", { tag: tag.name, count: tag.jobs }) : t("shift.allJobs")],
    [t("shift.asOf"), time(report.madeAt)],
    [t("shift.column.review"), signatureWords(t, time, report)],
  ];
  if (tag?.jobs === 0) facts.push([t("shift.warning"), t("shift.noSuchTag", { tag: tag.name })]);
  else if (timeline) facts.unshift([t("shift.summary"), timelineSummary(t, timeline)]);
  if (!report.watching) facts.push([t("shift.warning"), t("shift.notWatching")]);
  return {
    title: t("shift.title"),
    facts,
    sections: [
      section("unwatched", { items: unwatched, total: unwatched.length }, ["at", "until", "details"], (span) => ({
        at: time(span.from),
        until: time(span.to),
        details: t("shift.unwatched"),
      })),
      section("open", open, ["at", "job", "period", "state", "owner"], openRow),
      ...(waiting.total > 0 ? [section("waiting", waiting, ["at", "job", "period", "state", "owner"], openRow)] : []),
      section(
        "handoffs",
        report.handoffs,
        [
          "at",
          "what",
          "details",
          "stoppedAs",
          "confirmed",
          "unknown",
          "condition",
          "changes",
          "state",
          "owner",
          "review",
        ],
        (handoff) => handoffRow(t, time, handoff),
      ),
      section("stops", otherStops, ["at", "job", "period", "stoppedAs", "state", "owner"], (stop) => ({
        at: time(stop.at),
        job: stop.job,
        period: stop.period,
        stoppedAs: verdictWords(t, stop.stoppedAs),
        state: verdictWords(t, stop.current),
        owner: stop.owner ?? nobody,
      })),
      section("decisions", report.decisions, ["at", "job", "period", "what", "details"], (decision) =>
        decisionRow(t, time, decision),
      ),
    ],
  };
}
