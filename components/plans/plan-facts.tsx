import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { usePlanWords } from "@/components/periods/plan-line";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { LinkedText } from "@/components/ui/linked-text";
import { Time } from "@/components/ui/time";
import type { PlanView } from "@/lib/protocol/plans";

export function PlanFacts({ plan }: { plan: PlanView }): ReactNode {
  const t = useTranslations("plans.page");
  const { range } = usePlanWords()(plan);
  const { by, createdAt, reason, confirmation, status, endedAt } = plan;
  return (
    <Card title={t("details")}>
      <Facts>
        <Fact label={t("periods")}>{range}</Fact>
        <Fact label={t("reason")}>
          <LinkedText text={reason} />
        </Fact>
        <Fact label={t("by")}>
          {by.name} · <Time at={createdAt} />
        </Fact>
        {confirmation && (
          <Fact label={t("confirmed")}>
            {confirmation.by.name} · <Time at={confirmation.at} />
            {status === "running" && (
              <span className="block text-muted">
                {t.rich("answersLast", { time: () => <Time at={confirmation.lapsesAt} /> })}
              </span>
            )}
          </Fact>
        )}
        {endedAt && (
          <Fact label={t("ended")}>
            <Time at={endedAt} />
          </Fact>
        )}
      </Facts>
    </Card>
  );
}
