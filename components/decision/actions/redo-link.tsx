import { RotateCcw } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { downstreamOf } from "@/components/periods/chain/relatives";
import { useDecisionPage } from "@/components/periods/decision-context";
import { NewPlanLink } from "@/components/periods/plan-links";
import type { ButtonLook } from "@/components/ui/button";

/** Runs a finished period again, with whatever was built on it. */
export function RedoLink(look: ButtonLook): ReactNode {
  const t = useTranslations("chains.action");
  const { decision, chain } = useDecisionPage();
  const { job, period, planId } = decision;
  if (planId) return null;
  const request = { job, from: period, to: period, downstream: downstreamOf(chain).length > 0, redo: true };
  return (
    <NewPlanLink request={request} icon={RotateCcw} {...look}>
      {t("redo")}
    </NewPlanLink>
  );
}
