import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useItemWords } from "@/components/checklist/use-item-words";
import { useDecisionPage } from "@/components/decision/decision-context";
import { useStageName } from "@/components/state/use-stage-name";
import { Time } from "@/components/time/time";
import { Card } from "@/components/ui/card";
import { ShortList } from "@/components/ui/short-list";
import type { AuditEntryView } from "@/lib/audit/views";
import { ANSWERS, REASONS } from "@/lib/decision/types";
import { END_CAUSES } from "@/lib/resumes/views";

/** The few details of an entry that a reader wants, in words. */
function useDetails(): (detail: AuditEntryView["detail"]) => string {
  const t = useTranslations();
  const wordsOf = useItemWords();
  const stageName = useStageName();
  return (detail) => {
    const text = (name: string): string => (typeof detail[name] === "string" ? detail[name] : "");
    const answer = ANSWERS.find((code) => code === detail.answer);
    const closedAs = REASONS.find((code) => code === detail.as);
    const endCause = END_CAUSES.find((code) => code === detail.cause);
    return [
      answer && `${wordsOf(text("item")).question} → ${t(`checklist.answer.${answer}`)}`,
      closedAs && t(`states.reason.${closedAs}`),
      endCause && t(`resume.endCause.${endCause}`),
      stageName(text("fromStage") || text("stage")),
      typeof detail.to === "number" && String(detail.to),
      Array.isArray(detail.keys) && detail.keys.join(t("common.listSeparator")),
      ...["to", "toPeriod", "condition", "reason", "note", "text"].map(text),
    ]
      .filter(Boolean)
      .join(" · ");
  };
}

export function History(): ReactNode {
  const t = useTranslations("history");
  const details = useDetails();
  const { history } = useDecisionPage();
  return (
    <Card title={t("title")}>
      {history.length === 0 && <p className="text-sm text-muted">{t("empty")}</p>}
      <ShortList items={history} shown={8} className="space-y-2.5 text-sm">
        {({ id, at, action, actor, detail }) => (
          <li key={id} className="flex flex-wrap justify-between gap-x-4">
            <span className="min-w-0">
              <span className="font-medium">{actor.name}</span> {t(`action.${action}`)}
            </span>
            <span className="text-xs/5 text-muted">
              <Time at={at} withSeconds />
            </span>
            <span className="w-full text-muted">{details(detail)}</span>
          </li>
        )}
      </ShortList>
    </Card>
  );
}
