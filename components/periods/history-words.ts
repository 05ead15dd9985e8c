import { useTranslations } from "next-intl";
import { useTranslator } from "@/components/ui/preferences-context";
import type { Statement } from "@/lib/base/statement";
import type { Translator } from "@/lib/i18n/translator";
import { wordStages } from "@/lib/i18n/word-stages";
import { wordStatement } from "@/lib/i18n/word-statement";
import { resumeEnding, type AuditEntryView } from "@/lib/protocol/audit";
import { countedRuling, rulingWords } from "@/lib/protocol/item-rulings";
import { DECLINE_CODES, END_CAUSES } from "@/lib/protocol/orders";
import { STANDINGS } from "@/lib/rules/decision/items";
import { ANSWERS, REASONS } from "@/lib/rules/decision/types";
import { STOP_CAUSES } from "@/lib/rules/plans/types";
import { useStageName } from "./stages";

/** What an entry's actor did, in words. */
export function useEntryAction(): (entry: AuditEntryView) => string {
  const t = useTranslations("history");
  return (entry) => {
    const ending = resumeEnding(entry);
    return t(ending ? `resumeEnded.${ending}` : `action.${entry.action}`);
  };
}

function planDetails(t: Translator, { from, to, steps, cause, reason }: AuditEntryView["detail"]): string {
  const stopCause = STOP_CAUSES.find((code) => code === cause);
  return [
    from === to ? from : t("chains.plan.range", { from: String(from), to: String(to) }),
    typeof steps === "number" && t("chains.plan.steps", { count: steps }),
    stopCause && t(`chains.plan.stoppedBecause.${stopCause}`),
    reason,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The few details of an entry that a reader wants, in words. */
export function useEntryDetails(questionOf: (item: string) => string): (entry: AuditEntryView) => string {
  const t = useTranslator();
  const stageName = useStageName();
  return ({ action, detail }) => {
    if (action.startsWith("plan.")) return planDetails(t, detail);
    const text = (name: string): string => (typeof detail[name] === "string" ? detail[name] : "");
    if (action.startsWith("finding.")) {
      const about = text("item") && questionOf(text("item"));
      return [about, wordStatement(t, text("text"))].filter(Boolean).join(" · ");
    }
    const answer = ANSWERS.find((code) => code === detail.answer);
    const closedAs = REASONS.find((code) => code === detail.as);
    const endCause = END_CAUSES.find((code) => code === detail.cause);
    const ruling = countedRuling(detail);
    const said = detail.reasonStatement as Statement | undefined;
    const declined = DECLINE_CODES.find((code) => code === detail.declined);
    const declinedFor =
      declined && t.markup(`resume.decline.${declined}.cause`, { subject: stageName(text("subject")), code: String });
    const exported = [...STANDINGS, "asked"].find((state) => state === detail.state);
    return [
      "channelId" in detail && text("name"),
      answer && `${questionOf(text("item"))} → ${t(`checklist.answer.${answer}`)}`,
      ruling && rulingWords(t, ruling, detail.ids as string[] | undefined),
      exported && t("history.items.exported", { state: exported }),
      closedAs && t(`states.reason.${closedAs}`),
      endCause && t(`resume.endCause.${endCause}`),
      Array.isArray(detail.run) ? wordStages(t, detail.run as string[]) : stageName(text("fromStage") || text("stage")),
      typeof detail.to === "number" && String(detail.to),
      Array.isArray(detail.keys) && detail.keys.join(t("common.listSeparator")),
      ...["to", "toPeriod", "condition"].map(text),
      declinedFor ?? wordStatement(t, said ?? text("reason")),
      ...["note", "text"].map(text),
    ]
      .filter(Boolean)
      .join(" · ");
  };
}
