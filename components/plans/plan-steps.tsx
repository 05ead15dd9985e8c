import { Ban, Check, CirclePlay, CircleX, Hourglass, SkipForward } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { STEP_STATUSES, type PlanPage, type StepStatus, type StepView } from "@/lib/protocol/plans";
import { StepList } from "./step-list";

// A step that is done is not green: its period's own state, which stands beside it, may have changed since.
const LOOKS = {
  waiting: { tone: "tone-gray", icon: Hourglass, hollow: true },
  running: { tone: "tone-blue", icon: CirclePlay },
  done: { tone: "tone-gray", icon: Check },
  skipped: { tone: "tone-gray", icon: SkipForward, hollow: true },
  failed: { tone: "tone-red", icon: CircleX },
  cancelled: { tone: "tone-gray", icon: Ban, hollow: true },
} as const;

const RANKS: Record<StepStatus, number> = { failed: 0, running: 1, waiting: 2, cancelled: 3, done: 4, skipped: 5 };

function StepWords({ step: { status, action, why, waitsFor, order, verdict } }: { step: StepView }): ReactNode {
  const t = useTranslations();

  function words(): string | null {
    if (status === "skipped") return t(action === "skip" ? `plans.why.${why}` : "plans.steps.doneElsewhere");
    if (status === "waiting") return waitsFor && t(`plans.waitsFor.${waitsFor}`);
    if (status === "running") return order && !order.startedAt ? t("plans.steps.notBegun") : null;
    if (status !== "failed") return null;
    if (order?.endCause && order.endCause !== "run_ended") return t(`resume.endCause.${order.endCause}`);
    return verdict && t(`states.reason.${verdict.reason}`);
  }

  const said = words();
  return said && <span className="text-muted">{said}</span>;
}

/** How far each step has come. */
export function PlanSteps({ plan: { steps, counts }, jobs }: PlanPage): ReactNode {
  const t = useTranslations("plans.stepStatus");
  return (
    <StepList
      {...{ steps, jobs }}
      rank={({ status }) => RANKS[status]}
      badge={({ status }) => <Badge {...LOOKS[status]}>{t(status)}</Badge>}
      saysAll={({ status }) => status === "waiting" || status === "running"}
      tallies={STEP_STATUSES.map((status) => [t(status), counts[status]])}
    >
      {(step) => <StepWords step={step} />}
    </StepList>
  );
}
