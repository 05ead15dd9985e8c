import type { Translator } from "@/lib/i18n/translator";
import { wordStage } from "@/lib/i18n/word-statement";
import { batchWords, type Batch } from "@/lib/protocol/batches";
import { awaitsSignOff, type Change, type HandoffView, type Point, type Question } from "@/lib/protocol/handoffs";
import { stateNameOf } from "@/lib/protocol/state-names";
import type { Verdict } from "@/lib/rules/decision/types";

// Plain text, shared by the pages, the messages and the shift report's files.

export function verdictWords(t: Translator, { state, reason }: Verdict): string {
  // That reason says by itself that the run may have written.
  const name = reason === "partial_write" ? "failed" : stateNameOf({ state, reason });
  const words = { state: t(`states.state.${name}`), reason: t(`states.reason.${reason}`) };
  // "Succeeded" alone would claim more than a run that only reported it.
  return state === "ok" || reason === "failed" || words.state === words.reason
    ? words.reason
    : t("handoffs.verdict", words);
}

export function questionWords(t: Translator, question: Question): string {
  if (question.kind === "custom") return question.text;
  const stage = "stage" in question ? wordStage(t, question.stage) : "";
  return t(`checklist.item.${question.kind}.question`, { stage, period: t("checklist.thisPeriod") });
}

const itemsOf = (t: Translator, { stage }: Batch): string => t("states.batch.of", { stage: wordStage(t, stage) });

export function batchLine(t: Translator, batch: Batch, underWay = false): string {
  return t("states.batch.line", { stage: wordStage(t, batch.stage), counts: batchWords(batch, t.locale, underWay) });
}

/** What it is about, what is known of it, and who says so. */
export function pointParts(t: Translator, point: Point): { subject: string; finding: string; source?: string } {
  switch (point.kind) {
    case "answer":
      return {
        subject: questionWords(t, point.question),
        finding: t(`checklist.answer.${point.answer}`),
        source: point.note ? `${point.by}: ${point.note}` : point.by,
      };
    case "unanswered":
      return {
        subject: questionWords(t, point.question),
        finding: t(point.stale ? "handoffs.point.stale" : "handoffs.point.unanswered"),
      };
    case "recorded":
      return {
        subject: t("handoffs.point.stage", { stage: wordStage(t, point.stage) }),
        finding: t("handoffs.point.recorded"),
      };
    case "effects":
      return { subject: t("handoffs.point.effects", point), finding: t(`states.effect.${point.state}`) };
    case "items":
      return { subject: itemsOf(t, point.batch), finding: batchWords(point.batch, t.locale) };
  }
}

export function pointWords(t: Translator, point: Point): string {
  const { subject, finding, source } = pointParts(t, point);
  return source ? t("handoffs.point.sourced", { subject, finding, source }) : `${subject} → ${finding}`;
}

export function changeWords(t: Translator, change: Change): string {
  const arrow = (subject: string, from: string | number, to: string | number): string =>
    t("handoffs.change.arrow", { subject, from: String(from), to: String(to) });
  switch (change.kind) {
    case "verdict":
      return arrow(t("handoffs.change.verdict"), verdictWords(t, change.from), verdictWords(t, change.to));
    case "stage":
      return arrow(
        t("handoffs.point.stage", { stage: wordStage(t, change.stage) }),
        t(`states.progress.${change.from}`),
        t(`states.progress.${change.to}`),
      );
    case "effects":
      return arrow(t("handoffs.change.effects", { state: t(`states.effect.${change.state}`) }), change.from, change.to);
    case "items":
      return arrow(
        itemsOf(t, change.to),
        change.from ? batchWords(change.from, t.locale) : 0,
        batchWords(change.to, t.locale),
      );
    case "runs":
      return arrow(t("handoffs.change.runs"), change.from, change.to);
    case "answer":
      return t("handoffs.change.answer", {
        question: questionWords(t, change.question),
        from: t(change.from ? `checklist.answer.${change.from}` : "handoffs.point.unanswered"),
        to: t(`checklist.answer.${change.to}`),
        name: change.by,
      });
    default:
      return t(`handoffs.change.${change.kind}`);
  }
}

export function statusWords(t: Translator, { status, to, from }: HandoffView): string {
  return t(`handoffs.status.${status}`, { name: status === "sent_back" ? from.name : to.name, from: from.name });
}

/** Null for one that ended before any lead saw it. */
export function reviewWords(t: Translator, { status, review }: HandoffView): string | null {
  if (!review) return awaitsSignOff({ status, review }) ? t("handoffs.review.waiting") : null;
  return t(`handoffs.review.${review.selfSigned ? "selfSigned" : review.outcome}`, { name: review.by.name });
}
