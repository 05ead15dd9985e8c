import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { HandoffActions } from "@/components/handoffs/handoff-actions";
import { HandoffFacts, HandoffStatus } from "@/components/handoffs/handoff-facts";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Card } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import type { HandoffView } from "@/lib/protocol/handoffs";
import { isStopped } from "@/lib/rules/decision/types";

/** The period's hand-off on its decision page, with the earlier ones folded away. */
export function HandoffNotice(): ReactNode {
  const t = useTranslations("handoffs");
  const { decision, otherLeadExists } = useDecisionPage();
  const handoffs = decision.handoffs.filter(({ status }) => status !== "withdrawn").toReversed();
  const [latest, ...earlier] = handoffs;
  if (!latest) return null;

  const whole = (handoff: HandoffView): ReactNode => (
    <div key={handoff.id} className="space-y-3">
      <HandoffStatus handoff={handoff} />
      <HandoffFacts handoff={handoff} />
      <HandoffActions handoff={handoff} stopped={isStopped(decision.state)} otherLeadExists={otherLeadExists} />
    </div>
  );
  return (
    <Card title={t("one")}>
      {whole(latest)}
      {earlier.length > 0 && (
        <div className="mt-3 border-t border-line pt-2">
          <Disclosure summary={t("earlier", { count: earlier.length })}>{earlier.map(whole)}</Disclosure>
        </div>
      )}
    </Card>
  );
}
