import { Bot, History } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { useItemWords } from "@/components/decision/use-item-words";
import { AssistantBadge } from "@/components/periods/assistant-badge";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/current-user";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { ShortList } from "@/components/ui/disclosure";
import { FormDialog } from "@/components/ui/form-dialog";
import { Byline } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import { serverNotes } from "@/lib/i18n/en/server-notes";
import type { AssistantFinding } from "@/lib/protocol/assistants";

const SHOWN = 3;
/** A text with more is run together, or it could push the other questions off the screen. */
const MOST_LINES = 30;

const isErased = ({ text }: AssistantFinding): boolean => text === serverNotes.blanked || text === serverNotes.removed;

function EraseDialog({ id }: { id: string }): ReactNode {
  const t = useTranslations("assistant.blank");
  return (
    <FormDialog
      danger
      trigger={
        <Button variant="quiet" size="small" className="-my-1 -mr-2 ml-auto">
          {t("open")}
        </Button>
      }
      title={t("title")}
      description={t("description")}
      submitLabel={t("open")}
      onSubmit={() => callApi("POST", `/findings/${id}/blank`, {})}
    />
  );
}

/** Newest first. The text has no links: what misled an assistant could choose where they lead. */
function Findings({ findings, withSubject }: { findings: AssistantFinding[]; withSubject?: boolean }): ReactNode {
  const t = useTranslations("assistant");
  const say = useStatement();
  const wordsOf = useItemWords();
  const isAdmin = useHasRole("admin");
  return (
    <>
      <ShortList items={findings.toReversed()} shown={SHOWN} className="space-y-2 text-sm">
        {(finding) => (
          <li
            key={finding.id}
            className="space-y-1.5 rounded-lg border border-dashed border-edge px-3 py-2 wrap-anywhere"
          >
            {withSubject && finding.item !== null && (
              <p className="font-medium">{t("notAsked", { question: wordsOf(finding.item).question })}</p>
            )}
            <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
              <AssistantBadge />
              <Byline name={finding.by.name} at={finding.at} />
              {finding.outdated && (
                <Badge hollow tone="tone-amber" icon={History}>
                  {t(`outdated.${finding.outdated}`)}
                </Badge>
              )}
              {isAdmin && !isErased(finding) && <EraseDialog id={finding.id} />}
            </div>
            <p dir="auto" className={finding.text.split("\n").length > MOST_LINES ? undefined : "whitespace-pre-line"}>
              {isErased(finding) ? say(finding.text) : finding.text}
            </p>
          </li>
        )}
      </ShortList>
      <p className="mt-1.5 text-xs text-muted">{t("caution")}</p>
    </>
  );
}

function useFindingsOn(item: string): AssistantFinding[] {
  return useDecisionPage().decision.findings.filter((finding) => finding.item === item);
}

/** Under an open question. */
export function QuestionFindings({ item }: { item: string }): ReactNode {
  const t = useTranslations("assistant");
  const findings = useFindingsOn(item);
  if (findings.length === 0) return null;
  return (
    <div role="group" aria-label={t("findings")}>
      <Findings findings={findings} />
    </div>
  );
}

/** Under a question that is folded: how many there are, and how the newest begins. */
export function FindingsGlance({ item }: { item: string }): ReactNode {
  const t = useTranslations("assistant");
  const findings = useFindingsOn(item);
  const newest = findings.findLast((finding) => !isErased(finding));
  if (!newest) return null;
  return (
    <span className="mt-1.5 flex flex-wrap items-center gap-x-1.5 gap-y-1 text-sm text-muted">
      <Badge hollow tone="tone-violet" icon={Bot}>
        {t("count", { count: findings.length })}
      </Badge>
      {newest.outdated && (
        <Badge hollow tone="tone-amber" icon={History}>
          {t(`outdated.${newest.outdated}`)}
        </Badge>
      )}
      <span className="line-clamp-2 w-full wrap-anywhere">
        {newest.by.name}: {newest.text}
      </span>
    </span>
  );
}

/** Those about the stop as a whole, and those whose question is not among the `asked`. It also announces new ones. */
export function OtherFindings({ asked }: { asked: string[] }): ReactNode {
  const t = useTranslations("assistant");
  const { findings } = useDecisionPage().decision;
  const [countAtLoad] = useState(findings.length);
  const arrived = findings.slice(countAtLoad).at(-1);
  const others = findings.filter(({ item }) => item === null || !asked.includes(item));
  return (
    <>
      {others.length > 0 && (
        <Card title={t("findings")}>
          <Findings withSubject findings={others} />
        </Card>
      )}
      <p aria-live="polite" className="sr-only">
        {arrived && <span key={arrived.id}>{t("arrived", { name: arrived.by.name })}</span>}
      </p>
    </>
  );
}
