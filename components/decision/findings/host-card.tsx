import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Card } from "@/components/ui/card";
import { FindingList } from "./finding-list";
import { moveAdvice } from "./move-advice";
import { sightingsOf } from "./sightings";

/** The findings that no question of this stop asks about, and whether the host is to blame. */
export function HostCard(): ReactNode {
  const t = useTranslations("probes");
  const { decision } = useDecisionPage();
  const asked = decision.checklist.map(({ item }) => item);
  const others = sightingsOf(decision.probes).filter(({ item }) => !item || !asked.includes(item));
  const advice = moveAdvice(decision);
  // A host that was off is said above the checklist.
  if (advice === "mayHelp" && others.length === 0) return null;
  return (
    <Card title={t("host")}>
      <div className="space-y-2.5">
        {advice !== "mayHelp" && <p className="text-sm text-muted">{t(`move.${advice}`)}</p>}
        <FindingList withStage sightings={others} />
      </div>
    </Card>
  );
}
