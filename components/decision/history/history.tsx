import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useItemWords } from "@/components/decision/use-item-words";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useEntryAction } from "@/components/periods/use-entry-action";
import { useEntryDetails } from "@/components/periods/use-entry-details";
import { Card } from "@/components/ui/card";
import { ShortList } from "@/components/ui/short-list";
import { Time } from "@/components/ui/time";

export function History(): ReactNode {
  const t = useTranslations("history");
  const wordsOf = useItemWords();
  const action = useEntryAction();
  const details = useEntryDetails((item) => wordsOf(item).question);
  const { history } = useDecisionPage();
  return (
    <Card title={t("title")}>
      {history.length === 0 && <p className="text-sm text-muted">{t("empty")}</p>}
      <ShortList items={history} shown={8} className="space-y-2.5 text-sm">
        {(entry) => (
          <li key={entry.id} className="flex flex-wrap justify-between gap-x-4">
            <span className="min-w-0">
              <span className="font-medium">{entry.actor.name}</span> {action(entry)}
            </span>
            <span className="text-xs/5 text-muted">
              <Time at={entry.at} withSeconds />
            </span>
            <span className="w-full text-muted">{details(entry.detail)}</span>
          </li>
        )}
      </ShortList>
    </Card>
  );
}
