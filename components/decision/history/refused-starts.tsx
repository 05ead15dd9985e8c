import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { RefusalCause } from "@/components/decision/refusal-cause";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Card } from "@/components/ui/card";
import { ShortList } from "@/components/ui/short-list";
import { Byline } from "@/components/ui/time";

export function RefusedStarts(): ReactNode {
  const t = useTranslations("decision.refused");
  const refused = useDecisionPage().decision.runs.filter(({ status }) => status === "refused");
  if (refused.length === 0) return null;
  return (
    <Card title={t("title")} aside={<span className="text-xs text-muted">{t("lead")}</span>}>
      <ShortList items={refused.toReversed()} shown={3} className="space-y-2 text-sm">
        {(run) => (
          <li key={run.runId}>
            <p>
              <RefusalCause run={run} />
            </p>
            <Byline name={run.host ?? run.runId} at={run.lastSeenAt} />
          </li>
        )}
      </ShortList>
    </Card>
  );
}
